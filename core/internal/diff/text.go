package diff

import (
	"bytes"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/tracelet/tracelet/core/internal/lang"
	"github.com/tracelet/tracelet/predicate/charset"
)

// binaryProbe is how far Parse looks for a NUL. It is git's figure, so the two
// agree on which files have lines.
const binaryProbe = 8000

// Text is the lines of one version of a file. It is immutable and safe for
// concurrent use; what alignment needs is derived on first use and kept.
type Text struct {
	content []byte
	starts  []int // the offset of each line, then len(content)
	binary  bool
	dialect lang.Dialect
	// readings is the same text in other dialects.
	readings [lang.Dialects]atomic.Pointer[Text]

	// fold is set in a text that Unfolded made, and unfolded in the one that it was made from.
	fold       *fold
	unfoldOnce sync.Once
	unfolded   *Text

	markOnce sync.Once
	marked   map[uint32][]int32

	once   sync.Once
	hashes []uint64 // of each line without the white space around it
	shapes []shape
	lexed  []atomic.Pointer[lexedLine]
}

// Parse splits content into lines, counting them as git does. It decodes
// UTF-16 that has a byte order mark, drops a UTF-8 one and takes any other
// bytes as they are.
func Parse(content []byte) *Text {
	content = charset.Decode(content)
	if bytes.IndexByte(content[:min(len(content), binaryProbe)], 0) >= 0 {
		return &Text{binary: true, starts: []int{0}}
	}
	starts := make([]int, 1, len(content)/24+2)
	for at := 0; at < len(content); {
		if n := bytes.IndexByte(content[at:], '\n'); n >= 0 {
			at += n + 1
		} else {
			at = len(content)
		}
		starts = append(starts, at)
	}
	return &Text{content: content, starts: starts, dialect: lang.DialectOfShebang(content)}
}

// Binary reports whether the content was not text. A binary text has no lines.
func (t *Text) Binary() bool { return t.binary }

// Len returns the number of lines.
func (t *Text) Len() int { return len(t.starts) - 1 }

// Line returns line i, counted from 0, without its line end.
func (t *Text) Line(i int) []byte {
	from, to := t.starts[i], t.starts[i+1]
	if t.content[to-1] == '\n' {
		to--
	}
	if to > from && t.content[to-1] == '\r' {
		to--
	}
	return t.content[from:to:to]
}

// unicodeLine is line i, read as Latin-1 unless it is UTF-8. With a
// working-tree-encoding, a commit has in UTF-8 what an agent wrote in another.
func (t *Text) unicodeLine(i int) []byte {
	line := t.code(i)
	if utf8.Valid(line) {
		return line
	}
	decoded := make([]byte, 0, 2*len(line))
	for _, c := range line {
		decoded = utf8.AppendRune(decoded, rune(c))
	}
	return decoded
}

// ConflictMarker reports whether there is a line i, and it is one that git
// puts around the sides of a conflict.
func (t *Text) ConflictMarker(i int) bool {
	if i < 0 || i >= t.Len() {
		return false
	}
	switch word, _, _ := bytes.Cut(t.Line(i), []byte(" ")); string(word) {
	case "<<<<<<<", "|||||||", "=======", ">>>>>>>":
		return true
	}
	return false
}

// Weight returns the number of letters and digits in line i, counting every
// character outside ASCII as a letter. A line that is blank or all punctuation
// is weightless: it says nothing about who wrote it.
func (t *Text) Weight(i int) int {
	weight := 0
	for line := t.code(i); len(line) > 0; {
		size := 1
		if line[0] >= utf8.RuneSelf {
			_, size = utf8.DecodeRune(line)
		}
		if isLetterOrDigit(line[0]) {
			weight++
		}
		line = line[size:]
	}
	return weight
}

// Mark returns a fingerprint of line i that layout does not change: 32-bit
// FNV-1a over its bytes, leaving out white space (0x09 to 0x0D and 0x20),
// single and double quotes, backslashes, commas and semicolons.
//
// Marks are stored in evidence, so this definition is fixed for good.
func (t *Text) Mark(i int) uint32 {
	mark := uint32(2166136261)
	for _, c := range t.Line(i) {
		switch c {
		case '\t', '\n', '\v', '\f', '\r', ' ', '\'', '"', '\\', ',', ';':
		default:
			mark = (mark ^ uint32(c)) * 16777619
		}
	}
	return mark
}

// Marked lists the lines that have a mark, and a letter or digit. The caller must not change the list.
func (t *Text) Marked(mark uint32) []int32 {
	t.markOnce.Do(func() {
		t.marked = make(map[uint32][]int32, t.Len())
		numbers := make([]int32, t.Len()) // Most marks have one line, whose list then costs no allocation.
		for i := range numbers {
			if numbers[i] = int32(i); !slices.ContainsFunc(t.code(i), isLetterOrDigit) {
				continue
			}
			if mark := t.Mark(i); t.marked[mark] == nil {
				t.marked[mark] = numbers[i : i+1 : i+1]
			} else {
				t.marked[mark] = append(t.marked[mark], int32(i))
			}
		}
	})
	return t.marked[mark]
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetterOrDigit(c byte) bool {
	return isLower(c) || isUpper(c) || isDigit(c) || c >= utf8.RuneSelf
}
