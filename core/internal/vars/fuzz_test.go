package vars

import (
	"encoding/json"
	"testing"
)

func FuzzSet(f *testing.F) {
	for _, seed := range []string{`{"Ticket": " T-1", "b": ""}`, `{"a": "1", "A": "2"}`, "{\n\"a\": [", "a=b=c"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var file, assigned Set
		if file.AddFile("vars.json", text) == nil {
			var want map[string]string
			if err := json.Unmarshal([]byte(text), &want); err != nil || len(want) != len(file.Values) {
				t.Errorf("got %q, and encoding/json reads %q, %v", file.Values, want, err)
			}
		}
		if assigned.Assign([]string{text, text}) == nil {
			t.Errorf("%q was taken twice", text)
		}
	})
}
