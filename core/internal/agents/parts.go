package agents

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/objects"
)

// Part is one file of a session.
type Part struct {
	File File
	// Key tells it from the session's other parts. Of two with the same key, the longer has all that the shorter has.
	Key string
	// Aside marks a subagent's.
	Aside bool
	Dir   string
	Began time.Time
	// Origin is the id of its first message, which a fork that does not say so shares with the session that it copied.
	// The file was not made before Written.
	Origin  string
	Written time.Time
	// Steps reads the file.
	Steps func(out *Out) error
}

// Assemble makes a transcript of a session's parts.
func Assemble(tool, session string, parts ...Part) Transcript {
	longest := map[string]int{}
	var kept []Part
	for _, part := range parts {
		if i, known := longest[part.Key]; !known {
			longest[part.Key], kept = len(kept), append(kept, part)
		} else if part.File.Size > kept[i].File.Size {
			kept[i] = part
		}
	}
	slices.SortFunc(kept, func(a, b Part) int { return cmp.Or(a.Began.Compare(b.Began), cmp.Compare(a.Key, b.Key)) })
	first := kept[max(0, slices.IndexFunc(kept, func(p Part) bool { return !p.Aside }))]
	t := Transcript{
		Name: first.File.Name, Tool: tool, Session: session, Aside: first.Aside,
		Dir: first.Dir, Began: first.Began, Stamp: first.File.Stamp, Parts: kept,
	}
	var stamps []string
	for _, part := range kept {
		t.Size, stamps = t.Size+part.File.Size, append(stamps, part.File.Stamp)
	}
	if len(stamps) > 1 {
		t.Stamp = objects.Digest(stamps...)
	}
	t.Read = func(l Listener) error { return tell(t, nil, l) }
	return t
}

// Gather makes one transcript of those that are parts of one session, and has a fork leave out what it copied from
// another of them. Those without parts stay as they are.
func Gather(opened []Transcript) (gathered []Transcript) {
	type name struct{ tool, id string }
	// A subagent's own subagent may name only that as its parent.
	parents := map[name]string{}
	for _, t := range opened {
		for _, part := range t.Parts {
			if part.Aside {
				parents[name{t.Tool, part.Key}] = t.Session
			}
		}
	}
	var sessions []name
	parts := map[name][]Part{}
	for _, t := range opened {
		if len(t.Parts) == 0 {
			gathered = append(gathered, t)
			continue
		}
		session := name{t.Tool, t.Session}
		for depth := 0; t.Aside && parents[session] != "" && depth < 32; depth++ {
			session.id = parents[session]
		}
		if parts[session] == nil {
			sessions = append(sessions, session)
		}
		parts[session] = append(parts[session], t.Parts...)
	}
	for _, session := range sessions {
		gathered = append(gathered, Assemble(session.tool, session.id, parts[session]...))
	}
	linkForks(gathered)
	return gathered
}

// linkForks gives the messages that sessions share to the one that was written first.
func linkForks(all []Transcript) {
	type member struct {
		*Transcript
		part Part
	}
	families := map[string][]member{}
	for i, t := range all {
		if at := slices.IndexFunc(t.Parts, func(p Part) bool { return p.Origin != "" }); at >= 0 {
			families[t.Parts[at].Origin] = append(families[t.Parts[at].Origin], member{&all[i], t.Parts[at]})
		}
	}
	for _, family := range families {
		slices.SortFunc(family, func(a, b member) int {
			return cmp.Or(a.part.Written.Compare(b.part.Written), cmp.Compare(a.Session, b.Session))
		})
		var elders []Part
		for _, m := range family {
			t, copied := *m.Transcript, slices.Clip(elders)
			m.Read = func(l Listener) error { return tell(t, copied, l) }
			elders = append(elders, m.part)
		}
	}
}

// Unreadable stands for a file in an agent's folder that says neither whose it is nor where it ran. Reading it gives the reason.
func Unreadable(tool, session string, file File, reason string) Transcript {
	return Transcript{
		Name: file.Name, Tool: tool, Session: session, Size: file.Size, Stamp: file.Stamp,
		Read: func(Listener) error { return errors.New(reason) },
	}
}

// Unrecognised is Unreadable for a file that does not begin as the agent's transcripts do.
func (a *Agent) Unrecognised(session string, file File) Transcript {
	return Unreadable(a.Name(), session, file, "it cannot be read as a transcript of "+a.Title+"'s")
}

// Head visits a file's first lines until visit has had enough.
func (f File) Head(visit func(line []byte) (enough bool)) error {
	const maxLines, buffer = 500, 16 << 10
	lines := 0
	f.Size = min(f.Size, buffer)
	err := f.EachLine(func(string) {}, func(line []byte) error {
		if lines++; visit(line) || lines == maxLines {
			return errStopped
		}
		return nil
	})
	if errors.Is(err, errStopped) {
		return nil
	}
	return err
}

// Damaged is what a line that is no JSON object is counted as.
const Damaged = "a record that is cut off or is not JSON"

// Unknown is what a line of an unknown kind is counted as.
func Unknown(kind string) string { return fmt.Sprintf("a record of the unknown kind %.40q", kind) }
