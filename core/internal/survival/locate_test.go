package survival_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

func spell(f api.TaskletFile) string {
	text := fmt.Sprintf("%s %s>%s now %s:%d", f.Status, f.From, f.Path, f.Now, f.Line)
	for _, place := range f.Places {
		text += fmt.Sprintf(" %d in %s", place.Lines, place.Path)
	}
	return text
}

func locate(p *coretest.Project, id string) (files []string) {
	for _, f := range coretest.Call[api.Located](p, "locate", api.LocateParams{Where: p.Where, ID: id}).Files {
		files = append(files, spell(f))
	}
	return files
}

func TestATaskletsOwnRenameIsOneFile(t *testing.T) {
	p := coretest.New(t)
	p.Write("a.py", coretest.Total)
	p.Commit("Total")
	id := p.Do("Rename it", func() {
		p.Move("a.py", "b.py")
		p.Write("b.py", strings.Replace(coretest.Total, "shipping_for", "postage_for", 1))
	})
	p.Equal(locate(p, id), []string{"renamed a.py>b.py now b.py:3 1 in b.py"})
}

func TestLaterRenamesAreFollowed(t *testing.T) {
	p := coretest.New(t)
	p.Write("cut.py", coretest.NotedTotal+"DEBUG = True\n"+coretest.NotedDescribe)
	p.Commit("Cut")
	id := p.Do("Write files", func() {
		p.Write("a.py", coretest.Total)
		p.Write("b.py", coretest.Describe)
		p.Write("cut.py", coretest.NotedTotal+coretest.NotedDescribe)
		p.Write("logo.png", "\x00logo")
		p.Write("tmp.txt", "Scratch notes for later\n")
		p.Remove("app.py")
	})
	p.Commit("Files")
	p.Move("a.py", "lib/c.py")
	p.Commit("Move")
	p.Move("cut.py", "lib/rest.py")
	p.Move("logo.png", "art/mark.png")
	p.Remove("tmp.txt")
	p.Write("a.py", "print('another file under the old name')\n")
	p.Equal(locate(p, id), []string{
		"added >a.py now lib/c.py:1 3 in lib/c.py", "deleted >app.py now :0", "added >b.py now b.py:1 4 in b.py",
		"modified >cut.py now lib/rest.py:3", "added >logo.png now art/mark.png:1", "added >tmp.txt now :0",
	})
	for name, want := range map[string]string{"a.py": "a.py", "lib/c.py": "a.py", "lib/rest.py": "cut.py", "app.py": "app.py"} {
		asked := coretest.Call[api.Located](p, "locate", api.LocateParams{Where: p.Where, ID: id, Path: name, Current: true}).Asked
		p.Equal(asked.Path, want)
	}
}

func TestLinesThatMovedOutAreNoRename(t *testing.T) {
	p := coretest.New(t)
	id := p.Say("s", "Add both", "# by hand\n"+coretest.Total+coretest.Describe)
	p.Commit("Both")
	p.Write("app.py", "# by hand\n"+coretest.Total)
	p.Write("show.py", coretest.Describe)
	p.Equal(locate(p, id), []string{"modified >app.py now app.py:2 3 in app.py 4 in show.py"})
}
