package scenario

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

var installing sync.Mutex

// reftableGit finds a git that can make a reftable, preferably the one on PATH.
func reftableGit(project string) (string, error) {
	if git, err := exec.LookPath("git"); err == nil {
		usage, _ := exec.Command(git, "init", "-h").CombinedOutput() // Asking for the usage counts as a failure.
		if strings.Contains(string(usage), "ref-format") {
			return git, nil
		}
	}
	return released(project, "git", "2.56", "git")
}

// released finds a program in conda-forge's build of a package, which it installs into the project's .cache.
func released(project, name, version, program string) (string, error) {
	installing.Lock()
	defer installing.Unlock()
	prefix := filepath.Join(project, ".cache", name+"-"+version)
	path := filepath.Join(prefix, "bin", program)
	if exists(path) {
		return path, nil
	}
	create := exec.Command("micromamba", "create", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge", name+"="+version)
	out, err := create.CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("this needs %s %s: install micromamba, with which the test gets it", name, version)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", create, err, out)
	}
	return path, nil
}
