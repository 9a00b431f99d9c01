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
	return releasedGit(project, "2.56")
}

// releasedGit finds conda-forge's build of a release, which it installs into the project's .cache.
func releasedGit(project, version string) (string, error) {
	installing.Lock()
	defer installing.Unlock()
	prefix := filepath.Join(project, ".cache", "git-"+version)
	git := filepath.Join(prefix, "bin", "git")
	if exists(git) {
		return git, nil
	}
	create := exec.Command("micromamba", "create", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge", "git="+version)
	out, err := create.CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("this needs git %s: install micromamba, with which the test gets it", version)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", create, err, out)
	}
	return git, nil
}
