package store

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"runtime"
	"slices"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// contents tells where each turn's records lie in a session's journal. It holds no text, and is cached
// whenever the journal has grown by tailLimit, so that a new process need not read a long one through.
type contents struct {
	info host.Info
	// read is how much of the journal it covers, and saved how much the cached copy does.
	read, saved int64
	// turns is in the order of tasklet.Session's, and at has each prompt's place in it.
	turns []*listedTurn
	at    map[string]int
	// damaged is the records that name no turn.
	damaged []extent
}

type listedTurn struct {
	prompt            string
	changed, imported bool
	extents           []extent
}

// extent is a run of whole lines.
type extent struct{ from, to int64 }

// contentsOf brings a session's contents up to date.
func (s *journals) contentsOf(id string) (*contents, error) {
	path := s.sessionPath(id)
	info := s.disk.Lstat(path)
	c, ok := s.contents.Get(id)
	if ok && c.info == info {
		return c, nil
	}
	// A process that takes turns out of the journal deletes the cached copy.
	if !ok || rewritten(c.info, info) || c.saved > 0 && !s.disk.Lstat(s.contentsPath(id)).Exists {
		c = s.loadContents(id, info.Size)
	}
	for size := 1 << 20; c.read < info.Size; {
		data, err := s.disk.ReadRange(path, c.read, int(min(info.Size-c.read, int64(size))))
		if err != nil {
			return nil, err
		}
		if finished := disk.Finished(data); len(finished) > 0 {
			c.add(finished)
		} else if len(data) < size {
			break
		} else {
			size *= 4
		}
		runtime.Gosched()
	}
	if c.info = info; c.read-c.saved > tailLimit {
		WriteCached(s.disk, s.contentsPath(id), c.encode(s.seal(id, c.read)))
		c.saved = c.read
	}
	s.contents.Put(id, c, 150*len(c.turns))
	return c, nil
}

// rewritten reports whether a journal has changed otherwise than by growing.
func rewritten(old, now host.Info) bool {
	return now.Inode != old.Inode || now.Size < old.Size || now != old && now.Size == old.Size
}

// add lists the next lines of the journal.
func (c *contents) add(data []byte) {
	end := c.read
	for offset, line := range disk.Records(data) {
		// The empty lines before a record count with it, so that a turn's records join up.
		place := extent{end, c.read + offset + int64(len(line))}
		end = place.to
		switch entry, err := skim(line); {
		case err != nil:
			c.damaged = append(c.damaged, place)
		case entry.Event.Event != "":
			c.list(entry, place)
		}
	}
	c.read += int64(len(data))
}

// list follows tasklet.Session.Apply.
func (c *contents) list(entry tasklet.Entry, place extent) {
	at, known := c.at[entry.PromptID]
	if !known {
		for at = len(c.turns); entry.Imported && at > 0 && !c.turns[at-1].imported; at-- {
			c.at[c.turns[at-1].prompt]++
		}
		c.turns, c.at[entry.PromptID] = slices.Insert(c.turns, at, &listedTurn{prompt: entry.PromptID}), at
	}
	t := c.turns[at]
	if entry.Event.Event == api.EventPrompt {
		t.imported = entry.Imported
	}
	t.changed = t.changed || entry.Event.Event == tasklet.Changed
	if last := len(t.extents) - 1; last >= 0 && t.extents[last].to == place.from {
		t.extents[last].to = place.to
	} else {
		t.extents = append(t.extents, place)
	}
}

// skim reads an entry's kind, its prompt's id and whether it is imported, without decoding its text.
// A line that does not begin as Tracelet writes it, or whose ids hold an escape, is decoded in full.
func skim(line []byte) (entry tasklet.Entry, err error) {
	rest, plain := line, bytes.HasSuffix(line, []byte("}\n"))
	field := func(opening string) (value []byte) {
		var opened, closed bool
		rest, opened = bytes.CutPrefix(rest, []byte(opening))
		value, rest, closed = bytes.Cut(rest, []byte(`"`))
		plain = plain && opened && closed && bytes.IndexByte(value, '\\') < 0
		return value
	}
	kind, _, prompt := field(`{"event":"`), field(`,"session_id":"`), field(`,"prompt_id":"`)
	if !plain {
		var whole tasklet.Entry
		err = json.Unmarshal(line, &whole)
		return whole, err
	}
	entry.Event.Event, entry.PromptID = api.EventKind(kind), string(prompt)
	entry.Imported = bytes.HasSuffix(rest, []byte(`,"imported":true}`+"\n"))
	return entry, nil
}

// startOf finds the first turn of the tasklet that a turn ends.
func (c *contents) startOf(last int) int {
	for last > 0 && !c.turns[last-1].changed {
		last--
	}
	return last
}

// seal is a checksum of a journal's bytes before an offset, which tells it from another by the same name.
func (s *journals) seal(id string, end int64) uint64 {
	from := max(0, end-1024)
	data, _ := s.disk.ReadRange(s.sessionPath(id), from, int(end-from)) // Without them it matches no other.
	return uint64(crc32.ChecksumIEEE(data))
}

// encode writes numbers as varints: what it covers, the seal, the damaged extents, and then each turn's flags, id and extents.
func (c *contents) encode(seal uint64) []byte {
	var data []byte
	number := func(n int64) { data = binary.AppendUvarint(data, uint64(n)) }
	extents := func(list []extent) {
		number(int64(len(list)))
		for _, e := range list {
			number(e.from)
			number(e.to - e.from)
		}
	}
	number(c.read)
	number(int64(seal))
	extents(c.damaged)
	for _, t := range c.turns {
		flags := int64(len(t.prompt)) << 2
		if t.changed {
			flags |= 1
		}
		if t.imported {
			flags |= 2
		}
		number(flags)
		data = append(data, t.prompt...)
		extents(t.extents)
	}
	return data
}

// loadContents gives the cached contents if they fit the journal, and otherwise empty ones.
func (s *journals) loadContents(id string, size int64) *contents {
	var data []byte
	if size > tailLimit {
		data = ReadCached(s.disk, s.contentsPath(id))
	}
	number := func() int64 {
		n, width := binary.Uvarint(data)
		data = data[max(0, width):]
		return int64(n)
	}
	extents := func() []extent {
		list := make([]extent, number())
		for i := range list {
			list[i].from = number()
			list[i].to = list[i].from + number()
		}
		return list
	}
	c := &contents{read: number()}
	if c.saved = c.read; c.read == 0 || c.read > size || uint64(number()) != s.seal(id, c.read) {
		return &contents{at: map[string]int{}}
	}
	for c.damaged = extents(); len(data) > 0; {
		flags := number()
		t := &listedTurn{prompt: string(data[:flags>>2]), changed: flags&1 != 0, imported: flags&2 != 0}
		data = data[flags>>2:]
		t.extents, c.turns = extents(), append(c.turns, t)
	}
	c.at = make(map[string]int, len(c.turns))
	for i, t := range c.turns {
		c.at[t.prompt] = i
	}
	return c
}
