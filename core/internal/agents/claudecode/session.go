package claudecode

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// notes are the kinds of line that tell an import nothing.
var notes = strings.Fields(`agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route
	api-request-shape artifact-comment-monitor atis-latch attribution-snapshot bridge-session call-started content-replacement
	cost-state custom-title declined-call fork-context-ref hybrid-organization last-prompt memory-mode mode pr-link repl-mode
	result started summary tag tools-used worktree-state`)

// session is the state of reading one file.
type session struct {
	out *agents.Out
	id  string
	// subagent is set if the whole file is one's.
	subagent string
	// dir, turn and now are the latest that a line gave.
	dir, turn string
	now       time.Time
	// answered says that the model has spoken in this session, and not only in one that it was copied from.
	answered bool
	// places numbers the lines by the hashes of their ids.
	places map[uint64]int
	seed   maphash.Seed
	place  int
	prompts
	calls   map[[2]string]call
	backups backups
	shown   shown
}

func readSession(h host.Host, file agents.File, id, subagent string, out *agents.Out) error {
	s := &session{
		out: out, id: id, subagent: subagent, places: map[uint64]int{}, seed: maphash.MakeSeed(),
		calls: map[[2]string]call{}, backups: backupsOf(h, file.Path, id),
	}
	var line entry
	err := out.Lines(file, func(data []byte) {
		if line = (entry{}); !agents.Skim(data, &line) || data[0] != '{' {
			out.Skip(agents.Damaged)
		} else {
			s.read(&line)
		}
	})
	s.dropCommand()
	s.removed = nil
	s.release()
	return err
}

func (s *session) read(line *entry) {
	if line.UUID != "" {
		hash := maphash.String(s.seed, line.UUID)
		if s.places[hash] > 0 {
			return // Some releases write the history again when a session is resumed.
		}
		s.place++
		s.places[hash] = s.place
	}
	s.dir, s.now = cmp.Or(disk.Slashed(line.Cwd), s.dir), cmp.Or(line.Timestamp, s.now)
	subagent := s.subagent
	if line.Sidechain && subagent == "" {
		subagent = "agent " + line.Subagent
	}
	switch line.Type {
	case "user", "assistant":
		s.message(line, subagent)
	case "progress":
		var inner entry
		if line.Progress.Type == "agent_progress" && !s.copied(line) && agents.Skim(line.Progress.Line, &inner) {
			s.now = cmp.Or(inner.Timestamp, s.now)
			s.message(&inner, "agent "+line.Progress.Subagent)
		}
	case "attachment":
		if subagent == "" {
			s.attached(line)
		}
	case "queue-operation":
		s.queued(line)
	case "permission-mode":
		s.plans = line.Mode == "plan"
	case "system":
		if line.Subtype == "local_command" {
			s.dropCommand()
		}
	case "file-history-delta", "file-history-snapshot":
		s.backups.note(line)
	default:
		if !slices.Contains(notes, line.Type) {
			s.out.Skip(agents.Unknown(line.Type))
		}
	}
}

// copiedPrompt reports whether a user's line says that it is from another session.
func (line *entry) copiedPrompt() bool {
	return line.ForkedFrom != nil || line.FirstPromptID != "" && line.FirstPromptID != line.PromptID
}

// copied reports whether a model's line is among those with which a fork or a resumed session starts.
func (s *session) copied(line *entry) bool {
	return line.ForkedFrom != nil || !s.answered && s.id != "" && cmp.Or(line.FirstSession, line.Session, s.id) != s.id
}

func (s *session) message(line *entry, subagent string) {
	text, blocks := readContent(line.Message.Content)
	r := line.record(text, blocks)
	s.turn = cmp.Or(r.Turn, s.turn)
	step := agents.Step{Time: s.now, ID: line.UUID, Subagent: subagent, Turn: s.turn}
	switch {
	case r.Kind == agents.RecordAnswer && s.copied(line):
		s.waiting, s.removed = nil, nil
	case r.Kind == agents.RecordAnswer:
		if s.answered = true; subagent == "" {
			s.release()
		}
		s.out.Answer(step, r, providerOf(r.ID))
		for _, block := range blocks {
			s.called(step, block)
		}
	case line.Type != "user":
	case slices.ContainsFunc(blocks, isResult):
		s.returned(step, line, blocks)
	case subagent != "":
		if typed, _ := Agent.Typed(text); typed != "" && !line.Meta && !line.Summary && !isNotice(text) {
			step.Assigned = true
			s.out.Add(step)
		}
	case strings.HasPrefix(text, "<local-command-std"):
		s.dropCommand()
	case r.Kind == agents.RecordPrompt && line.ForkedFrom == nil && (s.answered || !line.copiedPrompt()):
		s.prompted(step, line, r.Text, isCommand(text))
	}
}

// providerOf knows a cloud by the ids that it gives to responses.
func providerOf(response string) string {
	switch {
	case strings.HasPrefix(response, "msg_bdrk_"):
		return "amazon-bedrock"
	case strings.HasPrefix(response, "msg_vrtx_"):
		return "google-vertex"
	}
	return "anthropic"
}
