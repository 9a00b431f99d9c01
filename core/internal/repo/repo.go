// Package repo reads the user's repository, and writes nothing there but exported notes. Objects and
// HEAD are read directly; whatever is git's policy is asked of the git program.
package repo

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// Repo is one work tree of a repository.
type Repo struct {
	// Root, GitDir and CommonDir are absolute and hold no symbolic link.
	Root, GitDir, CommonDir string

	disk    disk.Disk
	system  host.System
	folders []*objects.Folder
	// version is git's, as Discover saw it. base is what every command starts with, until Release.
	version string
	base    host.Command
	// gitHead is HEAD as git last told it, for refs that only git can read.
	gitHead knownRef
	notes   knownRef
	filters map[string]knownFilter
}

// knownRef is a ref's value for as long as its files look the same.
type knownRef struct {
	stamp []host.Info
	id    objects.ID
}

const gitTimeout = time.Minute

// redirections would point git at another repository than the folder's, as they do inside a git hook.
var redirections = []string{"GIT_DIR", "GIT_WORK_TREE"}

// gitEnv makes git quiet, literal and unwilling to write.
var gitEnv = []string{
	"GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE", "GIT_PREFIX",
	"GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
	"GIT_LITERAL_PATHSPECS=1", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_NO_REPLACE_OBJECTS=1", "LC_ALL=C",
}

// Discover finds the work tree that holds a folder.
func Discover(h host.Host, dir string) (*Repo, error) {
	r := &Repo{disk: disk.Disk{Files: h.Files}, system: h.System}
	dir, err := h.Files.Realpath(dir)
	if err != nil {
		return nil, api.Errorf(api.CodeNoRepository, "cannot open the folder: %v", err)
	}
	ask := func(env []string, options ...string) ([]string, error) {
		out, err := r.run(host.Command{Args: append([]string{"git", "rev-parse"}, options...), Dir: dir, Env: append(slices.Clip(env), traceEnv)})
		if len(options) == 1 {
			return []string{strings.TrimSuffix(string(out), "\n")}, err
		}
		return lines(out), err
	}
	options := []string{"--show-object-format", "--show-toplevel", "--absolute-git-dir", "--git-common-dir"}
	env := slices.Concat(gitEnv, redirections)
	answers, err := ask(env, options...)
	if err != nil && h.System.Getenv("GIT_DIR") != "" {
		env = gitEnv
		answers, err = ask(env, options...)
	}
	if err == nil && len(answers) != len(options) { // A folder's name holds a line end.
		answers = nil
		for _, option := range options {
			answer, askErr := ask(env, option)
			answers, err = append(answers, answer...), errors.Join(err, askErr)
		}
	}
	if failed, ok := errors.AsType[*exitError](err); ok {
		if strings.Contains(failed.message, "not a git repository") || strings.Contains(failed.message, "work tree") {
			return nil, api.Errorf(api.CodeNoRepository, "%s is not in a git work tree", dir)
		}
	}
	if err != nil {
		return nil, err
	}
	if answers[0] == "sha256" {
		return nil, api.Errorf(api.CodeUnsupported, "this repository uses SHA-256 object ids, and Tracelet reads only SHA-1 repositories")
	}
	for i, field := range []*string{&r.Root, &r.GitDir, &r.CommonDir} {
		if *field, err = h.Files.Realpath(disk.Abs(dir, answers[i+1])); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// Name tells this work tree from the repository's others, wherever they are moved.
func (r *Repo) Name() string {
	if r.GitDir == r.CommonDir {
		return "main"
	}
	return linkedName(path.Base(r.GitDir))
}

// Shared reports whether the repository has linked work trees, which share its branches and its stash.
func (r *Repo) Shared() bool { return r.disk.Lstat(r.CommonDir + "/worktrees").Exists }

// Path makes a path of the work tree absolute.
func (r *Repo) Path(name string) string { return strings.TrimSuffix(r.Root, "/") + "/" + name }

// GitVersion is the version of the git program.
func (r *Repo) GitVersion() (string, error) {
	out, err := r.git("version")
	return strings.TrimSpace(strings.TrimPrefix(string(out), "git version")), err
}

func (r *Repo) git(args ...string) ([]byte, error) { return r.run(r.command(args...)) }

func (r *Repo) gitWithInput(stdin []byte, args ...string) ([]byte, error) {
	command := r.command(args...)
	command.Stdin = stdin
	return r.run(command)
}

func (r *Repo) command(args ...string) host.Command {
	if r.base.Args == nil {
		r.base = r.WithoutHooks(host.Command{Dir: r.Root, Env: gitEnv, Args: []string{
			"git", "--git-dir=" + r.GitDir, "--work-tree=" + r.Root,
			"-c", "core.fsmonitor=false", "-c", "gc.auto=0", "-c", "maintenance.auto=false",
		}})
	}
	return host.Command{Args: slices.Concat(r.base.Args, args), Dir: r.Root, Env: slices.Clone(r.base.Env)}
}

// exitError is git saying no.
type exitError struct {
	status  int
	message string
}

func (e *exitError) Error() string { return "git: " + e.message }

// exitedWith reports whether err is this exit status, which some commands use for "nothing found".
func exitedWith(err error, status int) bool {
	failed, ok := errors.AsType[*exitError](err)
	return ok && failed.status == status
}

func (r *Repo) run(command host.Command) ([]byte, error) {
	command.Timeout = cmp.Or(command.Timeout, gitTimeout)
	out, err := r.system.Run(command)
	out.Stderr = r.takeTrace(out.Stderr)
	switch {
	case errors.Is(err, host.ErrNoProgram):
		return nil, api.Errorf(api.CodeNoGit, "git is not on PATH")
	case err != nil:
		return nil, fmt.Errorf("running git: %w", err)
	case out.ExitCode != 0:
		message := strings.Join(strings.Fields(string(out.Stderr)), " ")
		if message == "" {
			message = fmt.Sprint("exit status ", out.ExitCode)
		}
		return out.Stdout, &exitError{out.ExitCode, strings.TrimPrefix(message, "fatal: ")}
	}
	return out.Stdout, nil
}

func lines(out []byte) []string { return split(out, "\n") }

func split(out []byte, terminator string) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(string(bytes.TrimSuffix(out, []byte(terminator))), terminator)
}

// parseIDs takes the words that are object ids.
func parseIDs(out []byte) []objects.ID {
	var ids []objects.ID
	for word := range bytes.FieldsSeq(out) {
		var id objects.ID
		if id.UnmarshalText(word) == nil && !id.IsZero() {
			ids = append(ids, id)
		}
	}
	return ids
}

// revisions is input for --stdin: the commits to start from, and those to stop at.
func revisions(include, exclude []objects.ID) []byte {
	var input []byte
	for prefix, ids := range [][]objects.ID{include, exclude} {
		for _, id := range ids {
			if !id.IsZero() {
				input = fmt.Appendf(input, "%s%s\n", "^"[:prefix], id)
			}
		}
	}
	return input
}
