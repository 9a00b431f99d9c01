package store

import (
	"errors"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// Record is one line of the evidence journal. A kind that this release does not know leaves every field nil.
type Record struct {
	Window   *Window   `json:"window,omitempty"`
	Sighting *Sighting `json:"sighting,omitempty"`
	Gap      *Gap      `json:"gap,omitempty"`
	// Imported is only for writing. Once read, it is a Window that says so.
	Imported *Window `json:"imported,omitempty"`

	// The team's journal has these kinds instead. Horizon is where a teammate began tracing, or here where imports begin.
	Witness *Witness       `json:"witness,omitempty"`
	Horizon *Sighting      `json:"horizon,omitempty"`
	Tasklet *SharedTasklet `json:"tasklet,omitempty"`

	// The ledger has only this kind.
	Digests []objects.ID `json:"digests,omitempty"`
}

// Position is a record's offset in the evidence journal. It is the order of events.
type Position int64

// Window is what one tool call did.
type Window struct {
	Position Position `json:"-"`
	// Imported says that it was read from a transcript. Only its Time orders it.
	Imported bool `json:"-"`

	Tasklet  string    `json:"tasklet"`
	Session  string    `json:"session"`
	Prompt   string    `json:"prompt"`
	Time     time.Time `json:"time"`
	Worktree string    `json:"worktree"`
	// Base is the commit that HEAD was on at the start.
	Base objects.ID `json:"base,omitzero"`
	// Merging is the commits that an unfinished merge, cherry-pick, rebase or revert had brought into the work tree by then.
	Merging []objects.ID `json:"merging,omitempty"`
	// Before is the user checkpoint and After the agent commit.
	Before objects.ID `json:"before"`
	After  objects.ID `json:"after"`
	// Commits were made during the call, so they may hold its work whenever they were sighted.
	Commits []objects.ID `json:"commits,omitempty"`
	// Moves says that the call removed lines which the tasklet had just written elsewhere.
	Moves   bool     `json:"moves,omitempty"`
	Changes []Change `json:"changes"`
}

// Change is what a window did to one file. The store owns all its blobs.
type Change struct {
	Path gitpath.Path `json:"path"`
	// Base is the file's blob in the window's base.
	Base   objects.ID    `json:"base,omitzero"`
	Before objects.Entry `json:"before,omitzero"`
	After  objects.Entry `json:"after,omitzero"`
	// Added and Removed let the change be found by its content.
	Added   Marks `json:"added,omitempty"`
	Removed Marks `json:"removed,omitempty"`
	// Sources are other versions whose lines arrived during the call.
	Sources []Source `json:"sources,omitempty"`
	// Interrupted says that someone else changed the file next, before the call ended.
	Interrupted bool `json:"interrupted,omitempty"`
	// In an imported change, Partial says that both sides are only the lines around it,
	// and Guessed that Before is merely the last version that is known.
	Partial bool `json:"partial,omitempty"`
	Guessed bool `json:"guessed,omitempty"`
}

// Brought lists the versions of the file that git brought during a change, or the change's own result if it claims nothing.
func (c Change) Brought() (blobs []objects.ID) {
	for _, source := range c.Sources {
		if source.Path == c.Path && (!source.Commit.IsZero() || source.Blob == c.After.ID) {
			blobs = append(blobs, source.Blob)
		}
	}
	return blobs
}

// Source is a version of a file in a commit or, with no commit, in the work tree before the call.
type Source struct {
	Commit objects.ID   `json:"commit,omitzero"`
	Path   gitpath.Path `json:"path"`
	Blob   objects.ID   `json:"blob"`
}

// Sighting says that some commits already existed, so no later window can have written them.
type Sighting struct {
	Position Position `json:"-"`

	Time    time.Time    `json:"time"`
	Commits []objects.ID `json:"commits"`
	// Cut says that there were more than it lists, so it stands for their ancestors too.
	Cut bool `json:"cut,omitempty"`
}

// Gap says why some lines that came into a file during a tool call are untraced.
type Gap struct {
	Time   time.Time     `json:"time"`
	Reason api.GapReason `json:"reason"`
	Path   gitpath.Path  `json:"path"`
	Added  Marks         `json:"added"`
}

func (r Record) validate() error {
	if r.Witness != nil {
		return r.Witness.Validate()
	}
	if w := r.Window; w != nil && (w.Tasklet == "" || w.Session == "" || w.Prompt == "" || len(w.Changes) == 0) {
		return errors.New("the window names no tasklet, session, prompt or change")
	}
	return nil
}
