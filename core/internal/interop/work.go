package interop

import (
	"encoding/json"
	"slices"

	"github.com/tracelet/tracelet/core/internal/gitpath"
)

// Span is a first and a last line, counted from 1.
type Span [2]int

// Work is what a note credits to one agent's session or, in a note that Tracelet wrote, to one tasklet.
type Work struct {
	// Key tells it from the note's others.
	Key string `json:"key"`
	// Tasklet is set in a note that Tracelet wrote.
	Tasklet string `json:"tasklet,omitempty"`
	Tool    string `json:"tool,omitempty"`
	Session string `json:"session,omitempty"`
	Model   string `json:"model,omitempty"`
	Author  string `json:"author,omitempty"`
	// Lines is the agent's in each file.
	Lines gitpath.Map[[]Span] `json:"lines"`
	Unattested

	messages json.RawMessage
}

// Unattested is the lines of a tasklet for which the format has no place.
type Unattested struct {
	// Mixed is those that a person has changed since, which the format gives to the person.
	Mixed gitpath.Map[[]Span] `json:"mixed,omitempty"`
	// The others correct lines that `git blame` gives to an older commit: they are now the tasklet's, its mixed ones, or no longer its.
	Gained      gitpath.Map[[]Span] `json:"gained,omitempty"`
	GainedMixed gitpath.Map[[]Span] `json:"gained_mixed,omitempty"`
	Lost        gitpath.Map[[]Span] `json:"lost,omitempty"`
}

// Corrects reports whether it has something to say of a file's older lines.
func (u Unattested) Corrects(path string) bool {
	return len(u.Gained[gitpath.Path(path)])+len(u.GainedMixed[gitpath.Path(path)])+len(u.Lost[gitpath.Path(path)]) > 0
}

// Files lists the paths that it has lines in.
func (w *Work) Files() (paths []string) {
	for _, lines := range []gitpath.Map[[]Span]{w.Lines, w.Mixed, w.Gained, w.GainedMixed} {
		for path := range lines {
			paths = append(paths, string(path))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Part is one of a Work's sets of lines.
type Part int

// The parts, in the order of their fields.
const (
	Attested Part = iota
	Mixed
	Gained
	GainedMixed
	Lost
)

// Add puts lines into a part, after those that it has of the file.
func (w *Work) Add(part Part, path string, span Span) {
	lines := [...]*gitpath.Map[[]Span]{&w.Lines, &w.Mixed, &w.Gained, &w.GainedMixed, &w.Lost}[part]
	if *lines == nil {
		*lines = gitpath.Map[[]Span]{}
	}
	if spans := (*lines)[gitpath.Path(path)]; len(spans) > 0 && spans[len(spans)-1][1]+1 == span[0] {
		spans[len(spans)-1][1] = span[1]
	} else {
		(*lines)[gitpath.Path(path)] = append(spans, span)
	}
}
