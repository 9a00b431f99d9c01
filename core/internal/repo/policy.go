package repo

import (
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/lang"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// setEnv replaces or adds variables; a bare name removes one.
func setEnv(env []string, settings ...string) []string {
	for _, setting := range settings {
		name, _, _ := strings.Cut(setting, "=")
		env = slices.DeleteFunc(env, func(old string) bool { return old == name || strings.HasPrefix(old, name+"=") })
		env = append(env, setting)
	}
	return env
}

func nulTerminated(paths []string) []byte { return []byte(strings.Join(paths, "\x00") + "\x00") }

// Ignored tells which of the paths git ignores. A tracked file never is.
func (r *Repo) Ignored(paths []string) (map[string]bool, error) {
	ignored := map[string]bool{}
	if len(paths) == 0 {
		return ignored, nil
	}
	// This command refuses literal pathspecs, so "./" keeps a leading colon from being read as magic.
	command := r.command("check-ignore", "-z", "--stdin")
	command.Env = setEnv(command.Env, "GIT_LITERAL_PATHSPECS")
	for _, path := range paths {
		command.Stdin = append(command.Stdin, "./"+path+"\x00"...)
	}
	out, err := r.run(command)
	if err != nil && !exitedWith(err, 1) {
		return nil, err
	}
	for _, path := range split(out, "\x00") {
		ignored[strings.TrimPrefix(path, "./")] = true
	}
	return ignored, nil
}

// Filtered tells which of the paths git stores in another form than the work
// tree's, beyond line ends: through LFS or another filter, or in another encoding.
func (r *Repo) Filtered(paths []string) (map[string]bool, error) {
	filtered := map[string]bool{}
	if len(paths) == 0 {
		return filtered, nil
	}
	// The attributes of a file on disk are on disk too, and reading a large index would take most of the time.
	command := r.command("check-attr", "-z", "--stdin", "filter", "ident", "working-tree-encoding")
	command.Env, command.Stdin = setEnv(command.Env, "GIT_INDEX_FILE="+r.GitDir+"/no-index"), nulTerminated(paths)
	out, err := r.run(command)
	for answer := range slices.Chunk(split(out, "\x00"), 3) { // Path, attribute, value.
		if value := answer[len(answer)-1]; value != "unspecified" && value != "unset" {
			filtered[answer[0]] = true
		}
	}
	return filtered, err
}

// Generated tells which of the paths no person writes: lock files, and those with the attribute linguist-generated.
// Unsetting the attribute makes an ordinary file of a lock file.
func (r *Repo) Generated(paths []string) (map[string]bool, error) {
	generated := map[string]bool{}
	if len(paths) == 0 {
		return generated, nil
	}
	out, err := r.gitWithInput(nulTerminated(paths), "check-attr", "-z", "--stdin", "linguist-generated")
	for answer := range slices.Chunk(split(out, "\x00"), 3) { // Path, attribute, value.
		if value := answer[len(answer)-1]; value == "set" || value == "true" || value == "unspecified" && lang.IsLock(answer[0]) {
			generated[answer[0]] = true
		}
	}
	return generated, err
}

// openFilters hide nothing: they move large files aside, or drop a notebook's outputs.
var openFilters = strings.Fields("unspecified unset set lfs nbstripout nbstripout-fast nb-clean strip-notebook-output")

// MaySeal reports whether git is set up with any filter that Sealed counts.
func (r *Repo) MaySeal() bool {
	out, _ := r.git("config", "-z", "--name-only", "--get-regexp", `^filter\.`) // It fails where there is none.
	return slices.ContainsFunc(split(out, "\x00"), func(key string) bool {
		name := strings.TrimPrefix(key, "filter.")
		return !slices.Contains(openFilters, name[:max(0, strings.LastIndexByte(name, '.'))])
	})
}

// Sealed names the filter of each path that git may encrypt. What a filter does cannot be known, so every other one counts.
func (r *Repo) Sealed(paths []string) (map[string]string, error) {
	sealed := map[string]string{}
	if len(paths) == 0 {
		return sealed, nil
	}
	command := r.command("check-attr", "-z", "--stdin", "filter")
	command.Stdin = nulTerminated(paths)
	out, err := r.run(command)
	for answer := range slices.Chunk(split(out, "\x00"), 3) { // Path, attribute, value.
		if filter := answer[len(answer)-1]; !slices.Contains(openFilters, filter) {
			sealed[answer[0]] = filter
		}
	}
	return sealed, err
}

// CheckedOut is a blob as git would write it to a path.
func (r *Repo) CheckedOut(blob objects.ID, path string) ([]byte, error) {
	return r.git("cat-file", "--filters", "--path="+path, blob.String())
}

// Overlooked lists the files that are marked assume-unchanged or skip-worktree.
func (r *Repo) Overlooked() (paths []string, err error) {
	out, err := r.git("ls-files", "-v", "-z")
	for _, entry := range split(out, "\x00") {
		if tag, path, _ := strings.Cut(entry, " "); tag == "S" || tag == strings.ToLower(tag) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// Precomposes reports whether git takes a name in decomposed Unicode for the composed one.
func (r *Repo) Precomposes() bool {
	out, _ := r.git("config", "--type=bool", "core.precomposeUnicode") // It fails where that is not set.
	return string(out) == "true\n"
}
