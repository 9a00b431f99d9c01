package config

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
)

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"[share]\r\ntext = é😀\r", "\xff\xfea\x00\r", "\x00a\xd8"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := Decode([]byte(text)); strings.Contains(got, "\r") {
			t.Errorf("%q keeps a carriage return", got)
		}
		if !utf8.ValidString(text) {
			return
		}
		text = "\ufeff" + text
		for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
			var wide []byte
			for _, unit := range utf16.Encode([]rune(text)) {
				wide = order.AppendUint16(wide, unit)
			}
			if got, want := Decode(wide), Decode([]byte(text)); got != want {
				t.Errorf("%v gives %q, and UTF-8 %q", order, got, want)
			}
		}
	})
}
