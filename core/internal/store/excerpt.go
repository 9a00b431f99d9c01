package store

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// Detail is how much of a turn a reader needs.
type Detail bool

// Talk spares a reader that lists no commands from decoding most of them.
const Whole, Talk Detail = true, false

// excerpt is a run of a session's turns, as far as the journal has been read.
type excerpt struct {
	sessionFile
	of    *contents
	turns []*listedTurn
}

type excerptKey struct {
	session, first, last string
	detail               Detail
}

// Turn is Session for a reader of one prompt's turn; with none named, the latest's. The result may lack any other.
func (s *journals) Turn(id, prompt string, detail Detail) (*tasklet.Session, error) {
	c, err := s.contentsOf(id)
	if err != nil {
		return nil, err
	}
	at, known := c.at[prompt]
	if prompt == "" {
		at, known = len(c.turns)-1, len(c.turns) > 0
	}
	if !known {
		return new(tasklet.Session), nil
	}
	e, err := s.excerptOf(id, c, c.turns[at:at+1], detail)
	return &e.session, err
}

// Tasklet is Session for a reader of the tasklet that a prompt ends. The result may lack any turn that does not bear on it.
func (s *journals) Tasklet(id, prompt string, detail Detail) (session *tasklet.Session, problems []string, err error) {
	c, err := s.contentsOf(id)
	if err != nil {
		return nil, nil, err
	}
	last, known := c.at[prompt]
	if !known {
		e, err := s.excerptOf(id, c, nil, detail)
		return &e.session, e.problems, err
	}
	// A prompt that only says to go on takes its title from the tasklets before it.
	for end, back := last, 0; ; back++ {
		start := c.startOf(end)
		e, err := s.excerptOf(id, c, c.turns[start:last+1], detail)
		if err != nil || start == 0 || back == tasklet.MaxContinued || !e.session.Continues(c.turns[end].prompt) {
			return &e.session, e.problems, err
		}
		end = start - 1
	}
}

// excerptOf decodes those records of some turns that it has not decoded before, in the journal's order.
func (s *journals) excerptOf(id string, c *contents, turns []*listedTurn, detail Detail) (*excerpt, error) {
	key := excerptKey{session: id, detail: detail}
	if len(turns) > 0 {
		key.first, key.last = turns[0].prompt, turns[len(turns)-1].prompt
	}
	e, ok := s.excerpts.Get(key)
	if !ok || e.of != c || !slices.Equal(e.turns, turns) {
		e = &excerpt{sessionFile: sessionFile{path: s.sessionPath(id)}, of: c, turns: slices.Clone(turns)}
	}
	if e.read == c.read {
		return e, nil
	}
	extents, size := slices.Clone(c.damaged), int64(0)
	for _, t := range turns {
		extents = append(extents, t.extents...)
	}
	slices.SortFunc(extents, func(a, b extent) int { return cmp.Compare(a.from, b.from) })
	for i := 0; i < len(extents); i++ {
		run := extents[i]
		for ; i+1 < len(extents) && extents[i+1].from == run.to; i++ {
			run.to = extents[i+1].to
		}
		if size += run.to - run.from; run.to > e.read {
			from := max(run.from, e.read)
			data, err := s.disk.ReadRange(e.path, from, int(run.to-from))
			if err != nil {
				return e, err
			}
			e.apply(from, data, func(line []byte) bool { return detail == Talk && isPlainCommand(line) })
			e.read = run.to
		}
	}
	e.read = c.read
	s.excerpts.Put(key, e, int(size))
	return e, nil
}

// isPlainCommand is false for a command that may have made a commit, since a title can come from that, and for any entry that bears on one.
func isPlainCommand(line []byte) bool {
	has := func(text string) bool { return bytes.Contains(line, []byte(text)) }
	return bytes.HasPrefix(line, []byte(`{"event":"command",`)) && has(`,"text":"`) && !has("commit") && !has(`,"edits":true`)
}

// Silences reports whether an entry belongs to a forgotten turn, or could quote one.
func (s *journals) Silences(id string, entry tasklet.Entry) (bool, error) {
	var session *tasklet.Session
	var err error
	if tasklet.IsRetelling(entry.Event) {
		session, _, err = s.Tasklet(id, entry.PromptID, Talk)
	} else {
		session, err = s.Turn(id, entry.PromptID, Talk)
	}
	return err == nil && session.Silences(entry.Event), err
}

// Ending is the prompt that ends the tasklet to which a prompt belongs, or empty while it waits for one.
func (s *journals) Ending(id, prompt string) (string, error) {
	c, err := s.contentsOf(id)
	if err != nil {
		return "", err
	}
	for at, known := c.at[prompt]; known && at < len(c.turns); at++ {
		if c.turns[at].changed {
			return c.turns[at].prompt, nil
		}
	}
	return "", nil
}
