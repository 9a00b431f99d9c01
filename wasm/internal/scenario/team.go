package scenario

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/tracelet/tracelet/core/cli"
	"github.com/tracelet/tracelet/core/host"
)

func (s *script) origin() string { return filepath.Join(s.root, "origin.git") }

// publish makes the case's bare "origin.git", and pushes the current branch there.
func (s *script) publish([]string) {
	s.Check(s.Exec("git", "init", "--quiet", "--bare", s.origin()))
	s.Check(s.Exec("git", "remote", "add", "origin", s.origin()))
	s.Check(s.Exec("git", "push", "--quiet", "--set-upstream", "origin", "HEAD"))
}

// clone reads "NAME [OPTION...]". It clones origin for a person of that name, and goes there.
func (s *script) clone(args []string) {
	dir := filepath.Join(s.root, args[0])
	options := []string{"clone", "--quiet", "--no-local", "--config", "user.name=" + args[0]}
	s.Check(s.Exec("git", slices.Concat(options, args[1:], []string{s.origin(), dir})...))
	s.Check(s.Chdir(dir))
}

// ship commits everything, pushes it and syncs.
func (s *script) ship(args []string) {
	s.commit(args)
	s.Check(s.Exec("git", "push", "--quiet", "--set-upstream", "origin", "HEAD"))
	s.Check(s.tracelet([]string{"sync"}))
}

// view is what every clone must see alike: the owners in each file of HEAD, and the tasklets behind its history.
func (s *script) view() map[string]any {
	view := map[string]any{}
	s.Check(s.Exec("git", "ls-tree", "-r", "-z", "--name-only", "HEAD"))
	for path := range strings.SplitSeq(strings.TrimSuffix(s.ReadFile("stdout"), "\x00"), "\x00") {
		result, _ := s.blame([]string{"rev=HEAD", path})
		view[path] = list(result.owners(), result.Text)
	}
	var log struct{ Tasklets []map[string]any }
	s.ask("log", params{}, &log)
	var order []any
	for _, t := range log.Tasklets {
		if len(t["commits"].([]any)) > 0 {
			delete(t, "before")
			delete(t, "after")
			delete(t, "author")
			view[fmt.Sprint("tasklet ", t["id"])], order = t, append(order, t["id"])
		}
	}
	view["the order of tasklets"] = order
	return view
}

// agree holds if a new clone of the current branch, once synced, sees what this one does.
func (s *script) agree([]string) {
	here, want := s.dir(), s.view()
	s.Check(s.Exec("git", "branch", "--show-current"))
	s.strangers++
	s.clone([]string{fmt.Sprint("stranger", s.strangers), "--branch", strings.TrimSpace(s.ReadFile("stdout"))})
	s.Check(s.tracelet([]string{"sync", "--fetch-only"}))
	got := s.view()
	s.Check(s.Chdir(here))
	for name := range want {
		if !reflect.DeepEqual(got[name], want[name]) {
			s.Fatalf("%s here:\n%v\nin a new clone:\n%v", name, want[name], got[name])
		}
	}
}

// crowd reads "COUNT". So many clones each push a branch with a tasklet, and then all sync at once.
func (s *script) crowd(args []string) {
	here, wasNative := s.dir(), s.Native
	s.stop()
	s.Native = true // Twenty modules would only add memory to the race.
	var dirs []string
	for n := range s.number(args[0]) {
		name := fmt.Sprint("member", n)
		s.clone([]string{name})
		s.Check(s.Exec("git", "switch", "--quiet", "--create", name))
		s.prompt([]string{name, "session_id=" + name})
		s.agent([]string{name, "write", name + ".py", "def greet_" + name + "(guest):", "    return welcome(guest, '" + name + "')"})
		s.commit(nil)
		s.Check(s.Exec("git", "push", "--quiet", "origin", name))
		dirs = append(dirs, s.dir())
	}
	var running sync.WaitGroup
	failures := make([]error, len(dirs))
	for i, dir := range dirs {
		h, said := s.host(), &bytes.Buffer{}
		h.Stdout, h.Stderr = said, said
		running.Go(func() {
			if cli.Main(h, cli.Invocation{Args: []string{"sync"}, Dir: dir}) != 0 {
				failures[i] = fmt.Errorf("%s: %s", dir, said)
			}
		})
	}
	running.Wait()
	s.stop()
	s.Native = wasNative
	s.Check(cmp.Or(errors.Join(failures...), s.Chdir(here)))
}

// holds reads "FOLDER TEXT". It searches each file below the folder, and every
// object of each repository there, whether or not a ref reaches it.
func (s *script) holds(args []string) error {
	found := false
	s.Check(filepath.WalkDir(s.MkAbs(args[0]), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if dir := filepath.Dir(path); entry.Name() == "HEAD" && exists(filepath.Join(dir, "objects")) {
			data, err = s.gitOutput(dir, "cat-file", "--batch-all-objects", "--batch")
		}
		found = found || bytes.Contains(data, []byte(args[1]))
		return err
	}))
	return expectFound(found, args[1])
}

// serves reads "REPOSITORY TEXT", and searches the objects that its trace refs reach.
func (s *script) serves(args []string) error {
	dir := s.MkAbs(args[0])
	listed, err := s.gitOutput(dir, "rev-list", "--objects", "--no-object-names", "--glob=refs/tracelet/*")
	s.Check(err)
	data, err := s.gitOutput(dir, append([]string{"show", "--no-patch"}, strings.Fields(string(listed))...)...)
	s.Check(err)
	return expectFound(len(listed) > 0 && bytes.Contains(data, []byte(args[1])), args[1])
}

func expectFound(found bool, text string) error {
	if !found {
		return fmt.Errorf("%q is not there", text)
	}
	return nil
}

// gitOutput keeps objects out of the script's log.
func (s *script) gitOutput(gitDir string, args ...string) ([]byte, error) {
	out, err := s.host().System.Run(host.Command{Args: append([]string{"git", "--git-dir=" + gitDir}, args...), Dir: s.dir()})
	if err == nil && out.ExitCode != 0 {
		err = fmt.Errorf("git %s: %s", args[0], out.Stderr)
	}
	return out.Stdout, err
}
