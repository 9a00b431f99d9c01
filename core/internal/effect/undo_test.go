package effect_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/coretest"
	"github.com/tracelet/tracelet/core/internal/effect"
)

func TestUndo(t *testing.T) {
	const (
		conflict = "a conflict"
		head     = "import json\n\n"
		total    = coretest.Total + "\n"
		describe = coretest.Describe + "\n"
		guard    = "    check_permissions(current_user, 'admin')\n"
		tax      = "def tax(amount):\n    rate = RATES['standard']\n    return round(amount * rate, 2)\n\n"
	)
	swap := func(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	crlf := func(text string) string { return swap(text, "\n", "\r\n") }
	tabs := func(text string) string { return swap(text, "    ", "\t") }
	list := func(items ...string) string { return "{\n  " + strings.Join(items, ",\n  ") + "\n}\n" }
	const a, b, c = `"express": "^4.18.2"`, `"left-pad": "^1.3.0"`, `"winston": "^3.11.0"`
	doubled := swap(total, "return subtotal +", "return 2 * subtotal +")

	p := coretest.New(t)
	p.Say("s", "Make the store", "pass\n")
	home, err := catalog.New(oshost.New()).At(p.Dir)
	p.Check(err)
	for _, test := range []struct{ name, path, before, after, now, want string }{
		{"far from later work", "a.py", head + total, head + tax + total, head + tax + total + describe, head + total + describe},
		{"a function right below", "a.py", head, head + tax, head + tax + describe, head + describe},
		{"a function right above", "a.py", head + total, head + tax + total, head + describe + tax + total, head + describe + total},
		{"an import beside it", "a.py", head, "import csv\n" + head, "import abc\nimport csv\n" + head, "import abc\n" + head},
		{"the next line edited", "a.py", total, doubled, swap(doubled, "item.price", "item.cost"), swap(total, "item.price", "item.cost")},
		{"other quotes and wrapping", "a.py", head + total, head + tax + total,
			head + swap(tax, "'", `"`, "(amount * rate, 2)", "(\n        amount * rate,\n        2,\n    )") + total, head + total},
		{"another indentation", "a.py", head + total, head + doubled, head + tabs(doubled), head + tabs(total)},
		{"a deletion, indented since", "a.py", describe, swap(describe, "    label = item.name.title()\n", ""),
			tabs(swap(describe, "    label = item.name.title()\n", "")), tabs(describe)},
		{"moved within the file", "a.py", head + total + describe, head + tax + total + describe, head + total + describe + tax, head + total + describe},
		{"other line ends", "a.py", head + total, head + doubled, crlf(head + doubled + tax), crlf(head + total + tax)},
		{"a byte order mark since", "a.py", head, "import csv\n" + head, "\ufeffimport csv\n" + head + tax, "\ufeff" + head + tax},
		{"no final line end", "a.py", "import json", "import json\nimport csv", "import json\nimport csv\nimport abc", "import json\nimport abc"},
		{"an item after it", "a.json", list(a), list(a, b), list(a, b, c), list(a, c)},
		{"an item after its deletion", "a.json", list(a, b), list(a), list(a, c), list(a, b, c)},
		{"gone, and one line like it elsewhere", "a.py", total + describe, swap(total, "    return", guard+"    return") + describe,
			total + swap(describe, "    return", guard+"    return"), total + swap(describe, "    return", guard+"    return")},
		{"already out", "a.py", head + total, head + tax + total, head + total + describe, head + total + describe},
		{"already back", "a.py", head + tax + total, head + total, "import json, os\n\n" + tax + total, "import json, os\n\n" + tax + total},

		{"its line edited", "a.py", head, head + tax, head + swap(tax, ", 2)", ", 3)"), conflict},
		{"a line inside it", "a.py", head, head + tax, head + swap(tax, "    return", "    log(rate)\n    return"), conflict},
		{"a line that goes on from it", "a.py", head, head + tax, head + swap(tax, "2)\n", "2)\n    log(rate)\n"), conflict},
		{"a decorator on it", "a.py", head + total, head + tax + total, head + "@functools.cache\n" + tax + total, conflict},
		{"the item that followed it gone", "a.json", list(a, c), list(a, b, c), list(a, b), conflict},
		{"the function that it cut deleted", "a.py", head + describe + total, head + swap(describe, "    label = item.name.title()\n", "") + total, head + total, conflict},
		{"edited, and written again elsewhere", "a.py", total + describe, swap(total, "    return", guard+"    return") + describe,
			swap(total, "    return", swap(guard, "admin", "staff")+"    return") + swap(describe, "    return", guard+"    return"), conflict},
		{"an else after it", "a.js", "start();\n", "start();\nif (!a) retry();\n", "start();\nif (!a) retry();\nelse save(a);\n", conflict},
		{"a key under it", "a.toml", "[prod]\nport = 1\n", "[prod]\nport = 1\n[dev]\n", "[prod]\nport = 1\n[dev]\ndebug = true\n", conflict},
		{"a line above what it outdented", "a.py", "for x in xs:\n    check(x)\n    save(x)\n", "for x in xs:\n    check(x)\nsave(x)\n",
			"for x in xs:\n    check(x)\nlog(xs)\nsave(x)\n", conflict},
		{"binary", "a.bin", "\x00a", "\x00b", "\x00c", conflict},
	} {
		undone, err := effect.Undo(home.Store, test.path, []byte(test.before), []byte(test.after), []byte(test.now), func([]byte) []bool {
			return slices.Repeat([]bool{test.want != conflict}, 100)
		})
		p.Check(err)
		got := string(undone.Text)
		if undone.Conflict && undone.Marked == strings.Contains(got, "<<<<<<< ") {
			got = conflict
		}
		if got != test.want {
			t.Errorf("%s: got\n%s\nwant\n%s", test.name, undone.Text, test.want)
		}
	}
}
