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

// reftableGit finds a git that can make a reftable: the one on PATH, or
// conda-forge's, which it installs into the project's .cache.
func reftableGit(project string) (string, error) {
	installing.Lock()
	defer installing.Unlock()
	prefix := filepath.Join(project, ".cache", "git")
	installed := filepath.Join(prefix, "bin", "git")
	for _, name := range []string{"git", installed} {
		if git, err := exec.LookPath(name); err == nil {
			usage, _ := exec.Command(git, "init", "-h").CombinedOutput() // Asking for the usage counts as a failure.
			if strings.Contains(string(usage), "ref-format") {
				return git, nil
			}
		}
	}
	create := exec.Command("micromamba", "create", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge", "git>=2.45")
	out, err := create.CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("reftable needs git 2.45 or newer: put one on PATH, or install micromamba, with which the test gets its own")
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", create, err, out)
	}
	return installed, nil
}
