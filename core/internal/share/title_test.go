package share_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

// titled is a pushed tasklet of two prompts, and a teammate's clone.
type titled struct {
	*coretest.Project
	id, remote string
	mate       api.Where
}

func newTitled(t *testing.T) titled {
	p := titled{Project: coretest.New(t)}
	p.Say("s", "Think about the cart", "")
	p.id, p.remote, p.mate.Dir = p.Say("s", "Add the total with password=hunter2hunter2", coretest.Total), p.TempDir(), p.TempDir()
	p.Commit("Add the total")
	p.Git("init", "--quiet", "--bare", p.remote)
	p.Git("remote", "add", "origin", p.remote)
	p.Git("push", "--quiet", "origin", "HEAD")
	p.Git("clone", "--quiet", p.remote, p.mate.Dir)
	return p
}

func (p titled) retitle(where api.Where, title string) (api.Tasklet, *api.Error) {
	return coretest.Try[api.Tasklet](p.Project, "retitle", api.RetitleParams{Where: where, ID: p.id[:8], Title: title})
}

// received is the tasklet as the teammate has it after both have synced.
func (p titled) received() api.Tasklet {
	coretest.Call[api.Synced](p.Project, "sync", p.Where)
	coretest.Call[api.Synced](p.Project, "sync", p.mate)
	return coretest.Call[api.Log](p.Project, "log", p.mate).Tasklets[0]
}

func (p titled) shared() string {
	return p.Git("-C", p.remote, "log", "--patch", "--text", "--glob=refs/tracelet/*")
}

func TestEachTitleReachesATeammate(t *testing.T) {
	p := newTitled(t)
	derived := p.received().Title
	for _, title := range []string{"Sum *the* <b>cart</b>", "", "Sum *the* <b>cart</b>"} {
		_, err := p.retitle(p.Where, title)
		got := p.received()
		if err != nil || got.Retitled != (title != "") || got.Title != map[bool]string{true: title, false: derived}[title != ""] {
			t.Errorf("after %q: %q, %v, %v", title, got.Title, got.Retitled, err)
		}
	}
	p.Record("s", api.Event{Event: api.EventSummary, Model: "a/b", Title: "Total the cart", Text: "Sum it."})
	_, _ = p.retitle(p.Where, "Use password=hunter3hunter3")
	p.Equal(p.received().Title, "Use password=[REDACTED]")
	_, _ = p.retitle(p.Where, " ")
	p.Equal(p.received().Title, "Total the cart")
	if _, err := p.retitle(p.mate, "Theirs"); err == nil || !strings.Contains(err.Message, "only that clone") {
		t.Errorf("a teammate's retitle gave %v", err)
	}
}

func TestATitleIsWithheldWithItsConversation(t *testing.T) {
	p := newTitled(t)
	p.Git("config", "tracelet.share.text", "false")
	_, _ = p.retitle(p.Where, "Private words")
	p.Equal(p.received().Absent, api.AbsenceWithheld)
	p.Equal(strings.Contains(p.shared(), "Private words"), false)
}

func TestForgettingErasesTitles(t *testing.T) {
	for _, what := range []string{"s/1", "s/2", "s"} {
		t.Run(what, func(t *testing.T) {
			p := newTitled(t)
			p.Record("s", api.Event{Event: api.EventSummary, Model: "a/b", Title: "Private too", Text: "Sum it."})
			_, _ = p.retitle(p.Where, "Private words")
			p.Equal(p.received().Title, "Private words")
			coretest.Call[api.Forgot](p.Project, "forget", api.ForgetParams{Where: p.Where, ID: what})
			p.Equal(p.received().Retitled, false)
			p.Equal(strings.Contains(p.shared(), "Private"), false)
			for _, dir := range []string{p.Dir, p.mate.Dir} {
				p.Equal(holding(t, dir, "Private"), []string(nil))
			}
			if _, err := p.retitle(p.Where, "Again"); err == nil || !strings.Contains(err.Message, "forgotten") {
				t.Errorf("a later retitle gave %v", err)
			}
		})
	}
}

func TestWhatCannotBeATitle(t *testing.T) {
	p := newTitled(t)
	for _, title := range []string{"two\nlines", "a\x1b[31mb", strings.Repeat("é", 121)} {
		if _, err := p.retitle(p.Where, title); err == nil || err.Code != api.CodeUsage {
			t.Errorf("%q gave %v", title, err)
		}
	}
	noted := titled{Project: coretest.WithNote(t)}
	noted.id = coretest.Call[api.Log](noted.Project, "log", noted.Where).Tasklets[0].ID
	if _, err := noted.retitle(noted.Where, "Mine"); err == nil || !strings.Contains(err.Message, "git-ai note") {
		t.Errorf("a note's tasklet gave %v", err)
	}
}

func holding(t *testing.T, dir, words string) (paths []string) {
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), words) {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}
