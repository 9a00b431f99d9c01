package config

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/repo"
)

type fixture struct {
	host.System
	*Reader
	t    *testing.T
	repo *repo.Repo
	runs int
}

func (f *fixture) Run(command host.Command) (host.Output, error) {
	f.runs++
	return f.System.Run(command)
}

func newFixture(t *testing.T) *fixture {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(os.Getenv("HOME"), ".gitconfig"))
	root, h := t.TempDir(), oshost.New()
	f := &fixture{System: h.System, t: t}
	h.System = f
	f.must(exec.Command("git", "init", "--quiet", root).Run())
	r, err := repo.Discover(h, filepath.ToSlash(root))
	f.must(err)
	f.Reader, f.repo, f.runs = NewReader(h), r, 0
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) write(name, text string) {
	f.must(os.MkdirAll(filepath.Dir(name), 0o755))
	f.must(os.WriteFile(name, []byte(text), 0o644))
}

// expect reads predicate.auto, and checks how many processes have run so far.
func (f *fixture) expect(source func(*repo.Repo) (Values, error), want bool, runs int) {
	f.t.Helper()
	values, err := source(f.repo)
	f.must(err)
	got, err := values.Bool("predicate.auto", false)
	f.must(err)
	if got != want || f.runs != runs {
		f.t.Fatalf("got %v after %d processes, want %v after %d", got, f.runs, want, runs)
	}
}

func TestGitRunsOnlyAfterAChange(t *testing.T) {
	f := newFixture(t)
	f.expect(f.Repository, false, 0)
	f.write(f.repo.Path(File), "[predicate]\nauto = on \n")
	f.expect(f.Repository, true, 1)
	f.expect(f.Repository, true, 1)
	f.write(f.repo.Path(File), "[predicate]\nauto = off\n")
	f.expect(f.Repository, false, 2)

	f.expect(f.User, false, 3)
	f.expect(f.User, false, 3)
	f.write(f.Home()+"/.gitconfig", "[include]\npath = more\n")
	f.expect(f.User, false, 4)
	f.write(f.Home()+"/more", "[tracelet \"predicate\"]\nauto\n")
	f.expect(f.User, true, 5)
}

func TestTheRepositoryCannotSpeakForTheUser(t *testing.T) {
	f := newFixture(t)
	f.write(f.repo.Path("other"), "[predicate]\nauto\n")
	f.write(f.repo.Path(File), "[tracelet \"predicate\"]\nauto\n[include]\npath = "+f.repo.Path("other"))
	f.expect(f.User, false, 1)
	f.expect(f.Repository, false, 2)

	f.must(os.Remove(f.repo.Path(File)))
	f.must(os.Symlink("../other", f.repo.Path(File)))
	if _, err := f.Repository(f.repo); err == nil {
		t.Error("a symbolic link was followed")
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const text = "[Predicate]\r\n\tAuto = Yes # why not\r\n"
	f := newFixture(t)
	for i, saved := range []string{"\ufeff" + text, "\xff\xfe" + strings.Join(strings.Split(text+"\n", ""), "\x00") + "\x00"} {
		f.write(f.repo.Path(File), saved)
		f.expect(f.Repository, true, i+1)
	}
}

func TestAFileInTwoEncodingsIsRefused(t *testing.T) {
	f := newFixture(t)
	wide := func(text string) string { return strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	for _, text := range []string{
		"\xff\xfe" + wide("# Ours") + "\n[share]\ntext = false\n",
		"\xff\xfe" + wide("[vars]\nrequire = ticket") + "\n[Redact]\nPattern = a\n",
		"[redact]\npattern = a\n" + wide("[share]\ntext = false\n"),
	} {
		f.write(f.repo.Path(File), text)
		if _, err := f.Repository(f.repo); err == nil || !strings.Contains(err.Error(), "mixes UTF-16") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestUTF16WithoutAMarkIsRefused(t *testing.T) {
	f := newFixture(t)
	f.write(f.repo.Path(File), strings.Join(strings.Split("# Ours\n[share]\ntext = false\n", ""), "\x00")+"\x00")
	if _, err := f.Repository(f.repo); err == nil || !strings.Contains(err.Error(), "byte order mark") {
		t.Errorf("got %v", err)
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	f := newFixture(t)
	for text, want := range map[string]string{
		"[redact]\npattern = a\\d\n":   ":2: git cannot read this line: write each backslash twice",
		"\n\n[redact\n":                ": git cannot read this line",
		"\nauto = true\n":              ":2: auto: it needs a [section]",
		"\n[predicate] auto = maybe\n": `:2: predicate.auto: write true or false, not "maybe"`,
	} {
		f.write(f.repo.Path(File), text)
		values, err := f.Repository(f.repo)
		if err == nil {
			_, err = values.Bool("predicate.auto", false)
		}
		if err == nil || !strings.HasPrefix(err.Error(), File) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
