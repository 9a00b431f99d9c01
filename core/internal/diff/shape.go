package diff

import (
	"encoding/binary"
	"math"
	"slices"
	"sync/atomic"
)

// shape is what alignment knows about a line without tokenizing it.
type shape struct {
	margins uint32 // hash of the white space before and after the text
	opener  int32  // for a closer, the line that began its block, or none
	indent  uint16 // in columns
	class   class
}

type class uint8

const (
	blank       class = iota
	closer            // weightless, and starts with a closing bracket
	punctuation       // any other weightless line
	weighty
)

const (
	none     = -1
	tabWidth = 4
)

// scan derives the hash and shape of every line, once.
func (t *Text) scan() {
	t.once.Do(func() {
		t.hashes = make([]uint64, t.Len())
		t.shapes = make([]shape, t.Len())
		t.lexed = make([]atomic.Pointer[lexedLine], t.Len())
		for i := range t.shapes {
			t.hashes[i], t.shapes[i] = measure(t.unicodeLine(i))
		}
		findOpeners(t.shapes)
	})
}

func measure(line []byte) (uint64, shape) {
	var margins uint32
	from, to, indent := 0, len(line), 0
	for ; from < to && isSpace(line[from]); from++ {
		margins = margins*31 + uint32(line[from])
		if indent++; line[from] == '\t' {
			indent += tabWidth - 1
		}
	}
	for ; to > from && isSpace(line[to-1]); to-- {
		margins = margins*37 + uint32(line[to-1]) + 1
	}
	line = line[from:to]
	s := shape{margins: margins, opener: none, indent: uint16(min(indent, math.MaxUint16))}
	switch {
	case len(line) == 0:
		s.class = blank
	case slices.ContainsFunc(line, isLetterOrDigit):
		s.class = weighty
	case isClosing(line[0]):
		s.class = closer
	default:
		s.class = punctuation
	}
	return hashBytes(line), s
}

// findOpeners pairs each closer with the line above it at the same indentation
// that has only deeper lines between them. Indentation needs no grammar and,
// unlike counting brackets, is not thrown by those in strings and comments.
func findOpeners(shapes []shape) {
	enclosing := make([]int32, 0, 32) // lines of strictly rising indentation
	var above uint16
	for i := range shapes {
		s := &shapes[i]
		if s.class == blank {
			continue
		}
		level := int32(none)
		for n := len(enclosing) - 1; n >= 0 && shapes[enclosing[n]].indent >= s.indent; n-- {
			if shapes[enclosing[n]].indent == s.indent {
				level = enclosing[n]
			}
			enclosing = enclosing[:n]
		}
		if s.class == closer && level != none && above > s.indent {
			s.opener = level
			enclosing = append(enclosing, level) // ") {" ends one block and begins the next
		} else {
			enclosing = append(enclosing, int32(i))
		}
		above = s.indent
	}
}

func (t *Text) weighty(i int) bool { return t.shapes[i].class == weighty }

// identical reports whether two lines are equal but for their line ends.
func identical(a *Text, i int, b *Text, j int) bool {
	return a.hashes[i] == b.hashes[j] && a.shapes[i].margins == b.shapes[j].margins
}

// hashBytes hashes eight bytes a step. The standard library's fast hash is
// seeded at random, and its FNV takes a multiplication for every byte.
func hashBytes(data []byte) uint64 {
	hash := mix(0, uint64(len(data)))
	for ; len(data) >= 8; data = data[8:] {
		hash = mix(hash, binary.LittleEndian.Uint64(data))
	}
	var tail uint64
	for _, c := range data {
		tail = tail<<8 | uint64(c)
	}
	return mix(hash, tail)
}

func mix(hash, value uint64) uint64 {
	hash = (hash ^ value ^ 0x2545f4914f6cdd1d) * 0x9e3779b97f4a7c15
	hash = (hash ^ hash>>32) * 0xd6e8feb86659fd93
	return hash ^ hash>>29
}
