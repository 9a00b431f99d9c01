package blame

import (
	"cmp"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Owner is who wrote a traced line, and the steps by which it got here. It never changes, and nil is an untraced line.
type Owner store.Owner

// head is the tasklet that last wrote the line, or empty.
func (o *Owner) head() string {
	if o == nil {
		return ""
	}
	return o.Chain[0].Tasklet
}

func (o *Owner) equal(other *Owner) bool {
	return o == other || o != nil && other != nil && o.Origin == other.Origin &&
		slices.Equal(o.Chain, other.Chain) && slices.Equal(o.Via, other.Via)
}

// Run is the lines from Start up to End, counted from 0, that have one owner.
type Run struct {
	Start, End int
	Owner      *Owner
}

// Map is a line map: the traced runs of one version, in order.
type Map []Run

func compress(owners []*Owner) (m Map) {
	for i, owner := range owners {
		if owner != nil {
			m = m.with(Run{i, i + 1, owner})
		}
	}
	return slices.Clip(m)
}

// with appends a run, or extends the last one.
func (m Map) with(run Run) Map {
	if last := len(m) - 1; last >= 0 && m[last].End == run.Start && m[last].Owner.equal(run.Owner) {
		m[last].End = run.End
		return m
	}
	return append(m, run)
}

func (m Map) expand(lines int) []*Owner {
	owners := make([]*Owner, lines)
	for _, run := range m {
		for i := run.Start; i < min(run.End, lines); i++ {
			owners[i] = run.Owner
		}
	}
	return owners
}

func (m Map) equal(other Map) bool {
	return slices.EqualFunc(m, other, func(a, b Run) bool { return a.Start == b.Start && a.End == b.End && a.Owner.equal(b.Owner) })
}

func (m Map) mentions(tasklet string) bool {
	return slices.ContainsFunc(m, func(run Run) bool {
		return slices.ContainsFunc(run.Owner.Chain, func(a store.Author) bool { return a.Tasklet == tasklet })
	})
}

// blamed is a version whose owners have been worked out.
type blamed struct {
	text   *diff.Text
	owners []*Owner
}

func withOwners(text *diff.Text, m Map) blamed { return blamed{text, m.expand(text.Len())} }

// source is the owner of the old lines that a link names. Joining an agent's line with a person's makes it mixed.
func (k blamed) source(link diff.Link) *Owner {
	if link.To-link.From == 1 {
		return k.owners[link.From]
	}
	var parts []*Owner
	for j := int(link.From); j < int(link.To); j++ {
		if k.text.Weight(j) > 0 {
			parts = append(parts, k.owners[j])
		}
	}
	if len(parts) == 0 {
		return k.owners[link.From]
	}
	first := cmp.Or(parts...)
	if !slices.ContainsFunc(parts, func(part *Owner) bool { return part != first }) {
		return first
	}
	joined := &Owner{Origin: api.OriginAgent, Chain: chainOf(nil, parts), Via: first.Via}
	if slices.ContainsFunc(parts, func(part *Owner) bool { return part == nil || part.Origin == api.OriginMixed }) {
		joined.Origin = api.OriginMixed
	}
	return joined
}

// chainOf continues a chain with the tasklets of some lines, newest first and each once.
func chainOf(chain []store.Author, lines []*Owner) []store.Author {
	var older []store.Author
	for _, owner := range slices.Compact(slices.Clone(lines)) {
		if owner != nil {
			older = append(older, owner.Chain...)
		}
	}
	slices.SortStableFunc(older, func(a, b store.Author) int { return cmp.Compare(b.Time, a.Time) })
	for _, author := range older {
		if len(chain) < store.MaxChain && !slices.ContainsFunc(chain, func(a store.Author) bool { return a.Tasklet == author.Tasklet }) {
			chain = append(chain, author)
		}
	}
	return chain
}

// written is the owner of a line that a window wrote in place of some others.
func written(w *store.Window, replaced []*Owner) *Owner {
	return &Owner{
		Origin: api.OriginAgent,
		Chain:  chainOf([]store.Author{{Tasklet: w.Tasklet, Time: w.Time.UnixMilli()}}, replaced),
		Via:    []api.Step{{Kind: api.StepRecorded}},
	}
}

// builder is a line map in the making.
type builder struct {
	text   *diff.Text
	owners []*Owner
	// open marks the lines that are not settled. A line is settled once its owner is found, even if that is nobody.
	open []bool
	// in is the commit to name in the steps that this version adds.
	in      string
	stepped map[steppedOwner]*Owner
}

type steppedOwner struct {
	owner *Owner
	step  api.Step
}

func newBuilder(text *diff.Text, commit string) *builder {
	return &builder{text, make([]*Owner, text.Len()), slices.Repeat([]bool{true}, text.Len()), commit, map[steppedOwner]*Owner{}}
}

func (s *builder) settle(i int, owner *Owner) { s.owners[i], s.open[i] = owner, false }

func (s *builder) done() bool { return !slices.Contains(s.open, true) }

// anyOpen reports whether an open line's link passes a test.
func (s *builder) anyOpen(links []diff.Link, test func(diff.Link) bool) bool {
	for i, link := range links {
		if s.open[i] && test(link) {
			return true
		}
	}
	return false
}

// openMarks is the marks of the open lines that have a letter or a digit.
func (s *builder) openMarks() (marks store.Marks) {
	for i, open := range s.open {
		if open && s.text.Weight(i) > 0 {
			marks = append(marks, s.text.Mark(i))
		}
	}
	marks = append(marks, storedMarks(s.text, s.open)...)
	slices.Sort(marks)
	return slices.Compact(marks)
}

// after is an owner with one more step. The zero Step adds nothing.
func (s *builder) after(owner *Owner, step api.Step) *Owner {
	if owner == nil || step.Kind == "" {
		return owner
	}
	step.Commit = s.in
	key := steppedOwner{owner, step}
	if s.stepped[key] == nil {
		next := &Owner{Origin: owner.Origin, Chain: owner.Chain, Via: slices.Clone(owner.Via)}
		if step.Kind == api.StepEdit {
			next.Origin = api.OriginMixed
		}
		if last := len(next.Via) - 1; next.Via[last].Kind == step.Kind && next.Via[last].Path == step.Path {
			next.Via = next.Via[:last]
		} else if len(next.Via) == store.MaxSteps {
			next.Via = slices.Delete(next.Via, 1, 2)
		}
		next.Via = append(next.Via, step)
		s.stepped[key] = next
	}
	return s.stepped[key]
}

// carried is the owner of a line that came unchanged, but for its layout or place, from another version.
func (s *builder) carried(from blamed, link diff.Link, step api.Step) *Owner {
	owner := s.after(from.source(link), step)
	switch {
	case link.Kind == diff.Reformatted:
		return s.after(owner, api.Step{Kind: api.StepReformat})
	case link.Kind == diff.Moved && step.Kind != api.StepMove:
		return s.after(owner, api.Step{Kind: api.StepMove})
	}
	return owner
}

// keep settles the open lines that links carry over.
func (s *builder) keep(from blamed, links []diff.Link, step api.Step) {
	for i, link := range links {
		if s.open[i] && link.Kept() {
			s.settle(i, s.carried(from, link, step))
		}
	}
}

func notKept(link diff.Link) bool { return !link.Kept() }

func stepFrom(kind api.StepKind, path string) api.Step {
	return api.Step{Kind: kind, Path: gitpath.Quote(path)}
}
