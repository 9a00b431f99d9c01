package diff

import "testing"

func expectKind(t *testing.T, want Kind, pairs [][2]string) {
	t.Helper()
	for _, p := range pairs {
		for _, p := range [][2]string{p, {p[1], p[0]}} {
			if got := Align(parse(p[0]), parse(p[1])).Links[0].Kind; got != want {
				t.Errorf("%q to %q is %v, want %v", p[0], p[1], got, want)
			}
		}
	}
}

func TestLayoutIsReformatted(t *testing.T) {
	expectKind(t, Reformatted, [][2]string{
		{"\tx = 1", "    x = 1 "},
		{"x:=a+b*c", "x := a + b*c"},
		{`say('hi there')`, `say("hi there");`},
		{`say('it\'s')`, `say("it's")`},
		{`say("a \"b\"")`, `say('a "b"')`},
		{`print(f'{a} b')`, `print( f"{a} b" )`},
		{"ch === 0x3E", "ch === 0x3e"},
		{"x = (a || b);", "x = a || b;"},
		{"f((x) => (x ? a : b))", "f(x => x ? a : b)"},
		{"[a, b,]", "[a, b]"},
		{"f(a, b,)", "f(a, b)"},
		{"{ a: string; }", "{a: string}"},
		{"x = 1; // one", "x = 1 //one"},
		{"xs.map(x => x.id)", "xs.map((x) => x.id)"},
		{`{ "a": 1, 'b': 2 }`, "{ a: 1, b: 2 }"},
		{"`${a+b} c`", "`${a + b} c`"},
	})
}

func TestOneCharacterIsEdited(t *testing.T) {
	expectKind(t, Edited, [][2]string{
		{"if a < b {", "if a <= b {"},
		{"a && b", "a || b"},
		{"n = 10", "n = 100"},
		{"n = count", "n = Count"},
		{`join(", ")`, `join(",")`},
		{`say("a b")`, `say("a  b")`},
		{`say("a b")`, `say("ab")`},
		{`say("a,")`, `say("a")`},
		{"say(`${a} b`)", "say(`${a}b`)"},
		{`say("a")`, "say(a)"},
		{`case "a":`, "case a:"},
		{"start()", "// start()"},
		{"start()", "# start()"},
		{"## Title", "### Title"},
		{"* first item", "first item"},
		{"f(a, b)", "f(a)"},
		{"f(a, -b)", "f(a -b)"},
		{"pair = (a,)", "pair = (a)"},
		{"f", "f()"},
		{"pair = (a, b)", "pair = a, b"},
		{"x == (a || b)", "x == a || b"},
		{"x = (a + b) * c", "x = a + b * c"},
		{"// wait, then stop", "// wait then stop"},
	})
}
