package service

import (
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
)

// tidyTime is how long the store may pack after the events that no tool waits
// behind. An idle may never come, so a prompt gets a share while the model is thinking.
var tidyTime = map[api.EventKind]time.Duration{api.EventPrompt: 50 * time.Millisecond, api.EventIdle: 200 * time.Millisecond}

// tidy packs the stores that this process has open.
func (s *Service) tidy(budget time.Duration) {
	deadline := s.host.System.Now().Add(budget)
	for _, st := range s.registry.Open() {
		if left := deadline.Sub(s.host.System.Now()); left > 0 && st.Check() == nil {
			_ = st.Tidy(left) // The objects stay loose, and gc reports why.
		}
	}
}
