package faults

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tracelet/tracelet/core/host"
)

// traceable has a committed turn and one that is not.
func traceable(t *testing.T) *world {
	t.Parallel()
	w := newWorld(t)
	w.turn("first", "app.txt")
	w.Commit("First")
	w.turn("second", "app.txt")
	return w.restart()
}

func (w *world) halve(path string) {
	info, err := os.Stat(path)
	w.check(err)
	w.check(os.Truncate(path, info.Size()/2))
}

func (w *world) eachFile(folder string, visit func(path string, info fs.FileInfo)) {
	w.check(filepath.Walk(w.store(folder), func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			visit(path, info)
		}
		return err
	}))
}

func TestAReadOnlyStoreStillAnswers(t *testing.T) {
	w := traceable(t)
	w.check(os.RemoveAll(w.store("cache")))
	readOnly := w.with(module(t, withFault(w.Host, func() error { return fs.ErrPermission })))
	readOnly.traced("app.txt", "first", "second")
	readOnly.call("log", object{})
	readOnly.healthy()
	_, err := readOnly.tryTurn("refused", "app.txt")
	w.contains(err, "permission denied")
	_, err = readOnly.try("gc", object{})
	w.contains(err, "permission denied")
	w.traced("app.txt", "first", "second")
}

func TestStaleLocksAreTakenOver(t *testing.T) {
	w := traceable(t)
	for _, lock := range []string{"refs/heads/main.lock", "cache/scan/main/index.lock"} {
		w.check(os.WriteFile(w.store(lock), nil, 0o600))
	}
	_, err := w.tryTurn("third", "app.txt")
	w.check(err)
	w.traced("app.txt", "first", "second", "third")
	w.contains(w.Git("--git-dir="+w.store(""), "show", "refs/heads/main"), "+third")
}

func TestATruncatedObject(t *testing.T) {
	w := traceable(t)
	blob := w.Git("hash-object", "app.txt")
	for name, heal := range map[string]func(*world){
		"is healed by recording it again": func(w *world) { w.turn("third", "app.txt") },
		"is repaired from the work tree": func(w *world) {
			w.contains(w.call("verify", object{"repair": true}).Repairs, "took it from another copy")
			if len(w.glob("damaged/"+blob)) != 1 {
				w.t.Error("the damaged file was not kept")
			}
		},
		"is reported while there is no other copy": func(w *world) {
			content, _ := os.ReadFile(w.Dir + "/app.txt")
			w.Write("app.txt", "something else\n")
			w.contains(w.call("verify", object{"repair": true}).Problems, "no other copy")
			w.call("gc", object{})
			w.contains(w.call("verify", object{}).Problems, blob)
			w.Write("app.txt", string(content))
			w.record(prompt("scans it"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := w.copy(t)
			w.halve(w.loose(blob))
			w.contains(w.call("blame", object{"path": "app.txt"}).Warnings, "tracelet doctor")
			w.contains(w.call("verify", object{}).Problems, blob[2:])
			heal(w)
			w.traced("app.txt", "first", "second")
			w.healthy()
		})
	}
}

func TestAWindowClaimsNothingWithoutItsEarlierVersion(t *testing.T) {
	w := traceable(t)
	earlier := w.Git("hash-object", "app.txt")
	w.turn("third", "app.txt")
	w.check(os.RemoveAll(w.store("cache")))
	w.halve(w.loose(earlier))
	w.restart().untraced("app.txt")
}

func TestADamagedPackIsSalvaged(t *testing.T) {
	w := traceable(t)
	w.call("gc", object{"now": true})
	for name, damage := range map[string]func(w *world, stem string){
		"a cut index": func(w *world, stem string) { w.halve(stem + ".idx") },
		"no index":    func(w *world, stem string) { w.check(os.Remove(stem + ".idx")); w.age(stem+".pack", time.Hour) },
		"a cut end": func(w *world, stem string) {
			info, _ := os.Stat(stem + ".pack")
			w.check(os.Truncate(stem+".pack", info.Size()-10))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := w.copy(t)
			damage(w, strings.TrimSuffix(w.glob("objects/pack/*.idx")[0], ".idx"))
			if len(w.call("verify", object{}).Problems) == 0 {
				t.Error("the damage was not noticed")
			}
			w.contains(w.call("verify", object{"repair": true}).Repairs, "in a new pack")
			w.healthy()
			w.traced("app.txt", "first", "second")
			w.Git("--git-dir="+w.store(""), "fsck", "--strict", "HEAD")
		})
	}
}

func TestCorruptCachesAndStateChangeNoAnswer(t *testing.T) {
	w := traceable(t)
	w.litter("many") // The evidence is then long enough to have an index.
	w.traced("app.txt", "first", "second")
	w.Commit("Many")
	for name, corrupt := range map[string]func(path string, size int64){
		"cut":     func(path string, _ int64) { w.halve(path) },
		"zeroed":  func(path string, size int64) { w.check(os.WriteFile(path, make([]byte, size), 0o600)) },
		"emptied": func(path string, _ int64) { w.check(os.Truncate(path, 0)) },
	} {
		for _, folder := range []string{"cache", "state"} {
			w.eachFile(folder, func(path string, info fs.FileInfo) {
				if !info.IsDir() {
					corrupt(path, info.Size())
				}
			})
		}
		w = w.restart()
		_, err := w.tryTurn(name, "app.txt")
		w.check(err)
		w.traced("app.txt", "first", "second", name)
	}
}

func TestALostSkeletonAndRefAreRepaired(t *testing.T) {
	w := traceable(t)
	for _, name := range []string{"HEAD", "config", "format", "objects/info/alternates", "refs/heads/main"} {
		w.check(os.Truncate(w.store(name), 0))
	}
	w.traced("app.txt", "first", "second")
	if repairs := w.call("verify", object{"repair": true}).Repairs; len(repairs) != 5 {
		t.Errorf("repaired %q", repairs)
	}
	w.contains(w.Git("--git-dir="+w.store(""), "show"), "+second")
}

func TestAFileInAFoldersPlaceIsSetAside(t *testing.T) {
	w := traceable(t)
	for _, folder := range []string{"cache", "cache/scan", "objects/info", "objects/pack", "refs", "state", "state/windows", "vars"} {
		t.Run(folder, func(t *testing.T) {
			w := w.copy(t)
			w.check(os.RemoveAll(w.store(folder)))
			w.Write(".git/tracelet/"+folder, "stray")
			w.contains(w.call("verify", object{}).Problems, folder+" is a file")
			w.contains(w.call("verify", object{"repair": true}).Repairs, "moved it to damaged/")
			w.healthy()
			w.turn("third", "app.txt")
			w.traced("app.txt", "first", "second", "third")
		})
	}
}

func TestWithoutGit(t *testing.T) {
	w := traceable(t)
	h, missing := w.Host, error(nil)
	h.System = system{System: h.System, run: func() error { return missing }}
	w = w.with(module(t, h))
	missing = host.ErrNoProgram
	_, err := w.tryTurn("refused", "app.txt")
	w.contains(err, "no-git")
	missing = nil
	w.turn("third", "app.txt")
	missing = host.ErrNoProgram
	w.contains(w.record(prompt("kept")).Warnings, "PATH")
	missing = nil
	w.record(tool("tool-start", "kept"))
	w.traced("app.txt", "first", "second", "third")
}

func TestOnlyTheOwnerCanEnterTheStore(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the store inherits the git folder's access list")
	}
	w := traceable(t)
	w.with(module(t, w.Host)).call("gc", object{})
	w.turn("third", "app.txt")
	w.traced("app.txt", "first", "second", "third")
	w.eachFile("", func(path string, info fs.FileInfo) {
		if info.Mode().Perm()&0o077 != 0 && info.Name() != "index" { // Git writes that one, inside private folders.
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
	})
}

func TestForgettingReachesWhatARepairSetAside(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.turn("secret", "app.txt")
	w.check(w.appendLine(strings.TrimPrefix(w.glob("sessions/*/*")[0], w.Dir), `{"event":"reply","text":"sec`))
	w.contains(w.call("verify", object{"repair": true}).Repairs, "moved it to damaged/")
	w.call("forget", object{"id": w.call("blame", object{"path": "app.txt"}).Ranges[0].Tasklets[0]})
	if left := w.glob("damaged/*"); len(left) > 0 {
		t.Errorf("%q is still there", left)
	}
}
