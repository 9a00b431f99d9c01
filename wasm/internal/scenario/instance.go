package scenario

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core"
	"github.com/tracelet/tracelet/core/cli"
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/wasm/internal/moduletest"
)

// instance is one core.
type instance interface {
	Call(method string, params []byte) ([]byte, error)
	Close() error
}

type native struct{ core *core.Core }

func (n native) Call(method string, params []byte) ([]byte, error) {
	return n.core.Call(method, params), nil
}
func (n native) Close() error { n.core.Close(); return nil }

// system gives the core the script's git and clock.
type system struct {
	host.System
	script *script
}

func (y system) Now() time.Time { return y.System.Now().Add(y.script.skew) }

func (y system) Run(command host.Command) (host.Output, error) {
	if command.Args[0] == "git" {
		command.Args = append([]string{y.script.git}, command.Args[1:]...)
	}
	return y.System.Run(command)
}

func (s *script) host() host.Host {
	var env []string
	for _, name := range []string{"HOME", "PATH", "SYSTEMROOT", "TZ", "GIT_CONFIG_NOSYSTEM", "GIT_CEILING_DIRECTORIES"} {
		env = append(env, name+"="+s.Getenv(name))
	}
	h := moduletest.Host(env)
	h.System = system{h.System, s}
	return h
}

func (s *script) newInstance() instance {
	if s.Native {
		return native{core.New(s.host())}
	}
	return moduletest.Start(s.t, s.host())
}

// stop ends the instance that lives from one command to the next, as a plugin's or an editor's does.
func (s *script) stop() {
	if s.living != nil {
		_ = s.living.Close()
		s.living = nil
	}
}

func (s *script) dir() string { return filepath.ToSlash(s.MkAbs(".")) }

type params = map[string]any

// call runs a method in the living instance.
func (s *script) call(method string, p params, result any) error {
	if s.living == nil {
		s.living = s.newInstance()
	}
	return s.callIn(s.living, method, p, result)
}

func (s *script) callIn(in instance, method string, p params, result any) error {
	defer s.guard()()
	p["dir"] = s.dir()
	encoded, err := json.Marshal(p)
	s.Check(err)
	text, err := in.Call(method, encoded)
	s.Check(err)
	answer := struct {
		Result any
		Error  *moduletest.Error
	}{Result: result}
	s.Check(json.Unmarshal(text, &answer))
	if answer.Error != nil {
		return errors.New(answer.Error.Message)
	}
	return nil
}

// ask runs a method that reads. A new instance with no cache must give the same answer.
func (s *script) ask(method string, p params, result any) {
	var warm, cold json.RawMessage
	s.Check(s.call(method, p, &warm))
	// The caches come back afterwards, so that later answers show whether they go stale.
	caches := s.caches()
	for _, cache := range caches {
		s.Check(os.Rename(cache, cache+".aside"))
	}
	fresh := s.newInstance()
	err := errors.Join(s.callIn(fresh, method, p, &cold), fresh.Close())
	for _, cache := range caches {
		err = errors.Join(err, os.RemoveAll(cache), os.Rename(cache+".aside", cache))
	}
	s.Check(err)
	if !slices.Equal(warm, cold) {
		s.Fatalf("the answer depends on the cache\nwith it: %s\nwithout: %s", warm, cold)
	}
	s.Check(json.Unmarshal(warm, result))
}

// tracelet runs a command line.
func (s *script) tracelet(args []string) error {
	defer s.guard()()
	h, invocation := s.host(), cli.Invocation{Args: args, Dir: s.dir()}
	h.Stdout, h.Stderr = s.Stdout(), s.Stderr()
	run := cli.Main
	if !s.Native {
		run = func(h host.Host, invocation cli.Invocation) int { return moduletest.Command(s.t, h, invocation) }
	}
	if status := run(h, invocation); status != 0 {
		return fmt.Errorf("exit status %d", status)
	}
	return nil
}

// walkGit visits the files and the stores in the case's .git folders. It leaves
// out objects, which git itself fetches into a partial clone and git-lfs keeps of what it sees.
func (s *script) walkGit(visit func(path string, store bool)) {
	s.Check(filepath.WalkDir(s.root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !strings.Contains(filepath.ToSlash(path), "/.git/"):
		case !entry.IsDir():
			visit(path, false)
		case entry.Name() == "tracelet":
			visit(path, true)
			return fs.SkipDir
		case entry.Name() == "objects" || entry.Name() == "lfs":
			return fs.SkipDir
		}
		return err
	}))
}

func (s *script) caches() (caches []string) {
	s.walkGit(func(path string, store bool) {
		if cache := filepath.Join(path, "cache"); store && exists(cache) {
			caches = append(caches, cache)
		}
	})
	return caches
}

// guard returns a function that fails if an index, a ref, a config or a hook of the user's has changed since.
func (s *script) guard() (check func()) {
	read := func() map[string]string {
		files := map[string]string{}
		s.walkGit(func(path string, store bool) {
			if !store {
				files[path] = s.ReadFile(path)
			}
		})
		return files
	}
	before := read()
	return func() {
		for path, data := range read() {
			if old, ok := before[path]; !ok || old != data {
				s.Fatalf("Tracelet wrote %s", path)
			}
			delete(before, path)
		}
		for path := range before {
			s.Fatalf("Tracelet removed %s", path)
		}
	}
}
