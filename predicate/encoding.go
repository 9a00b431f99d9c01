package predicate

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const byteOrderMark = "\ufeff"

// windows1252 is that encoding's bytes 0x80 to 0x9f. The others are Latin-1's,
// and files that declare Latin-1 mean these too.
const windows1252 = "€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ"

// decode gives a file as UTF-8 with LF line ends, and notes how it was saved.
func (d *document) decode(data []byte) (string, bool) {
	text := string(data)
	switch declared := declaredEncoding(text); {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), bytes.HasPrefix(data, []byte{'<', 0}):
		text = fromUTF16(data, binary.LittleEndian)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), bytes.HasPrefix(data, []byte{0, '<'}):
		text = fromUTF16(data, binary.BigEndian)
	case strings.HasPrefix(text, byteOrderMark):
		d.marked = true
	default:
		switch strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(declared)) {
		case "", "utf8", "utf16", "usascii", "ascii": // Some libraries declare UTF-16 and save UTF-8.
		case "iso88591", "latin1", "l1", "windows1252", "cp1252":
			text = fromLatin1(data)
		default:
			return "", d.fail(1, fmt.Sprintf("the encoding %.40q cannot be read", declared), "save the file as UTF-8, and declare that")
		}
	}
	d.crlf = strings.Contains(text, "\r\n")
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, byteOrderMark))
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

func declaredEncoding(text string) string {
	declaration, _, _ := strings.Cut(strings.TrimLeft(text, spaces), "?>")
	if !strings.HasPrefix(declaration, "<?xml") {
		return ""
	}
	_, rest, _ := strings.Cut(declaration, "encoding")
	name, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimLeft(rest, spaces+`="'`), "'", `"`), `"`)
	return name
}

func fromUTF16(data []byte, order binary.ByteOrder) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}

func fromLatin1(data []byte) string {
	high, runes := []rune(windows1252), make([]rune, len(data))
	for i, b := range data {
		if runes[i] = rune(b); b >= 0x80 && b < 0xa0 {
			runes[i] = high[b-0x80]
		}
	}
	return string(runes)
}
