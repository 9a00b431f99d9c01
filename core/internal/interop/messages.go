package interop

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// prompts turns the messages of an older note into prompts and replies. Tool calls and reasoning are left out.
func (w *Work) prompts(committed time.Time) []api.Prompt {
	var messages []struct{ Type, Text, Timestamp string }
	_ = json.Unmarshal(w.messages, &messages) // Whatever can be read is shown.
	prompts := []api.Prompt{}
	for _, message := range messages {
		if message.Text == "" || message.Type != "user" && message.Type != "assistant" {
			continue
		}
		if message.Type == "user" || len(prompts) == 0 {
			sent, err := time.Parse(time.RFC3339, message.Timestamp)
			if err != nil {
				sent = committed
			}
			prompts = append(prompts, api.Prompt{
				Commands: []api.Command{},
				PromptID: strconv.Itoa(len(prompts) + 1), SessionID: w.Session, Type: "build", Timestamp: sent.Format(time.RFC3339),
				Questions: []api.Question{}, Tool: w.Tool, Model: w.Model,
			})
		}
		switch last := &prompts[len(prompts)-1]; {
		case message.Type == "user":
			last.Text = message.Text
		case last.Reply == "":
			last.Reply = message.Text
		default:
			last.Reply += "\n\n" + message.Text
		}
	}
	return prompts
}

// gist is a title and a summary. A note holds its session from the start, and they tell of the last request.
// Without messages, the commit's subject is the best guess at what was wanted.
func (w *Work) gist(commit objects.Commit) (title string, summary api.Summary, spoken bool) {
	prompts := w.prompts(commit.Authored)
	if len(prompts) == 0 {
		subject, _, _ := strings.Cut(strings.TrimSpace(string(commit.Message)), "\n")
		return tasklet.Line(cmp.Or(w.Tool, "agent") + ": " + subject), api.Summary{Decisions: []string{}, Reasons: []string{}}, false
	}
	return tasklet.Title(prompts), tasklet.Summarise(prompts), true
}
