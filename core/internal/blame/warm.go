package blame

import (
	"errors"
	"slices"
	"time"
)

var errOutOfTime = errors.New("out of time")

// Warm derives HEAD's maps of the files that agents changed lately, for as long
// as a clock allows. Each commit then costs one small step when it is new, and
// not a long walk when someone first asks for blame. What it finishes is kept.
func (e *Engine) Warm(now func() time.Time, budget time.Duration) {
	deadline := now().Add(budget)
	e.late = func() bool { return now().After(deadline) }
	defer func() { e.late = nil }()
	head, err := e.store.Repo.Head()
	windows, readErr := e.store.Evidence.BeforeLastSighting()
	if err != nil || readErr != nil || head.IsZero() {
		return // Blame will report it.
	}
	var paths []string
	for _, w := range slices.Backward(windows) {
		for _, change := range w.Changes {
			if path := string(change.Path); w.Base != head && len(paths) < maxWarmed && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	for _, path := range paths {
		if _, err := e.recorded(head, path); err != nil {
			return
		}
	}
}

// stopped reports whether the call has failed, or run out of time.
func (e *Engine) stopped() bool {
	if e.late != nil && e.late() {
		e.check(errOutOfTime)
	}
	return e.err != nil
}
