package core_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

const sealedText = "import merger_with_northwind\n" + coretest.Total

// sealedProject has a tasklet that wrote app.py, which git stores through a filter.
func sealedProject(t *testing.T, filter string) (p *coretest.Project, id string) {
	p = coretest.New(t)
	p.Git("config", "filter."+filter+".clean", "git stripspace --comment-lines | tr a-z n-za-m")
	p.Write(".gitattributes", "app.py filter="+filter+"\n")
	p.Check(os.Mkdir(p.Dir+"/.tracelet", 0o755))
	p.Write(".tracelet/config", "[predicate]\nauto = true\n")
	p.Commit("Seal")
	return p, p.Say("s", "Add the total", sealedText)
}

func TestAPackHoldsASealedFileOnlyIfTheUserNamesIt(t *testing.T) {
	p, id := sealedProject(t, "git-crypt")
	for name, c := range map[string]struct {
		params fields
		packed bool
	}{
		"the folder":        {fields{}, false},
		"its tasklet":       {fields{"tasklet": id}, false},
		"a glob":            {fields{"include": []string{"*.py"}}, false},
		"its path":          {fields{"path": "app.py"}, true},
		"its lines":         {fields{"lines": []api.Excerpt{{Path: "app.py", Start: 1, End: 2}}}, true},
		"its name included": {fields{"include": []string{"app.py"}}, true},
	} {
		pack := answerOf(p, "pack", c.params)
		if strings.Contains(pack, "northwind") != c.packed || strings.Contains(pack, "by the filter git-crypt") == c.packed {
			t.Errorf("%s: %s", name, pack)
		}
	}
	for _, arguments := range []fields{{"path": "app.py"}, {"path": "app.py", "start_line": 1}} {
		if answer := answerOf(p, "call_tool", fields{"name": "tracelet_pack", "arguments": arguments}); strings.Contains(answer, "northwind") {
			t.Errorf("an agent got: %s", answer)
		}
	}
	p.Git("mv", "app.py", "moved.py")
	p.Write(".gitattributes", "moved.py filter=git-crypt\n")
	if pack := answerOf(p, "pack", fields{"tasklet": id}); strings.Contains(pack, "northwind") {
		t.Errorf("once it has moved with its rule: %s", pack)
	}
	p.Write(".gitattributes", "app.py filter=git-crypt\n")
	p.Git("rm", "--quiet", "--force", "moved.py")
	p.Commit("Remove it")
	if pack := answerOf(p, "pack", fields{"tasklet": id}); strings.Contains(pack, "northwind") {
		t.Errorf("once it is gone: %s", pack)
	}
}

func TestAFilterThatHidesNothingKeepsNothingOut(t *testing.T) {
	p, _ := sealedProject(t, "nbstripout")
	p.Equal(strings.Contains(answerOf(p, "pack", fields{}), "northwind"), true)
}

func TestASealedFileGetsAPredicateOnlyIfTheUserNamesIt(t *testing.T) {
	p, _ := sealedProject(t, "crypt")
	for method, params := range map[string]fields{"predicate_generate": {}, "predicate_refresh": {"session_id": "s"}} {
		p.Equal(strings.Contains(answerOf(p, method, params), `"files":[],"warnings":["app.py may be encrypted`), true)
	}
	p.Equal(strings.Contains(answerOf(p, "predicate_generate", fields{"paths": []string{".", "app.py"}}), `"created"`), true)
}

func TestWhatIsSharedOfASealedFileComesFromItsCommits(t *testing.T) {
	p, id := sealedProject(t, "crypt")
	p.Commit("Add the total")
	left := exits["sync"](p, id) + exits["report"](p, id) + exits["export_agent_trace"](p, id)
	p.Equal(strings.Contains(left, "app.py"), true)
	p.Equal(strings.Contains(left, "northwind"), false)
}
