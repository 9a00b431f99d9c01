package charset

import (
	"testing"

	"golang.org/x/text/encoding/charmap"
)

func TestDecode(t *testing.T) {
	for data, want := range map[string]string{
		"":                              "",
		"\xff\xfe":                      "",
		"caf\xe9\r\n":                   "caf\xe9\r\n",
		"\ufeffcaf\xe9":                 "caf\xe9",
		"\ufeff\ufeffa":                 "\ufeffa",
		"ab\ufffd":                      "ab\ufffd",
		"a\x00b\x00":                    "a\x00b\x00",
		"\xff\xfe\xe9\x00":              "é",
		"\xff\xfea\x00\n":               "a",
		"\xff\xfe\x3d\xd8a\x00":         "\ufffda",
		"\xfe\xff\xd8\x3d\xde\x00\x00a": "😀a",
	} {
		if got := string(Decode([]byte(data))); got != want {
			t.Errorf("%q gives %q, want %q", data, got, want)
		}
	}
}

func TestAMarkOverrulesADeclaration(t *testing.T) {
	for _, data := range []string{"\x80", "\ufeff€", "\xff\xfe\xac\x20"} {
		if got := string(DecodeDeclared([]byte(data), charmap.Windows1252)); got != "€" {
			t.Errorf("%q gives %q", data, got)
		}
	}
}
