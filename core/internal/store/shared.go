package store

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/fingerprint"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// Witness is what a pushed commit did to one file, in the form that is shared: owners and fingerprints, and no text.
type Witness struct {
	Position Position `json:"-"`

	Commit objects.ID `json:"commit"`
	// Revision orders the witnesses of one file in one commit. The highest is tried first.
	Revision int64 `json:"revision,omitempty"`
	// Before is commits that existed before it: its parent, and where its branch forked.
	Before    []objects.ID `json:"before,omitempty"`
	Authored  time.Time    `json:"authored"`
	Committed time.Time    `json:"committed"`
	Path      gitpath.Path `json:"path"`
	// Base is the file's blob in the first parent, and Blob the commit's.
	Base objects.ID `json:"base,omitzero"`
	Blob objects.ID `json:"blob,omitzero"`
	// Tasklets is those whose changes to the file the commit brought in.
	Tasklets []string `json:"tasklets"`

	Owners []Owner `json:"owners,omitempty"`
	Lines
	// Unfolded is the same in a notebook's unfolded lines (diff.Text.Unfolded). Older releases send and read only Lines.
	Unfolded *Lines `json:"unfolded,omitempty"`
	// Added is the marks of the new traced lines, and Removed of those that the commit removed, if a tasklet left no line.
	Added   Marks `json:"added,omitempty"`
	Removed Marks `json:"removed,omitempty"`
	// Removals is the marks of Base's lines that each of Tasklets removed or replaced.
	Removals map[string]Marks `json:"removals,omitempty"`
}

// Lines is what a witness says of its file's lines.
type Lines struct {
	// Spans is Blob's line map. Lines in none are untraced.
	Spans []Span `json:"spans,omitempty"`

	// Excerpt is the new traced lines with a little context, for a version that is not Blob.
	Excerpt fingerprint.Lines `json:"excerpt,omitempty"`
	// ExcerptSpans is their owners, by their place in the excerpt.
	ExcerptSpans []Span `json:"excerpt_spans,omitempty"`
}

// Owner is the story of a traced line.
type Owner struct {
	Origin api.Origin `json:"origin"`
	// Chain is newest first, and never empty.
	Chain []Author   `json:"chain"`
	Via   []api.Step `json:"via"`
}

// Author is a tasklet that wrote a line, and when, in milliseconds since 1970.
type Author struct {
	Tasklet string `json:"tasklet"`
	Time    int64  `json:"time"`
}

// Span is a first line, counted from 0, a number of lines, and their owner: an
// index into Owners, or -1-n for the owners of Base's lines from n on.
type Span [3]int

// Bounds on what one line remembers, and on the lines of a file.
const (
	MaxChain = 100
	MaxSteps = 8
	maxLines = 1 << 24
)

// Validate checks everything that blame relies on, since a witness comes from another machine.
func (w *Witness) Validate() error {
	if w.Commit.IsZero() || w.Path == "" {
		return errors.New("the witness names no commit or no path")
	}
	for _, owner := range w.Owners {
		if owner.Origin != api.OriginAgent && owner.Origin != api.OriginMixed ||
			len(owner.Chain) == 0 || len(owner.Chain) > MaxChain || len(owner.Via) == 0 || len(owner.Via) > MaxSteps ||
			slices.ContainsFunc(owner.Chain, func(a Author) bool { return a.Tasklet == "" }) {
			return errors.New("the witness has an impossible owner")
		}
	}
	if err := cmp.Or(w.validate(len(w.Owners)), w.Unfolded.validate(len(w.Owners))); err != nil {
		return err
	}
	for _, marks := range slices.AppendSeq([]Marks{w.Added, w.Removed}, maps.Values(w.Removals)) {
		if !slices.IsSorted(marks) {
			return errors.New("the witness's marks are out of order")
		}
	}
	return nil
}

func (l *Lines) validate(owners int) error {
	if l == nil {
		return nil
	}
	excerpt, err := l.Excerpt.Count()
	if err != nil {
		return err
	}
	if !validSpans(l.Spans, maxLines, -maxLines, owners) || !validSpans(l.ExcerptSpans, excerpt, 0, owners) {
		return errors.New("the witness has an impossible line map")
	}
	return nil
}

func validSpans(spans []Span, lines, lowest, owners int) bool {
	next := 0
	for _, span := range spans {
		if span[0] < next || span[0] > lines || span[1] < 1 || span[1] > lines-span[0] || span[2] < lowest || span[2] >= owners {
			return false
		}
		next = span[0] + span[1]
	}
	return true
}

func (w *Witness) keys() []key {
	path := string(w.Path)
	keys := []key{pathKey(path), versionKey(path, w.Base), versionKey(path, w.Blob)}
	for _, mark := range w.Removed {
		keys = append(keys, pathKey(path)^key(mark))
	}
	for _, mark := range w.Added {
		keys = append(keys, key(mark))
	}
	return keys
}

func versionKey(path string, blob objects.ID) key { return pathKey(path) ^ blobKey(blob) }

// WithVersion finds the witnesses before a bound that may have a version of a file on either side. The zero ID is its absence.
func (e *Evidence) WithVersion(path string, blob objects.ID, bound Position) ([]Position, error) {
	return e.find(versionKey(path, blob), bound)
}

// WithRemoval finds the witnesses before a bound that may have taken a line out of a file.
func (e *Evidence) WithRemoval(path string, mark uint32, bound Position) ([]Position, error) {
	return e.find(pathKey(path)^key(mark), bound)
}

// Witnesses reads the witnesses at some positions, passing over any other record.
func (e *Evidence) Witnesses(positions []Position) ([]*Witness, error) {
	var witnesses []*Witness
	for _, position := range positions {
		record, err := e.at(position)
		if err != nil {
			return nil, err
		}
		if record.Witness != nil {
			witnesses = append(witnesses, record.Witness)
		}
	}
	return witnesses, nil
}

// EarliestHorizon is where the first of the team began tracing, or nil.
func (e *Evidence) EarliestHorizon() (*Sighting, error) {
	positions, err := e.find(horizonKey(), e.index.end)
	var earliest *Sighting
	for _, position := range positions {
		record, err := e.at(position)
		if err != nil {
			return nil, err
		}
		if record.Horizon != nil && (earliest == nil || record.Horizon.Time.Before(earliest.Time)) {
			earliest = record.Horizon
		}
	}
	return earliest, err
}
