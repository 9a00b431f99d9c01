package share

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/config"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/outline"
	"github.com/tracelet/tracelet/core/internal/publish"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

const textKey = "share.text"

// Bounds on one shared conversation. Together with JSON's escapes they stay below maxRecord.
const (
	maxPassage = 256 << 10
	maxWords   = 1 << 20
	maxEvents  = 2000
	cutMarker  = "\n[cut short for sharing]"
	// Commands have room of their own, so that they never push out what was said.
	maxCommandBytes, maxCommands = 128 << 10, 1000
)

// policy is what may leave. A work tree can be on a branch that is older than
// the repository's rules, so the default branch's rules hold as well.
type policy struct {
	filter *publish.Filter
	text   bool
	author string
	// allows remembers for each committed version of the settings whether it lets text leave.
	allows map[objects.ID]bool
}

func (s *syncing) policy(trunk objects.ID) (*policy, error) {
	r := s.store.Repo
	committed, err := s.committedSettings(trunk)
	if err != nil {
		return nil, errors.New("on the remote's default branch, " + err.Error())
	}
	chosen := cmp.Or(s.Remote, s.user.String(remoteKey, ""), s.repository.String(remoteKey, ""))
	if wanted := committed.String(remoteKey, ""); chosen == "" && wanted != "" && wanted != s.remote.name {
		return nil, fmt.Errorf("the default branch sends traces to the remote %q, and this work tree's %s does not: merge that branch, or name the remote", wanted, config.File)
	}
	p := &policy{text: true, allows: map[objects.ID]bool{}}
	for _, values := range []config.Values{s.user, s.repository, committed} {
		allowed, err := values.Bool(textKey, true)
		if err != nil {
			return nil, err
		}
		p.text = p.text && allowed
	}
	if p.filter, err = publish.For(s.config, r, committed); err != nil {
		return nil, err
	}
	p.author = p.label(cmp.Or(s.host.System.Getenv("GIT_AUTHOR_NAME"), s.settings.last("author.name"), s.settings.last("user.name"), "Unknown"))
	return p, nil
}

func (s *syncing) committedSettings(commit objects.ID) (config.Values, error) {
	file, err := objects.LookupIn(s.engine, commit, config.File)
	if err != nil || !file.Exists() {
		return config.Values{}, err
	}
	data, err := objects.ReadBlob(s.engine, file.ID)
	if err != nil {
		return config.Values{}, err
	}
	values, err := s.config.Parse(s.store.Repo, data)
	return values, cmp.Or(err, checkKeys(values))
}

func checkKeys(values config.Values) error {
	return cmp.Or(values.Strays("shar", textKey, remoteKey, codeRemoteKey, timeoutKey), values.Check(remoteKey, func(name string) error {
		if name == "" {
			return errors.New("name a remote, or remove the line")
		}
		return nil
	}))
}

// checkRules stops a sync that would pass over a rule which was mistyped, or put where nothing reads it.
func (s *syncing) checkRules() error {
	for _, entry := range s.settings {
		if entry.key == textKey || entry.key == remoteKey || entry.key == "redact.pattern" {
			return fmt.Errorf("%s: %s has no effect in git's configuration: call it tracelet.%[2]s", strings.TrimPrefix(entry.origin, "file:"), entry.key)
		}
	}
	return cmp.Or(checkKeys(s.user), checkKeys(s.repository))
}

// allowsText reports whether a commit's own settings let text leave. Ones that cannot be read do not.
func (s *syncing) allowsText(p *policy, commit objects.ID) (bool, error) {
	file, err := objects.LookupIn(s.engine, commit, config.File)
	allowed, known := p.allows[file.ID]
	if err != nil || known {
		return allowed, err
	}
	values, err := s.committedSettings(commit)
	if err == nil {
		allowed, err = values.Bool(textKey, true)
	}
	if err != nil {
		s.warn("the conversations behind commit %.8s stay here, because its settings cannot be read: %v", commit, err)
	}
	p.allows[file.ID] = allowed && err == nil
	return p.allows[file.ID], nil
}

// cut shortens text that is already redacted: half a secret would not be recognised.
func cut(text string, size int, marker string) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + marker
}

func label(text string) string { return cut(text, 1024, "…") }

func (p *policy) label(text string) string { return label(p.filter.Text(text)) }

func (p *policy) vars(values map[string]string) map[string]string {
	shared := map[string]string{}
	for name, value := range p.filter.Vars(values) {
		shared[label(name)] = label(value)
	}
	return shared
}

// conversation names each field that leaves. Derived titles and summaries do
// not: a reader makes them from the redacted text.
func (p *policy) conversation(t api.Tasklet, pushed outline.Outline) *store.SharedText {
	t, room := p.filter.Tasklet(t), maxWords
	words := func(text string) string {
		text = cut(text, max(0, min(room, maxPassage)), cutMarker)
		room -= len(text)
		return text
	}
	list := func(texts []string) (shared []string) {
		for _, text := range texts[:min(len(texts), 100)] {
			shared = append(shared, words(text))
		}
		return shared
	}
	// From the last prompt backwards, so that the oldest are the ones to be cut.
	var events []api.Event
	said, ran := 0, commandRoom{maxCommandBytes, maxCommands}
	for i := len(t.Prompts) - 1; i >= 0; i-- {
		prompt := t.Prompts[i]
		turn := []api.Event{{
			Event: api.EventPrompt, Type: prompt.Type, Timestamp: prompt.Timestamp, Text: words(prompt.Text),
			Tool: label(prompt.Tool), Agent: label(prompt.Agent), Model: label(prompt.Model), Cost: prompt.Cost,
		}}
		if prompt.Tokens != (api.Tokens{}) {
			turn[0].Tokens = &prompt.Tokens
		}
		if prompt.Forgotten {
			turn = append(turn, api.Event{Event: tasklet.Forgotten})
		}
		for n, q := range prompt.Questions[:min(len(prompt.Questions), 100)] {
			turn = append(turn, api.Event{
				Event: api.EventQuestion, PartID: strconv.Itoa(n), Text: words(q.Text), Options: list(q.Options),
				Answers: list(q.Answers),
			})
		}
		if prompt.Reply != "" {
			turn = append(turn, api.Event{Event: api.EventReply, PartID: "0", Text: words(prompt.Reply)})
		}
		if sum := t.Summary; events == nil && sum.Model != "" {
			turn = append(turn, api.Event{
				Event: api.EventSummary, Model: label(sum.Model), Text: words(sum.Intent), Decisions: list(sum.Decisions), Reasons: list(sum.Reasons),
				Title: label(sum.Title),
			})
		}
		if events == nil && t.Retitled {
			turn = append(turn, api.Event{Event: tasklet.Titled, Text: label(t.Title)})
		} else if events == nil && !tasklet.HasGivenTitle(t) && !prompt.Forgotten && len(pushed) > 0 {
			if title := tasklet.TitleWith(t, pushed); title != tasklet.TitleOf(t) {
				turn = append(turn, api.Event{Event: tasklet.Named, Text: p.label(title)})
			}
		}
		if said += len(turn); said > maxEvents {
			break
		}
		turn = append(turn, ran.take(prompt.Commands)...)
		for j := range turn {
			turn[j].SessionID, turn[j].PromptID = prompt.SessionID, prompt.PromptID
		}
		events = append(turn, events...)
	}
	return &store.SharedText{Tasklet: t.ID, Events: events}
}

// commandRoom is what is left of a tasklet's room for commands.
type commandRoom struct{ bytes, count int }

// take gives the events of the last commands that fit.
func (room *commandRoom) take(commands []api.Command) (events []api.Event) {
	for _, c := range slices.Backward(commands) {
		if room.bytes, room.count = room.bytes-len(c.Text), room.count-1; room.bytes < 0 || room.count < 0 {
			break
		}
		events = append(events, api.Event{Event: api.EventCommand, Text: c.Text, ExitCode: c.ExitCode, Stale: c.Stale, Editing: c.Edits})
	}
	slices.Reverse(events)
	return events
}
