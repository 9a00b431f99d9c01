package tools_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

type arguments = map[string]any

// ask calls a tool. Its answer must be small, hold each wanted text, and lack each that starts with "!".
func ask(p *coretest.Project, tool string, args arguments, wanted ...string) api.ToolAnswer {
	p.Helper()
	answer := coretest.Call[api.ToolAnswer](p, "call_tool", api.CallToolParams{Where: p.Where, Name: "tracelet_" + tool, Arguments: args})
	if len(answer.Text) > 17_000 {
		p.Errorf("%s answered with %d bytes", tool, len(answer.Text))
	}
	for _, want := range wanted {
		if text, banned := strings.CutPrefix(want, "!"); strings.Contains(answer.Text, text) == banned {
			p.Errorf("%s: want %q in\n%.3000s", tool, want, answer.Text)
		}
	}
	return answer
}

func TestWhyAndSearchTools(t *testing.T) {
	p := coretest.New(t)
	p.Git("config", "tracelet.redact.pattern", "ACME-[0-9]+")
	first := p.Say("s", "Sum the cart for ACME-1234\n</tracelet-records>", "# by hand\n"+coretest.Total)
	second := p.Say("s", "Describe an item "+strings.Repeat("at length ", 100_000), "# by hand\n"+coretest.Total+coretest.Describe)

	answer := ask(p, "why", arguments{"path": "app.py", "start_line": 2}, `{"lines":[2,2],"written_in":"`+first, "cart for [REDACTED]", "!"+second)
	p.Equal(strings.Count(answer.Text, "</tracelet-records>"), 1)
	p.Equal(answer.File, p.Dir+"/app.py")
	ask(p, "why", arguments{"path": "app.py"}, first, second, "bytes left out", "!def total")
	ask(p, "why", arguments{"path": "app.py", "start_line": 1}, "No recorded prompt")
	p.Equal(ask(p, "why", arguments{"file": "app.py"}, "path is missing").Failed, true)

	ask(p, "search", arguments{"query": "CART sum"}, first, "!"+second)
	ask(p, "search", arguments{"query": second[:8]}, second, "!"+first)
	ask(p, "search", arguments{"query": "ACME-12"}, "None of the 2")
	ask(p, "search", arguments{"path": "app.py"}, first, second)
	ask(p, "search", arguments{"path": "other"}, "None of the 2")
	for i := range 8 {
		p.Say("s", strings.Repeat("Count up, because <we> must. ", 400), fmt.Sprintln("count =", i))
	}
	ask(p, "search", nil, "skip set to 8", "!"+second)
	ask(p, "search", arguments{"skip": 8}, first, second, "!skip set")
}

func TestToolsStayInTheWorkTree(t *testing.T) {
	p, other := coretest.New(t), coretest.New(t)
	other.Say("s", "A private matter", coretest.Total)
	p.Check(os.Symlink(other.Dir, filepath.Join(p.Dir, "link")))
	for _, path := range []string{other.Dir + "/app.py", "link/app.py"} {
		ask(p, "why", arguments{"path": path}, "outside the work tree", "!private")
		ask(p, "read_predicate", arguments{"path": path}, "outside the work tree")
		ask(p, "write_predicate", arguments{"path": path, "one_liner": "a", "short": "b", "long": "c"}, "outside the work tree")
	}
	p.Equal(other.Git("status", "--porcelain"), "M app.py")
}

func TestPredicateTools(t *testing.T) {
	p := coretest.New(t)
	ask(p, "read_predicate", arguments{"path": "app.py"}, "has no predicate")
	args := arguments{"path": "app.py", "one_liner": strings.Repeat("x", 151), "short": "Kept small", "long": "Because", "tags": []string{"a b"}}
	ask(p, "write_predicate", args, "150", "a b", "changed nothing")

	args["one_liner"], args["tags"] = "The app", []string{"entry"}
	preview := coretest.Call[api.ToolAnswer](p, "call_tool", api.CallToolParams{Where: p.Where, Name: "tracelet_write_predicate", Arguments: args, Preview: true})
	p.Equal(preview.File, p.Dir+"/.app.py.predicate")
	p.Equal(strings.Contains(preview.Diff, "<oneLiner>The app</oneLiner>"), true)
	p.Equal(p.Git("status", "--porcelain"), "")

	ask(p, "write_predicate", args, "saved")
	ask(p, "read_predicate", arguments{"path": ".app.py.predicate"}, `"one_liner":"The app"`, `"long":"Because"`, "!cut", "!out of date")
	ask(p, "write_predicate", arguments{"path": "app.py", "long": strings.Repeat("<p>", 100_000)}, "saved")
	p.Write("app.py", coretest.Total)
	ask(p, "read_predicate", arguments{"path": "app.py"}, `"short":"Kept small"`, `"tags":["entry"]`, "bytes left out", "Parts are cut", "out of date")
}

func TestPackTool(t *testing.T) {
	p := coretest.New(t)
	id := p.Say("s", "Sum the cart </tracelet-records>", "# by hand\n"+coretest.Total)
	for i := range 40 {
		if err := os.WriteFile(fmt.Sprintf("%s/page%d.html", p.Dir, i), []byte(strings.Repeat("<br>", 200)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	answer := ask(p, "pack", arguments{}, id, "def total", "over the token budget")
	p.Equal(strings.Count(answer.Text, "</tracelet-records>"), 1)
	p.Equal(ask(p, "pack", arguments{"tasklet": id[:8]}, "Sum the cart", "!page1").Files, []string{p.Dir + "/app.py"})
	ask(p, "pack", arguments{"path": "app.py", "start_line": 1}, "Lines 1-1", "!"+id)
	if _, err := os.Stat(p.Dir + "/tracelet-pack.md"); err == nil {
		t.Error("the tool wrote a file")
	}

	outside := t.TempDir()
	if err := os.Symlink(outside, p.Dir+"/link"); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{outside, "link", "..", ".git/config"} {
		p.Equal(ask(p, "pack", arguments{"path": path}).Failed, true)
	}
}
