package share

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

const (
	// tracesRef is on the remote. In a mirror, fetchedRef is its copy, and keptRef all that has been sent there or received from there.
	tracesRef  = "refs/tracelet/traces"
	fetchedRef = "refs/fetched/traces"
	keptRef    = "refs/kept"

	localTimeout = 10 * time.Minute
)

// No reflog and no cruft pack may keep forgotten text.
const mirrorConfig = `[core]
	repositoryformatversion = 0
	bare = true
	logAllRefUpdates = false
	fsmonitor = false
[gc]
	autoDetach = false
	packRefs = false
	cruftPacks = false
	bigPackThreshold = 0
	writeCommitGraph = false
[maintenance]
	auto = false
[repack]
	writeBitmaps = false
`

// mirrorEnv removes what would point git at the user's repository, as it does inside a hook.
var mirrorEnv = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
	"GIT_NAMESPACE", "GIT_PREFIX", "GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_CONFIG", "GIT_CONFIG_COUNT", "LC_ALL=C",
}

// mirror is a bare repository that holds the records of one remote. It
// borrows nothing, so git can collect it, and a push from it can carry no code.
// Only the holder of the lock uses it.
type mirror struct {
	*objects.Folder
	dir   string
	store *store.Store
	lock  *lock
	bookmark
}

// bookmark is how far this clone has got with a remote. Losing it costs time and a question, and changes no result.
type bookmark struct {
	// Tips reach the commits that have been examined.
	Tips []objects.ID `json:"tips,omitempty"`
	// SentTo is the places that a push has reached. Release 0.1.0 did not write it.
	SentTo []string `json:"sent_to,omitzero"`
	// Evidence, Team and Noted are positions in those journals.
	Evidence store.Position `json:"evidence"`
	Team     store.Position `json:"team"`
	// Imports is how far the user had agreed to share what was imported.
	Imports store.Position `json:"imports,omitempty"`
	Noted   int64          `json:"noted"`
	// Tombstones counts those that the kept records have been searched for.
	Tombstones int `json:"tombstones"`
	// Recent is the last commits that were sent, which a teammate's late witness can still change.
	Recent []sentCommit `json:"recent,omitempty"`
	// Soiled says that the mirror may still have objects with forgotten text.
	Soiled bool `json:"soiled,omitempty"`
}

func mirrorsDir(s *store.Store) string { return s.SyncDir() + "/remotes" }

func openMirror(s *store.Store, l *lock, name string) (*mirror, error) {
	dir := mirrorsDir(s) + "/" + name
	m := &mirror{Folder: objects.NewFolder(s.Disk, dir+"/objects"), dir: dir, store: s, lock: l}
	if s.Disk.ReadJSON(dir+"/progress.json", &m.bookmark) != nil {
		m.bookmark = bookmark{}
	}
	// A git that was killed leaves its locks.
	err := errors.Join(s.Disk.Delete(dir+"/"+fetchedRef+".lock"), s.Disk.Delete(dir+"/packed-refs.lock"))
	if err == nil && !s.Disk.Lstat(dir+"/HEAD").Exists {
		err = errors.Join(s.Disk.MakeFolder(dir+"/objects"), s.Disk.MakeFolder(dir+"/refs"), s.Disk.Replace(dir+"/config", []byte(mirrorConfig)))
		if err == nil {
			err = s.Disk.Replace(dir+"/HEAD", []byte("ref: refs/heads/none\n"))
		}
	}
	return m, err
}

func (m *mirror) save() error { return m.store.Disk.ReplaceJSON(m.dir+"/progress.json", m.bookmark) }

// ref reads one of the mirror's two refs, which are never packed. One that is absent is the zero ID.
func (m *mirror) ref(name string) objects.ID {
	data, _ := m.store.Disk.Read(m.dir + "/" + name)
	id, err := objects.ParseID(strings.TrimSpace(string(data)))
	if err != nil {
		return objects.ID{}
	}
	return id
}

func (m *mirror) setRef(name string, id objects.ID) error {
	if id.IsZero() {
		return m.store.Disk.Delete(m.dir + "/" + name)
	}
	return m.store.Disk.Replace(m.dir+"/"+name, []byte(id.String()+"\n"))
}

// commit holds no name and no text.
func (m *mirror) commit(tree, parent objects.ID) (objects.ID, error) {
	commit := objects.Commit{Tree: tree, Time: m.lock.system.Now(), Message: []byte("Share traces\n")}
	if !parent.IsZero() {
		commit.Parents = []objects.ID{parent}
	}
	return m.Write(commit.Object())
}

// refusal is git saying no.
type refusal struct{ output string }

// Error is git's own words in one line, without its advice.
func (r *refusal) Error() string {
	if strings.Contains(r.output, "REMOTE HOST IDENTIFICATION HAS CHANGED") { // Ssh draws a box and fills a screen.
		return "its ssh host key has changed, which can mean an impostor; 'git fetch' shows ssh's whole warning"
	}
	noise := []string{"@", "Could not read from remote repository", "hint:", "warning:", "To ", "Done", "Please make sure", "and the repository exists", "failed to push some refs", "unable to read askpass"}
	var said []string
	for line := range strings.Lines(r.output) {
		if strings.HasPrefix(line, "!\t") {
			line = line[strings.LastIndexByte(line, '\t'):]
		}
		line = strings.Join(strings.Fields(line), " ")
		for _, label := range []string{"remote:", "fatal:", "error:"} {
			line = strings.TrimSpace(strings.TrimPrefix(line, label))
		}
		line = strings.TrimSuffix(line, ".")
		if line != "" && !slices.Contains(said, line) && !slices.ContainsFunc(noise, func(n string) bool { return strings.HasPrefix(line, n) }) {
			said = append(said, line)
		}
	}
	if len(said) == 0 && strings.Contains(r.output, "Could not read") {
		return "the connection closed without an answer"
	}
	if len(said) == 0 {
		return "git failed and gave no reason"
	}
	return strings.Join(said[:min(len(said), 3)], "; ")
}

// git runs in the work tree's root, where the user's relative paths start.
func (m *mirror) git(command host.Command) ([]byte, error) {
	name := command.Args[0]
	base := m.store.Repo.WithoutHooks(host.Command{
		Args: []string{"git", "--git-dir=" + m.dir}, Dir: m.store.Repo.Root, Env: slices.Concat(mirrorEnv, command.Env),
	})
	command.Args, command.Dir, command.Env = slices.Concat(base.Args, command.Args), base.Dir, base.Env
	if command.Timeout == 0 {
		command.Timeout = localTimeout
	}
	if err := m.lock.extend(command.Timeout); err != nil {
		return nil, err
	}
	m.Release() // Git may add packs, or delete them.
	out, err := m.lock.system.Run(command)
	switch {
	case errors.Is(err, host.ErrTimeout):
		return nil, fmt.Errorf("git %s did not finish within %v (tracelet.share.timeout sets the limit)", name, command.Timeout)
	case err == nil && out.ExitCode != 0:
		return nil, &refusal{string(out.Stderr) + "\n" + string(out.Stdout)}
	}
	return out.Stdout, err
}

// tidy lets git pack the mirror when it is due, and prunes at once what holds forgotten text.
func (m *mirror) tidy() error {
	if !m.Soiled {
		_, err := m.git(host.Command{Args: []string{"gc", "--auto", "--quiet"}})
		return err
	}
	if m.ref(fetchedRef) != m.ref(keptRef) { // The remote has yet to hear of it.
		if err := m.setRef(fetchedRef, objects.ID{}); err != nil {
			return err
		}
	}
	if _, err := m.git(host.Command{Args: []string{"gc", "--prune=now", "--force", "--quiet"}}); err != nil {
		return err
	}
	m.Soiled = false
	return m.save()
}
