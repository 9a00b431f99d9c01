package gitpath

import (
	"encoding/json"
	"testing"
)

func TestNamesSurviveJSON(t *testing.T) {
	for name, quoted := range map[string]string{
		"src/ünï ☃.go": "src/ünï ☃.go",
		"a\nb\\c\"":    "a\nb\\c\"",
		"caf\xe9":      `"caf\351"`,
		`"quoted"`:     `"\"quoted\""`,
		`"caf\351"`:    `"\"caf\\351\""`,
	} {
		if got := Quote(name); got != quoted {
			t.Errorf("Quote(%q) = %q, want %q", name, got, quoted)
		}
		var back Map[Path]
		data, _ := json.Marshal(Map[Path]{Path(name): Path(name)})
		if err := json.Unmarshal(data, &back); err != nil || back[Path(name)] != Path(name) {
			t.Errorf("%q came back as %q, %v", name, back, err)
		}
	}
	if got := Unquote(`"plain"`); got != `"plain"` {
		t.Errorf("a name that Quote would not have made became %q", got)
	}
}

func TestWithin(t *testing.T) {
	for folder, want := range map[string]bool{"": true, "src": true, "src/app.go": true, "sr": false, "src/app": false, "lib": false} {
		if got := Within("src/app.go", folder); got != want {
			t.Errorf("within %q: %v", folder, got)
		}
	}
}
