package entire

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/repo"
)

// promptsOf makes a transcript of the prompts that Entire noted in a session's checkpoints, oldest first.
// A checkpoint has either all prompts so far or the new ones, so the same words count once. Each has its checkpoint's time.
func promptsOf(r *repo.Repo, all []saved) (agents.Transcript, bool) {
	all = slices.DeleteFunc(slices.Clone(all), func(s saved) bool { return s.prompts.Size <= 0 })
	if len(all) == 0 {
		return agents.Transcript{}, false
	}
	first, last := all[0], all[len(all)-1]
	t := agents.Transcript{
		Name: Branch + ":" + last.prompts.Path, Session: first.Session, Dir: r.Root, Began: first.Created, Stamp: last.prompts.ID.String(),
		Tool: cmp.Or(strings.Join(strings.Fields(strings.ToLower(last.Agent)), "-"), "unknown"),
	}
	for _, s := range all {
		t.Size += s.prompts.Size
	}
	t.Read = func(l agents.Listener) error {
		told := map[string]bool{}
		for _, s := range all {
			data, err := objects.ReadBlob(r, s.prompts.ID)
			if err != nil {
				return err
			}
			for text := range strings.SplitSeq(string(data), "\n\n---\n\n") {
				if text = strings.TrimSpace(text); text == "" || told[text] {
					continue
				}
				told[text] = true
				err := l.Event(api.Event{
					Event: api.EventPrompt, SessionID: t.Session, PromptID: objects.Digest(text)[:32],
					Type: "build", Text: text, Timestamp: agents.Stamp(s.Created), Tool: t.Tool,
				})
				if err != nil {
					return err
				}
			}
		}
		return nil
	}
	return t, true
}
