package cli

import "testing"

func TestParseSpan(t *testing.T) {
	for text, want := range map[string]span{
		"3,5": {3, 5}, "5,3": {3, 5}, "3,+1": {3, 3}, "3,+4": {3, 6}, "5,-2": {4, 5}, "2,-9": {1, 2},
		"3": {3, 0}, "3,": {3, 0}, ",5": {1, 5},
	} {
		if got, err := parseSpan(text); got != want || err != nil {
			t.Errorf("-L %s is %v (%v), want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", ",", "0,3", "3,0", "3,+0", "3,+", "-3,5", "3-5", "3,4,5", "/main/", "1,99999999999"} {
		if got, err := parseSpan(text); err == nil {
			t.Errorf("-L %q was accepted as %v", text, got)
		}
	}
}

func TestCutLocation(t *testing.T) {
	for text, want := range map[string]string{
		"a.go:7": "a.go 7", "a.go:7:": "a.go 7", "a.go:7-9": "a.go 7-9", "a.go:9-7": "a.go 7-9",
		"C:/a-b.go:7": "C:/a-b.go 7", "a:b:7": "a:b 7",
		"a.go": "", "a.go:": "", ":7": "", "a.go:0": "", "a.go:7-": "", "a.go:x": "",
	} {
		got := ""
		if file, lines, ok := cutLocation(text); ok {
			got = file + " " + lines.String()
		}
		if got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}
