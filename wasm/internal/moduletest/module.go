// Package moduletest runs the real module in tests, against real git
// repositories. It imports wasm/headless, so tests in that folder use it from
// package headless_test.
package moduletest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/wasm/headless"
	"github.com/tracelet/tracelet/wasm/internal/build"
)

var (
	guest = sync.OnceValues(func() (*headless.Module, error) { return load("./wasm/guest", "dist/tracelet.wasm") })
	probe = sync.OnceValues(func() (*headless.Module, error) {
		return load("./wasm/internal/conformance/probe", ".cache/probe.wasm")
	})
	// Tests may change folder, so this is read before any of them runs.
	startDir, startDirErr = os.Getwd()
)

// Start starts an instance of dist/tracelet.wasm, which it builds if that is
// stale. The instance is closed when the test ends. Under -short, the test is skipped.
func Start(t testing.TB, h host.Host) *headless.Instance {
	t.Helper()
	return start(t, guest, h)
}

// StartProbe is Start for the module that holds the conformance suite.
func StartProbe(t testing.TB, h host.Host) *headless.Instance {
	t.Helper()
	return start(t, probe, h)
}

func start(t testing.TB, compile func() (*headless.Module, error), h host.Host) *headless.Instance {
	t.Helper()
	if testing.Short() {
		t.Skip("-short builds no module")
	}
	module, err := compile()
	if err != nil {
		t.Fatal(err)
	}
	instance, err := module.Start(h)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = instance.Close() })
	return instance
}

func load(pkg, output string) (*headless.Module, error) {
	root, err := projectRoot()
	if err != nil {
		return nil, err
	}
	if err := noteSources(root); err != nil {
		return nil, err
	}
	wasm, err := build.Module(root, pkg, output)
	if err != nil {
		return nil, err
	}
	cache := filepath.Join(root, ".cache", "wazero")
	pruneCache(cache)
	return headless.Compile(wasm, cache)
}

func projectRoot() (string, error) {
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", errors.Join(errors.New("the test does not run inside the project"), startDirErr)
}

// noteSources looks at the module's sources. The go command reuses a test's
// result until a file that the test itself looked at changes.
func noteSources(root string) error {
	return fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "node_modules" || name == "dist"):
			return fs.SkipDir
		case strings.HasSuffix(name, ".go"):
			_, err = os.Stat(filepath.Join(root, name))
		}
		return err
	})
}

// pruneCache drops old machine code, of which each build leaves tens of megabytes.
func pruneCache(cache string) {
	names, _ := filepath.Glob(filepath.Join(cache, "*", "*"))
	for _, name := range names {
		if info, err := os.Stat(name); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(name)
		}
	}
}

// Root is the project's folder.
func Root(t testing.TB) string {
	t.Helper()
	root, err := projectRoot()
	check(t, err)
	return root
}
