// Package term prepares text for a terminal. Prompts, paths and file contents
// come from anywhere, so none of them may move the cursor, set a title or
// reorder what the reader sees.
package term

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line makes text safe to print on one line. Control characters other than
// tabs, bidi controls and bytes that are not UTF-8 become visible escapes.
func Line(text string) string {
	var safe strings.Builder
	copied := 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		invalid := r == utf8.RuneError && size == 1
		if invalid || isActive(r) {
			safe.WriteString(text[copied:i])
			if size == 1 {
				fmt.Fprintf(&safe, `\x%02x`, text[i])
			} else {
				fmt.Fprintf(&safe, `\u%04x`, r)
			}
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return text
	}
	return safe.String() + text[copied:]
}

// Lines splits text at LF or CRLF and makes each line safe. A final line end
// starts no further line.
func Lines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if body, ended := strings.CutSuffix(line, "\n"); ended {
			line = strings.TrimSuffix(body, "\r")
		}
		lines = append(lines, Line(line))
	}
	return lines
}

// JSON makes an encoded document safe without changing its value.
// encoding/json escapes the ASCII controls, but not DEL, C1 or bidi controls.
func JSON(document []byte) []byte {
	var safe []byte
	copied := 0
	for i := 0; i < len(document); {
		if document[i] < 0x7f {
			i++
			continue
		}
		r, size := utf8.DecodeRune(document[i:])
		if isActive(r) {
			safe = append(safe, document[copied:i]...)
			safe = fmt.Appendf(safe, `\u%04x`, r)
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return document
	}
	return append(safe, document[copied:]...)
}

// isActive reports whether a terminal may act on r instead of showing it.
// Every such character fits a four-digit escape.
func isActive(r rune) bool {
	if r < 0xa0 {
		return r != '\t' && unicode.IsControl(r)
	}
	const lineSeparator, paragraphSeparator = '\u2028', '\u2029'
	return r == lineSeparator || r == paragraphSeparator || unicode.Is(unicode.Bidi_Control, r)
}
