// Package build turns a Go main package into a module, for the scripts and the tests alike.
package build

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Module builds a package of the project at root into output, a path under root, and returns the bytes.
// An unchanged file is left alone, and a changed one is replaced whole.
func Module(root, pkg, output string) ([]byte, error) {
	// The go command skips the link while its own output is untouched.
	linked := filepath.Join(".cache", "linked", filepath.Base(output))
	build := exec.Command("go", "build", "-buildmode=c-shared", "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-o", linked, pkg)
	build.Dir, build.Env = root, append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("build %s: %w\n%s", pkg, err, out)
	}
	wasm, err := os.ReadFile(filepath.Join(root, linked))
	if err != nil {
		return nil, err
	}
	if wasm, err = threadJumps(wasm, runtime.Version()); err != nil {
		fmt.Fprintf(os.Stderr, "%s is built without direct jumps, and will be slower: %v\n", output, err)
	}
	output = filepath.Join(root, output)
	if old, _ := os.ReadFile(output); bytes.Equal(old, wasm) {
		return wasm, nil
	}
	if err := os.MkdirAll(filepath.Dir(output), 0o755); err != nil {
		return nil, err
	}
	temporary := fmt.Sprint(output, ".", os.Getpid())
	if err := os.WriteFile(temporary, wasm, 0o644); err != nil {
		return nil, err
	}
	return wasm, os.Rename(temporary, output)
}
