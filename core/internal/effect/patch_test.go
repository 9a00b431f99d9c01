package effect_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

func savePatch(p *coretest.Project, id string) (file, text string) {
	patch := coretest.Call[api.Patch](p, "patch", api.ShowParams{Where: p.Where, ID: id})
	file = p.TempDir() + "/patch"
	p.Check(os.WriteFile(file, patch.Content, 0o644))
	return file, string(patch.Content)
}

func TestAPatchAppliesBothWays(t *testing.T) {
	p := coretest.New(t)
	p.Git("config", "diff.noprefix", "true")
	for name, text := range map[string]string{"a.py": coretest.Total + coretest.Describe, "run.sh": "make\n", "logo.png": "\x00old", "é x.txt": "one\r\ntwo"} {
		p.Write(name, text)
	}
	p.Commit("More")
	id := p.Do("Change all kinds", func() {
		p.Move("a.py", "lib/b.py")
		p.Check(os.Chmod(p.Dir+"/run.sh", 0o755))
		p.Check(os.Symlink("run.sh", p.Dir+"/link"))
		p.Remove("app.py")
		p.Write("logo.png", "\x00new")
		p.Write("é x.txt", "one\r\nthree")
		p.Write("empty", "")
	}, func() { p.Write("lib/b.py", strings.Replace(p.Read("lib/b.py"), "title", "upper", 1)) })
	file, text := savePatch(p, id)
	for _, want := range []string{"rename from a.py\nrename to lib/b.py", "new mode 100755", "GIT binary patch", "new file mode 120000"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
	p.Commit("The agent's")
	p.Git("apply", "--index", "--reverse", file)
	p.Equal(p.Git("diff", "--cached", "HEAD~"), "")
	p.Git("apply", "--index", file)
	p.Equal(p.Git("status", "--porcelain"), "")
}

func TestAPatchLeavesOutWhatAPersonDidMeanwhile(t *testing.T) {
	p := coretest.New(t)
	p.Do("Add both", func() { p.Write("app.py", "# by hand\n"+coretest.Total) })
	p.Write("app.py", "# by hand, twice\n"+coretest.Total)
	id := p.Shell(func() { p.Write("app.py", "# by hand, twice\n"+coretest.Total+coretest.Describe) })
	file, _ := savePatch(p, id)
	p.Git("apply", "--reverse", file)
	p.Equal(p.Read("app.py"), "# by hand, twice\n")
}
