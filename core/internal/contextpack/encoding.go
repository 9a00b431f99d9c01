package contextpack

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tracelet/tracelet/predicate/charset"
)

const (
	reasonWide = "not UTF-8: it has zero bytes between its letters, as UTF-16 without a byte order mark does"
	// notUTF8 stands above a text in which bytes were replaced.
	notUTF8 = "This is not UTF-8. Each byte that could not be read is shown as U+FFFD."
)

// decode gives a file's text, or the reason why a pack cannot hold it.
func decode(data []byte) (text, reason string) {
	text = strings.ReplaceAll(string(charset.Decode(data)), "\r\n", "\n")
	switch first, _, _ := strings.Cut(text, "\n"); {
	case strings.IndexByte(text, 0) >= 0 && isWide(data):
		return "", reasonWide
	case strings.IndexByte(text, 0) >= 0:
		return "", "binary"
	case strings.HasPrefix(first, "-----BEGIN ") && strings.Contains(first, "PRIVATE KEY"), strings.HasPrefix(first, "PuTTY-User-Key-File"):
		return "", reasonKeys
	}
	return text, ""
}

// isWide tells text of two or four bytes a letter from binary data: most of it is printable ASCII, each beside a zero.
func isWide(data []byte) bool {
	const fewest = 8
	letters := 0
	for i := 1; i+1 < len(data); i++ {
		if c := data[i]; (c == '\n' || ' ' <= c && c <= '~') && data[i-1] == 0 && data[i+1] == 0 {
			letters++
		}
	}
	return letters >= fewest && 5*letters >= len(data)
}

// garbled reports whether some bytes of a text cannot be read.
func garbled(data []byte) bool {
	return !utf8.Valid(data) && !bytes.HasPrefix(data, []byte("\xff\xfe")) && !bytes.HasPrefix(data, []byte("\xfe\xff"))
}

func (b *Builder) warn(warning string) { b.warnings = append(b.warnings, warning) }

// allWarnings adds those about encodings, of what the budget has left in the pack.
func (b *Builder) allWarnings() []string {
	var found []string
	for _, p := range b.parts {
		if p.garbled && p.shown > 0 {
			found = append(found, fmt.Sprintf("%s is not UTF-8, so some of its characters are lost: convert it, as with iconv", b.spell(p.name)))
		}
	}
	for o := range b.omitted {
		if strings.HasSuffix(o.Reason, reasonWide) {
			found = append(found, fmt.Sprintf("%s is left out, since it is %s", b.spell(o.Path), reasonWide))
		}
	}
	slices.Sort(found)
	return slices.Concat(b.warnings, slices.Compact(found))
}
