package redact

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func FuzzRedact(f *testing.F) {
	for _, seed := range []string{
		"password = \"hunter2hunter2\"\r\nnext", "curl -u me:s3cret https://me:s3cret@example.com/?token=a1b2c3d4e5",
		"Authorization: Bearer a1b2c3d4e5f6g7h8", "-----BEGIN PRIVATE KEY-----\nAAAA\n", "/home/me/api_key: |\n  [REDACTED]x",
	} {
		f.Add(seed)
	}
	table, err := os.ReadFile("../../testdata/texts.txt")
	if err != nil {
		f.Fatal(err)
	}
	for row := range strings.SplitSeq(strings.NewReplacer("«", "", "»", "", "§", noise(24)).Replace(string(table)), "\n\n") {
		f.Add(row)
	}
	r, err := New(Options{Home: "/home/me"})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		once := r.Text(text)
		if strings.Count(once, "\n") != strings.Count(text, "\n") {
			t.Errorf("the lines of %q moved: %q", text, once)
		}
		if twice := r.Text(once); twice != once {
			t.Errorf("%q becomes %q, and then %q", text, once, twice)
		}
	})
}

// The literals that spare a search must never hide a match.
func FuzzPattern(f *testing.F) {
	f.Add(`(?i)acme-\d+|corp_(a|b){2}`, "an ACME-12")
	f.Fuzz(func(t *testing.T, source, line string) {
		p, err := parsePattern(source)
		if err != nil || strings.ContainsAny(line, "\r\n") {
			return
		}
		p.compiled = regexp.MustCompile(source)
		if len(p.findInLine(line, 0, nil)) > 0 && len(p.find(line, nil)) == 0 {
			t.Errorf("%q matches %q, but its literals %q do not", source, line, p.needles)
		}
	})
}
