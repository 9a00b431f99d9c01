package diff

import (
	"slices"
	"testing"
)

func TestLayoutDependsOnTheLanguage(t *testing.T) {
	const layout, edit = true, false
	for _, c := range []struct {
		name, old, new string
		kept           bool
	}{
		{"a.sh", "rm -rf $dir/tmp", "rm -rf $dir /tmp", edit},
		{"a.sh", "[$x = 1]", "[ $x = 1 ]", edit},
		{"a.sh", "echo '$HOME'", `echo "$HOME"`, edit},
		{"a.sh", "echo 'hi!'", `echo "hi!"`, edit},
		{"a.sh", "x=1", "x = 1", edit},
		{"a.sh", "cut -d, -f1", "cut -d -f1", edit},
		{"a.sh", "make 2>log", "make 2 >log", edit},
		{"a.sh", `ls a\ b`, "ls a b", edit},
		{"a.sh", "x=(a)", "x=a", edit},
		{"a.sh", "rm $(pwd)/x", "rm $(pwd) /x", edit},
		{"a.sh", "a|b&&c >log", "  a | b  &&  c > log;", layout},
		{"a.sh", "f(){ n=$((a+1)); }", "f() { n=$((a + 1)); }", layout},
		{"a.sh", "make all install", "make all \\\n  install", layout},
		{"a.sh", "if a\nthen", "if a; then", layout},
		{"run", "#!/usr/bin/env bash\nrm $a/b", "#!/usr/bin/env bash\nrm $a /b", edit},
		{"sub/.bashrc", "rm $a/b", "rm $a /b", edit},
		{"Makefile", "\trm $(A)/b", "\trm $(A) /b", edit},
		{"Makefile", "A:=b", "A := b", layout},
		{"Dockerfile.dev", "RUN a \\\n rm /a/b", "RUN a \\\n rm /a /b", edit},
		{"Dockerfile", `CMD ["a","b"]`, `CMD ["a", "b"]`, layout},

		{"a.php", "echo 'hi $name';", `echo "hi $name";`, edit},
		{"a.rb", "puts 'hi #{name}'", `puts "hi #{name}"`, edit},
		{"a.yml", "run: echo '${A}'", `run: echo "${A}"`, edit},
		{"a.php", "echo 'five $';", `echo "five $";`, layout},
		{"a.js", "get('$ref')", `get("$ref")`, layout},
		{"a.txt", "un café noir", "un cafénoir", edit},
		{"a.txt", "не был", "небыл", edit},
		{"a.pl", "print a $b", "print a$b", edit},
		{"a.txt", "caf\xe9 cr\xe8me", "café crème", layout},

		{"a.js", "d = all ? 1 : (opts.depth || 0)", "d = all ? 1 : opts.depth || 0;", layout},
		{"a.js", "if (a && b || c % 2 + 1) {", "if ((a && b) || (c % 2) + 1) {", layout},
		{"a.js", "while (m = next()) {", "while ((m = next())) {", layout},
		{"a.js", "f(...a ? b : c, typeof(x))", "f(...(a ? b : c), typeof x)", layout},
		{"a.js", "x = a + b << c", "x = (a + b) << c", layout},
		{"a.js", "x = ((a + b)) * c", "x = (a + b) * c", layout},
		{"a.js", "f((a &&\nb), c)", "f(a &&\nb, c)", layout},
		{"a.js", "x = new a.Foo", "x = new a.Foo();", layout},
		{"a.js", "f(1.50, .5, 1E+3, 2.0)", "f(1.5, 0.5, 1e3, 2)", layout},
		{"a.js", "f(`to: ${\nall.map(k => k).join(', ')\n}`)", "f(`to: ${all.map((k) => k).join(\", \")}`);", layout},
		{"a.js", "x = a + (`${b} c`)", "x = a + `${b} c`", layout},
		{"a.css", "margin: .50em;", "margin: 0.5em;", layout},
		{"a.js", "x = (a+b)*c", "x = a+b*c", edit},
		{"a.js", "x = ((a+b))*c", "x = a+b*c", edit},
		{"a.js", "x = c *\n(a + b)", "x = c *\na + b", edit},
		{"a.js", "x = a - (b - c)", "x = a - b - c", edit},
		{"a.js", "x = (a && b) || c", "x = a && (b || c)", edit},
		{"a.js", "x = (a ? b : c) ? d : e", "x = a ? b : c ? d : e", edit},
		{"a.js", "x = !(a && b)", "x = !a && b", edit},
		{"a.js", "x = (await a).b", "x = await a.b", edit},
		{"a.js", "x = /(a)|b/", "x = /a|b/", edit},
		{"a.js", `x = "y = (a)"`, `x = "y = a"`, edit},
		{"a.js", "x = f", "x = f()", edit},
		{"a.js", "x = new Foo.bar", "x = new Foo().bar", edit},
		{"a.js", "x = 1.05", "x = 1.5", edit},
		{"a.go", "x = a + b << c", "x = (a + b) << c", edit},
		{"a.py", "x = 1.0", "x = 1", edit},
		{"a.py", "f((a,\nb))", "f(a,\nb)", edit},
		{"a.yml", "python: 3.10", "python: 3.1", edit},

		{"a.ts", "type A = { a: string, b?: number }", "type A = { a: string; b?: number };", layout},
		{"a.ts", "type A = { a: string, b: { c: 1, d: 2 }, }", "type A = {\n\ta: string;\n\tb: { c: 1; d: 2 };\n};", layout},
		{"a.ts", "interface A {\na: string, b: 1,\nc: 2\n}", "interface A { a: string; b: 1; c: 2 }", layout},
		{"a.ts", "f(o: { a: 1, readonly [k: string]: 1, 'x-y': 2, /** it */ z: 3 })", `f(o: { a: 1; readonly [k: string]: 1; "x-y": 2; /** it */ z: 3 })`, layout},
		{"a.ts", "type A = { a: 1, m?<T>(x: T, y: () => T): void, (): 1, new (): A, n() }", "type A = { a: 1; m?<T>(x: T, y: () => T): void; (): 1; new (): A; n() }", layout},
		{"a.ts", "export type A = { id, name }", "export type A = { id; name }", layout},
		{"a.ts", "type U = | A | B", "type U = A | B;", layout},
		{"a.ts", "u = a | b", "u = a b", edit},
		{"a.ts", "for (a, b; c; d) {", "for (a; b; c, d) {", edit},
		{"a.ts", "f(a, b)", "f(a; b)", edit},
		{"a.ts", "function f(a: 1, b: 2)", "function f(a: 1; b: 2)", edit},
		{"a.ts", "{ let a = 1, b = 2 }", "{ let a = 1; b = 2 }", edit},
		{"a.ts", "{ if (x) a(), b() }", "{ if (x) a(); b() }", edit},
		{"a.ts", "if (x) a(), b ? c : d", "if (x) a(); b ? c : d", edit},
		{"a.ts", "if (x) a(), b ? (c) : d", "if (x) a(); b ? (c) : d", edit},
		{"a.ts", "s = '{ a: 1, b: 2 }'", "s = '{ a: 1; b: 2 }'", edit},
		{"a.css", "a { b: c, d: e }", "a { b: c; d: e }", edit},

		{"a.js", "import { b, a as c } from 'x'", `import { a as c, b } from "x";`, layout},
		{"a.ts", "import { c, b, a } from 'x'", "import {\n\ta,\n\tb,\n\tc,\n} from 'x'", layout},
		{"a.py", "from x import b, a", "from x import a, b", layout},
		{"a.js", "import { a as b } from 'x'", "import { b as a } from 'x'", edit},
		{"a.js", "import a, { b } from 'x'", "import b, { a } from 'x'", edit},
		{"a.js", "import { b, a } from 'x'", "import { a, b } from 'y'", edit},
		{"a.js", "call({ b }, a)", "call(a, { b })", edit},
	} {
		for _, p := range [][2]string{{c.old, c.new}, {c.new, c.old}} {
			links := Align(parse(p[0]), parse(p[1]).Named(c.name)).Links
			if kept := !slices.ContainsFunc(links, func(l Link) bool { return l.Kind == New || l.Kind == Edited }); kept != c.kept {
				t.Errorf("%s: %q to %q gives %v", c.name, p[0], p[1], links)
			}
		}
	}
}
