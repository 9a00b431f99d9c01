// Package progress lets slow work say how far it has come.
package progress

import (
	"iter"

	"github.com/tracelet/tracelet/core/internal/api"
)

// Meter passes on the progress of the outermost stage, and keeps quiet about those within it. A nil Meter tells no one.
type Meter struct {
	listener func(api.Progress)
	// within is set while a stage of known length is under way.
	within bool
	counts map[string]int
}

// Listen starts afresh with a listener, which may be nil. It is called for every step.
func (m *Meter) Listen(listener func(api.Progress)) {
	*m = Meter{listener: listener, counts: map[string]int{}}
}

func (m *Meter) heard() bool { return m != nil && m.listener != nil }

// Tell reports a step of a stage that is never within another.
func (m *Meter) Tell(stage string, done, total int) {
	if m.heard() {
		m.within = done < total
		m.listener(api.Progress{Stage: stage, Done: done, Total: total})
	}
}

// Count reports one more step of a stage whose length is not known.
func (m *Meter) Count(stage string) {
	if m.heard() && !m.within {
		m.counts[stage]++
		m.listener(api.Progress{Stage: stage, Done: m.counts[stage]})
	}
}

// Await announces a program that may ask the user something.
func (m *Meter) Await(stage string) { m.Tell(stage, 0, 0) }

// Each yields the items of a stage.
func Each[T any](m *Meter, stage string, items []T) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		// With one item, what happens within it tells more.
		outermost := m.heard() && !m.within && len(items) > 1
		for i, item := range items {
			if outermost {
				m.Tell(stage, i, len(items))
			}
			if !yield(i, item) {
				break
			}
		}
		if outermost {
			m.Tell(stage, len(items), len(items))
		}
	}
}
