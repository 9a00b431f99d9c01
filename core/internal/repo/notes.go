package repo

import (
	"slices"
	"sync"

	"github.com/tracelet/tracelet/core/internal/objects"
)

// notesRef is where git-ai keeps its notes.
const notesRef = "refs/notes/ai"

// NotesFiles lists files of which one changes whenever the notes do.
func (r *Repo) NotesFiles() []string {
	return []string{r.CommonDir + "/" + notesRef, r.CommonDir + "/packed-refs", r.CommonDir + "/reftable/tables.list"}
}

// NotesTip is the commit of the git-ai notes, or the zero ID. It starts a process only for refs that it cannot read, and that may have changed.
func (r *Repo) NotesTip() objects.ID {
	stamp := r.disk.LstatAll(r.NotesFiles())
	if slices.Equal(stamp, r.notes.stamp) {
		return r.notes.id
	}
	loose, packed, reftable := stamp[0], stamp[1], stamp[2]
	id := r.readPackedRef(notesRef)
	if loose.Exists {
		_, id = r.readRef(r.CommonDir + "/" + notesRef)
	}
	if id.IsZero() && (loose.Exists || reftable.Exists || packed.Size > maxPackedRefs) {
		id, _ = r.verify(notesRef) // Notes that cannot be found are none.
	}
	r.notes = knownRef{stamp, id}
	return id
}

// NoteWriter gives a function that puts a git-ai note on a commit. Unless it is to replace one, git refuses if there is one.
// It is the only write to the user's repository, and only an export asks for it.
func (r *Repo) NoteWriter() func(commit objects.ID, note []byte, replace bool) error {
	unknown := func(identity string) bool {
		_, err := r.git("var", identity)
		return err != nil
	}
	// A CI job often has no identity, or half of one.
	anonymous := sync.OnceValue(func() bool { return unknown("GIT_COMMITTER_IDENT") || unknown("GIT_AUTHOR_IDENT") })
	return func(commit objects.ID, note []byte, replace bool) error {
		args := []string{"notes", "--ref=" + notesRef, "add", "--file=-"}
		if replace {
			args = append(args, "--force")
		}
		if anonymous() {
			args = append([]string{"-c", "user.name=Tracelet", "-c", "user.email=tracelet@localhost"}, args...)
		}
		_, err := r.gitWithInput(note, append(args, commit.String())...)
		return err
	}
}
