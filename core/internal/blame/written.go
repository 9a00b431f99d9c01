package blame

import "github.com/tracelet/tracelet/core/internal/store"

// Written counts the lines that were a tasklet's in each file as its windows, oldest first, left it.
func (e *Engine) Written(windows []*store.Window) (int, error) {
	return derive(e, func() int {
		total, counted := 0, map[string]bool{}
		for i := len(windows) - 1; i >= 0; i-- {
			w := windows[i]
			for j := len(w.Changes) - 1; j >= 0; j-- {
				change := &w.Changes[j]
				if counted[string(change.Path)] {
					continue
				}
				counted[string(change.Path)] = true
				for _, run := range e.agentMap(w, change) {
					if run.Owner.head() == w.Tasklet {
						total += run.End - run.Start
					}
				}
			}
		}
		return total
	})
}
