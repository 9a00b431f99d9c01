package interop

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
)

const records = `---
{"schema_version": "authorship/3.0.0", "humans": {"beefbeefbeefbeef": {}},
 "prompts": {"9cd72fd0-7cb9": {"agent_id": {"tool": "cursor", "model": "unknown"}}, "abcdef1": {"agent_id": {"tool": "human"}}},
 "sessions": {"s_1": {"agent_id": {"tool": "codex", "id": 7}, "custom_attributes": {"n": 1}}}}`

func TestNotesThatStrayFromTheSpecification(t *testing.T) {
	for attested, want := range map[string]string{
		"":                                     "",
		"a\n  s_1::t_1 1\n  s_1::t_2 3-4\n":    "codex map[a:[[1 1] [3 4]]]",
		"\ufeffa\r\n  s_1::t_1 2, 5\r\n":       "codex map[a:[[2 2] [5 5]]]",
		"\"my file\"\n  9cd72fd0-7cb9 1\n":     "cursor map[my file:[[1 1]]]",
		"a\n  s_2::t_1 1\n  0a1efe2 2\n":       " map[a:[[1 1]]]| map[a:[[2 2]]]",
		"a\n  ai_agent 1\n  someone 2\n":       " map[a:[[1 1]]]",
		"a\n  human 1\n  h_1 2\n":              "",
		"a\n  beefbeefbeefbeef 1\n":            "",
		"a\n  s_1 1-9\n  h_1 3\n  s_2 8-12\n":  "codex map[a:[[1 2] [4 7]]]| map[a:[[8 12]]]",
		"a\n  s_1 2-3\n  s_2 1-4\n  h_1 1-3\n": " map[a:[[4 4]]]",
		"a\n  abcdef1 1\n":                     "",
		"  s_1::t_1 1\na\n  s_1::t_1\n  \n":    "",
		"a\n  s_1 0,-1,3-2,99999999999,4-\n":   "",
	} {
		works, err := ParseNote([]byte(attested+records), "")
		var got []string
		for _, w := range works {
			got = append(got, fmt.Sprint(w.Tool+w.Model, " ", w.Lines))
		}
		if err != nil || strings.Join(got, "|") != want {
			t.Errorf("%q gives %q, %v; want %q", attested, got, err, want)
		}
	}
	if _, err := ParseNote([]byte("---\n"+`{"schema_version":"authorship/4.0.0"}`), ""); err == nil {
		t.Error("a newer schema is read")
	}
}

func FuzzAnyPathReadsBack(f *testing.F) {
	for _, path := range []string{"a", "my file", " a", "a\t", "---", `"a"`, `"`, "é/#"} {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, path string) {
		if path == "" || !Nameable(path) {
			t.Skip()
		}
		lines := gitpath.Map[[]Span]{gitpath.Path(path): {{1, 1}, {3, 5}}}
		note, _ := FormatNote([]*Work{{Tasklet: "0123456789abcdef0123", Lines: lines, Unattested: Unattested{Mixed: lines}}}, "c")
		works, err := ParseNote(note, "c")
		if err != nil || len(works) != 1 || !reflect.DeepEqual(works[0].Lines, lines) || !reflect.DeepEqual(works[0].Mixed, lines) || Exported(note) == nil {
			t.Errorf("%v in reading\n%s", err, note)
		}
	})
}

func FuzzParseNote(f *testing.F) {
	f.Add([]byte("a\n  s_1::t_1 1-2\n  h_1 3\n" + records))
	f.Fuzz(func(t *testing.T, note []byte) {
		works, _ := ParseNote(note, "")
		for _, w := range works {
			for path, spans := range w.Lines {
				if path == "" || strings.HasPrefix(w.Key, "h_") || spans[0][0] < 1 || spans[0][1] < spans[0][0] {
					t.Errorf("%s has %v in %q", w.Key, spans, path)
				}
			}
			w.gist(objects.Commit{})
		}
		Exported(note)
	})
}
