package blame

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// witness is a recorded version of a file, which can lend its owners to a version that aligns with it.
// Most are never aligned, so what is costly is a function.
type witness struct {
	// id is comparable, and the same whenever a source offers this witness.
	id   any
	path string
	// text is nil if the witness was made too late to lend to the draft.
	text    func(*draft) *diff.Text
	lineMap func() Map
	// step is how its lines reach the draft, if it is the same file.
	step func(*draft) api.Step
	// base is the committed blob that it was recorded on top of, or nil if it is a commit's own version.
	base *objects.ID
	// latest marks the last version recorded on top of the draft's parent. Less is needed to believe it.
	// excerpt marks one with only a few lines around each hunk, and removed one that was found by lines which it then lost.
	latest, excerpt, removed bool
	// imported marks one that lends only its agents' lines.
	imported bool
	// order, which is higher for the newer, and then name decide between witnesses that fit equally well.
	order int64
	name  string
}

// source offers the witnesses that were recorded early enough to lend to one version. It decides no line's owner.
type source interface {
	// ofFile offers the witnesses of a draft's file, likeliest first. Only an interrupted one may have been tried before.
	ofFile(d *draft, s search) []witness
	// ofLines offers the witnesses, of any file, that added or removed some of the lines, newest first.
	ofLines(marks store.Marks) []witness
	// count is how many records have a line. It may stop at the limit.
	count(mark uint32, limit int) int
}

// search says which witnesses of a file a pass asks for. A source may leave its own for anyName.
type search uint8

const (
	ownName     search = iota // recorded under the file's present name
	anyName                   // also those of a file that it was renamed or copied from
	interrupted               // changes that were recorded after a later change to the file
	imported                  // changes that transcripts tell of, under any name
)

// sources lists every source for a version with a bound, a team and a time for imports. git-ai notes are none: see notes.go.
func (e *Engine) sources(bound store.Position, t team, until time.Time) []source {
	return []source{evidence{e, bound}, t, imports{e, until}}
}

func anyHas(sources []source, marks store.Marks) bool {
	return slices.ContainsFunc(sources, func(s source) bool { return len(s.ofLines(marks)) > 0 })
}

// vote finds the records that have most of some lines. It looks up a sample of them, and a rare line counts for more.
func (e *Engine) vote(marks store.Marks, most int, find func(uint32) ([]store.Position, error)) []store.Position {
	votes := map[store.Position]float64{}
	for _, mark := range marks[:min(len(marks), maxVoters)] {
		positions := e.positions(find(mark))
		for _, position := range positions[max(0, len(positions)-maxVotes):] {
			votes[position] += 1 / float64(len(positions))
		}
	}
	ranked := slices.SortedStableFunc(maps.Keys(votes), func(a, b store.Position) int {
		return cmp.Or(cmp.Compare(votes[b], votes[a]), cmp.Compare(b, a))
	})
	return ranked[:min(len(ranked), most)]
}
