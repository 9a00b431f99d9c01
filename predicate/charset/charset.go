// Package charset turns a file's bytes into UTF-8.
//
// It lies here because package predicate needs it as the core does, and no internal package is open to both.
package charset

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode reads a file in the encoding that its byte order mark names, and drops the mark.
// It guesses nothing: other bytes stay as they are, valid or not.
func Decode(data []byte) []byte {
	if len(data) == 0 || data[0] < utf8.RuneSelf { // No mark starts so, and the copy would slow a warm blame.
		return data
	}
	return DecodeDeclared(data, encoding.Nop)
}

// DecodeDeclared is Decode for a file that names its encoding. A byte order mark overrules that.
func DecodeDeclared(data []byte, declared encoding.Encoding) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(declared.NewDecoder()), data) // A decoder replaces what it cannot read.
	// A line end that a shell appends to UTF-16 is half a character, and must not change the last line's mark.
	if replacement := []byte("\ufffd"); len(data)%2 == 1 && !bytes.HasSuffix(data, replacement) {
		return bytes.TrimSuffix(text, replacement)
	}
	return text
}
