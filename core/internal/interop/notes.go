package interop

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/lru"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// reading must grow with any change that can change what a note is read as.
const reading = "2"

// commitDigits is how much of a Tasklet's id is its commit's, so that it is found without an index.
const commitDigits = 4

// Tasklet is a note's Work, presented as a tasklet.
type Tasklet struct {
	*Work
	ID      string      `json:"id"`
	Commit  objects.ID  `json:"commit"`
	Time    time.Time   `json:"time"`
	Title   string      `json:"title"`
	Summary api.Summary `json:"summary"`
	// Spoken tells that the note has messages.
	Spoken bool `json:"spoken,omitempty"`
}

// SessionID is the agent's own, or the tasklet's id if the note names none.
func (t *Tasklet) SessionID() string { return cmp.Or(t.Session, t.ID) }

// Note is what the note on one commit says.
type Note struct {
	Tasklets []*Tasklet `json:"tasklets"`
	// Problem is why it cannot be read.
	Problem string `json:"problem,omitempty"`
}

// Exported reports whether Tracelet wrote it. Such a note is silent on the lines that other tools' notes gave.
func (n *Note) Exported() bool {
	return n != nil && slices.ContainsFunc(n.Tasklets, func(t *Tasklet) bool { return t.Tasklet != "" })
}

// Notes reads a repository's refs/notes/ai. A note is looked up by its commit,
// and parsed once: real ones run to megabytes, nearly all of it messages.
type Notes struct {
	store *store.Store
	// tip is the notes' commit as of the last Refresh.
	tip, root objects.ID
	folders   *lru.Cache[objects.ID, map[string]objects.Entry]
	notes     *lru.Cache[[2]objects.ID, *Note]
	// missed counts the reads of a note, or a folder of them, that is not on this machine.
	missed int
}

// NewNotes reads nothing until Refresh.
func NewNotes(s *store.Store) *Notes {
	return &Notes{store: s, folders: lru.New[objects.ID, map[string]objects.Entry](16 << 20), notes: lru.New[[2]objects.ID, *Note](32 << 20)}
}

// Refresh reports whether there are notes. Without any it costs one batch of stats.
func (n *Notes) Refresh() bool {
	if tip := n.store.Repo.NotesTip(); tip != n.tip {
		commit, err := objects.ReadCommit(n.store.Repo, tip)
		if n.tip, n.root = tip, commit.Tree; err != nil {
			n.tip = objects.ID{}
		}
	}
	return !n.tip.IsZero()
}

// State changes whenever what the notes are read as can.
func (n *Notes) State() string { return reading + n.tip.String() }

// Watch gives a function that warns if notes have since been missed, as they are in a partial clone.
// They are not fetched here, since git would go to the remote once for each.
func (n *Notes) Watch() func() []string {
	before := n.missed
	return func() []string {
		if n.missed == before {
			return nil
		}
		return []string{"some git-ai notes are not in this clone: fetch them with 'git fetch --refetch --no-filter origin refs/notes/ai'"}
	}
}

// folder is empty if it cannot be read.
func (n *Notes) folder(tree objects.ID) map[string]objects.Entry {
	entries, ok := n.folders.Get(tree)
	if !ok {
		var err error
		if entries, err = objects.ReadTree(n.store.Repo, tree); err == nil {
			n.folders.Put(tree, entries, 100*len(entries))
		} else if errors.Is(err, objects.ErrNotFound) {
			n.missed++
		}
	}
	return entries
}

// blobOf finds a commit's note. Git splits a name into folders of two digits, to any depth, and mixes depths.
func (n *Notes) blobOf(commit objects.ID) objects.ID {
	for tree, name := n.root, commit.String(); !tree.IsZero() && len(name) > 2; name = name[2:] {
		entries := n.folder(tree)
		if note, ok := entries[name]; ok {
			return note.ID
		}
		tree = entries[name[:2]].ID
	}
	return objects.ID{}
}

// startingWith lists the commits that have a note, and whose ids start with some digits.
func (n *Notes) startingWith(digits string, tree objects.ID, above string) (commits []objects.ID) {
	entries := n.folder(tree)
	var names []string
	for name := range entries {
		if rest := digits[min(len(above), len(digits)):]; strings.HasPrefix(name, rest) || strings.HasPrefix(rest, name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		path := above + name
		if id, err := objects.ParseID(path); err == nil {
			commits = append(commits, id)
		} else if len(name) == 2 {
			commits = append(commits, n.startingWith(digits, entries[name].ID, path)...)
		}
	}
	return commits
}

// Text is a commit's note as it stands. Found is false if it has none.
func (n *Notes) Text(commit objects.ID) (text []byte, found bool, err error) {
	blob := n.blobOf(commit)
	text, err = objects.ReadBlob(n.store.Repo, blob)
	return text, !blob.IsZero(), err
}

// On reads a commit's note, and is nil if it has none.
func (n *Notes) On(commit objects.ID) *Note {
	key := [2]objects.ID{commit, n.blobOf(commit)}
	if key[1].IsZero() {
		return nil
	}
	note, ok := n.notes.Get(key)
	if ok {
		return note
	}
	runtime.Gosched()
	path := n.store.CachePath("note", commit.String(), reading, key[1].String())
	data := store.ReadCached(n.store.Disk, path)
	if note = new(Note); json.Unmarshal(data, note) != nil {
		var err error
		if note, err = n.read(commit); errors.Is(err, objects.ErrNotFound) { // The objects may yet be fetched.
			return &Note{}
		} else if err != nil {
			return &Note{Problem: problem(commit, err)}
		}
		if data, err = json.Marshal(note); err == nil {
			n.store.Cache(path, data)
		}
	}
	n.notes.Put(key, note, 3*len(data))
	return note
}

func problem(commit objects.ID, cause error) string {
	return fmt.Sprintf("skipped the git-ai note on commit %.8s: %v", commit, cause)
}

func (n *Notes) read(id objects.ID) (*Note, error) {
	commit, err := objects.ReadCommit(n.store.Repo, id)
	if err != nil {
		return nil, err
	}
	text, _, err := n.Text(id)
	if errors.Is(err, objects.ErrNotFound) {
		n.missed++
	}
	if err != nil {
		return nil, err
	}
	works, err := ParseNote(text, id.String())
	if err != nil {
		return &Note{Problem: problem(id, err)}, nil
	}
	note := &Note{}
	for _, w := range works {
		t := &Tasklet{Work: w, ID: (id.String()[:commitDigits] + objects.Digest("note", id.String(), w.Key))[:20], Commit: id, Time: commit.Authored}
		t.Title, t.Summary, t.Spoken = w.gist(commit)
		w.messages = nil
		note.Tasklets = append(note.Tasklets, t)
	}
	return note, nil
}

// Find lists the tasklets whose ids start with a prefix of at least four digits.
func (n *Notes) Find(prefix string) (found []*Tasklet) {
	if len(prefix) < commitDigits {
		return nil
	}
	for _, commit := range n.startingWith(prefix[:commitDigits], n.root, "") {
		if note := n.On(commit); note != nil {
			for _, t := range note.Tasklets {
				if strings.HasPrefix(t.ID, prefix) {
					found = append(found, t)
				}
			}
		}
	}
	return found
}

// Describe is a tasklet as its readers see it. Unless brief, it reads the note again for the messages.
func (n *Notes) Describe(t *Tasklet, brief bool) api.Tasklet {
	described := api.Tasklet{
		ID: t.ID, Title: t.Title, Summary: t.Summary, SessionID: t.SessionID(), Timestamp: t.Time.Format(time.RFC3339),
		Tool: t.Tool, Model: t.Model, Author: t.Author, Source: api.SourceGitAI,
		Prompts: []api.Prompt{}, Files: []string{}, Commits: []string{t.Commit.String()},
	}
	described.Summary.Decisions, described.Summary.Reasons = slices.Clone(t.Summary.Decisions), slices.Clone(t.Summary.Reasons)
	for _, path := range t.Files() {
		described.Files = append(described.Files, gitpath.Quote(path))
	}
	if !t.Spoken {
		described.Absent = api.AbsenceUnrecorded
	} else if !brief {
		text, _, _ := n.Text(t.Commit) // It has been read before. If it has gone since, so have its messages.
		works, _ := ParseNote(text, t.Commit.String())
		if i := slices.IndexFunc(works, func(w *Work) bool { return w.Key == t.Key }); i >= 0 {
			described.Prompts = works[i].prompts(t.Time)
		}
	}
	return described
}
