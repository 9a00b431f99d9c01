package predicate

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tracelet/tracelet/predicate/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const byteOrderMark = "\ufeff"

// encodings are those that a file may declare, in lower case and without punctuation.
// Some libraries declare UTF-16 and save UTF-8, and files that declare Latin-1 mean Windows-1252.
var encodings = map[string]encoding.Encoding{
	"": encoding.Nop, "utf8": encoding.Nop, "utf16": encoding.Nop, "usascii": encoding.Nop, "ascii": encoding.Nop,
	"iso88591": charmap.Windows1252, "latin1": charmap.Windows1252, "l1": charmap.Windows1252,
	"windows1252": charmap.Windows1252, "cp1252": charmap.Windows1252,
	"utf16le": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "utf16be": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// decode gives a file as UTF-8 with LF line ends, and notes how it was saved.
func (d *document) decode(data []byte) (string, bool) {
	declared, text := declaredEncoding(string(data)), ""
	if known, ok := encodings[strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(declared))]; ok {
		text = string(charset.DecodeDeclared(data, known))
	}
	if declared != "" && declaredEncoding(text) != declared {
		return "", d.fail(1, fmt.Sprintf("the encoding %.40q cannot be read", declared), "save the file as UTF-8, and declare that")
	}
	if strings.HasPrefix(text, "<\x00") || strings.HasPrefix(text, "\x00<") {
		return "", d.fail(1, "the file is UTF-16 without a byte order mark", "save the file as UTF-8, and declare that")
	}
	d.marked = bytes.HasPrefix(data, []byte(byteOrderMark))
	d.crlf = strings.Contains(text, "\r\n")
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	if i := illegal(text); i >= 0 {
		line := 1 + strings.Count(text[:i], "\n")
		if r, size := utf8.DecodeRuneInString(text[i:]); r != utf8.RuneError || size > 1 {
			return "", d.fail(line, fmt.Sprintf("XML cannot hold the character %U", r), "remove it")
		}
		return "", d.fail(line, fmt.Sprintf("the byte %#x is not UTF-8", text[i]), `save the file as UTF-8, or declare encoding="ISO-8859-1"`)
	}
	return text, true
}

// illegal finds the first character that XML has no way to spell, or returns -1.
func illegal(text string) int {
	for i, r := range text {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff ||
			r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			return i
		}
	}
	return -1
}

// declaredEncoding is empty after a byte order mark. Without its NULs, a declaration in UTF-16 is ASCII.
func declaredEncoding(text string) string {
	declaration, _, _ := strings.Cut(strings.TrimLeft(strings.ReplaceAll(text, "\x00", ""), spaces), "?>")
	if !strings.HasPrefix(declaration, "<?xml") {
		return ""
	}
	_, rest, _ := strings.Cut(declaration, "encoding")
	name, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimLeft(rest, spaces+`="'`), "'", `"`), `"`)
	return name
}
