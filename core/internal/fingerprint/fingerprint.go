// Package fingerprint lets a clone align a file with lines whose text it was never sent.
//
// A line travels as its mark, its indentation and a short hash of each token.
// The reader puts back the words that its own version of the file has, and
// makes up the others. Nobody can read a file from its fingerprints, but
// anybody can confirm a guess at a line, so they are made of pushed content only.
package fingerprint

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/fnv"
	"iter"
	"strconv"
	"unicode/utf8"

	"github.com/tracelet/tracelet/core/internal/diff"
)

const (
	// maxTokens is the most that a line's fingerprint holds. A longer line has only its mark.
	maxTokens = 255
	// A token is 23 bits of hash, and a bit for white space before it.
	tokenSize = 3
	spaced    = 1
	// A line starts with its mark, its indentation and its number of tokens.
	headerSize = 4 + 1 + 1
	// Indentation is a count of characters, and a bit for tabs.
	tabs      = 1
	maxIndent = 127
)

// Lines is the fingerprints of some lines, in order.
type Lines []byte

// Append adds a line of a text.
func (l Lines) Append(text *diff.Text, i int) Lines {
	line := text.Line(i)
	indent := byte(min(len(line)-len(bytes.TrimLeft(line, " \t")), maxIndent)) << 1
	if bytes.HasPrefix(line, []byte("\t")) {
		indent |= tabs
	}
	l = append(binary.BigEndian.AppendUint32(l, text.Mark(i)), indent, 0)
	start := len(l)
	for token, afterSpace := range tokens(bytes.TrimSpace(line)) {
		if l[start-1] == maxTokens {
			l[start-1] = 0
			return l[:start]
		}
		code := hash(token)
		if afterSpace {
			code |= spaced
		}
		l = append(l, byte(code>>16), byte(code>>8), byte(code))
		l[start-1]++
	}
	return l
}

// AppendGap adds a line that matches none, to stand for those left out.
func (l Lines) AppendGap() Lines { return append(l, make([]byte, headerSize)...) }

// tokens yields each word and each other character, and whether white space precedes it.
func tokens(line []byte) iter.Seq2[[]byte, bool] {
	return func(yield func([]byte, bool) bool) {
		afterSpace := false
		for at := 0; at < len(line); {
			end := at
			for end < len(line) && isWordByte(line[end]) {
				end++
			}
			if end == at {
				_, size := utf8.DecodeRune(line[at:])
				end += size
			}
			isSpace := line[at] == ' ' || line[at] == '\t'
			if !isSpace && !yield(line[at:end], afterSpace) {
				return
			}
			at, afterSpace = end, isSpace
		}
	}
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_'
}

func hash(token []byte) uint32 {
	h := fnv.New32a()
	_, _ = h.Write(token) // It cannot fail.
	return h.Sum32() >> 9 << 1
}

type line struct {
	mark   uint32
	indent byte
	tokens []byte
}

var errDamaged = errors.New("the fingerprints are cut short")

func (l Lines) split() ([]line, error) {
	var lines []line
	for len(l) > 0 {
		if len(l) < headerSize || len(l) < headerSize+tokenSize*int(l[headerSize-1]) {
			return nil, errDamaged
		}
		end := headerSize + tokenSize*int(l[headerSize-1])
		lines = append(lines, line{binary.BigEndian.Uint32(l), l[4], l[headerSize:end]})
		l = l[end:]
	}
	return lines, nil
}

// Count tells how many lines there are, or that the bytes are no fingerprints.
func (l Lines) Count() (int, error) {
	lines, err := l.split()
	return len(lines), err
}

// Vocabulary is the lines and words of one text, by their hashes.
type Vocabulary struct {
	lines map[uint32][]byte
	words map[uint32][]byte
}

// NewVocabulary takes all of a text's lines, and the words of the wanted ones.
func NewVocabulary(text *diff.Text, wanted []bool) *Vocabulary {
	v := &Vocabulary{map[uint32][]byte{}, map[uint32][]byte{}}
	for i := range text.Len() {
		if mark := text.Mark(i); text.Weight(i) > 0 && (wanted[i] || v.lines[mark] == nil) {
			v.lines[mark] = bytes.TrimLeft(text.Line(i), " \t")
		}
		if wanted[i] {
			for token := range tokens(text.Line(i)) {
				v.words[hash(token)] = token
			}
		}
	}
	for c := byte('!'); c <= '~'; c++ {
		v.words[hash([]byte{c})] = []byte{c}
	}
	return v
}

// Text rebuilds the lines as far as the vocabulary has them. Damaged fingerprints give no lines.
func (l Lines) Text(v *Vocabulary) *diff.Text {
	lines, _ := l.split()
	var text []byte
	for n, line := range lines {
		space := []byte(" ")
		if line.indent&tabs != 0 {
			space = []byte("\t")
		}
		text = append(text, bytes.Repeat(space, int(line.indent>>1))...)
		if known, ok := v.lines[line.mark]; ok {
			text = append(text, known...)
		} else if len(line.tokens) == 0 && line.mark != blankMark {
			text = madeUp(text, line.mark+uint32(n))
		} else {
			text = v.appendTokens(text, line.tokens)
		}
		text = append(text, '\n')
	}
	return diff.Parse(text)
}

// blankMark is the mark of a line with nothing in it.
const blankMark = 2166136261

func (v *Vocabulary) appendTokens(text, tokens []byte) []byte {
	for ; len(tokens) > 0; tokens = tokens[tokenSize:] {
		code := uint32(tokens[0])<<16 | uint32(tokens[1])<<8 | uint32(tokens[2])
		if code&spaced != 0 {
			text = append(text, ' ')
		}
		if word, ok := v.words[code&^spaced]; ok {
			text = append(text, word...)
		} else {
			text = madeUp(text, code&^spaced)
		}
	}
	return text
}

// madeUp appends a word of ordinary length that stands for a hash. It has letters only, so that it reads as one subword.
func madeUp(text []byte, code uint32) []byte {
	for _, digit := range []byte(strconv.FormatUint(uint64(code), 26)) {
		if digit <= '9' {
			digit += 'q' - '0'
		}
		text = append(text, digit)
	}
	return text
}
