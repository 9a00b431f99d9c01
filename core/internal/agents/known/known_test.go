package known

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"testing"
)

func TestTestedVersionsAreThoseThatTheTestsRun(t *testing.T) {
	var manifest struct{ DevDependencies map[string]string }
	data, err := os.ReadFile("../../../../package.json")
	if err := errors.Join(err, json.Unmarshal(data, &manifest)); err != nil {
		t.Fatal(err)
	}
	var got, want []string
	for _, a := range Agents {
		got = append(got, a.Tested...)
	}
	for _, name := range []string{"opencode-ai", "@opencode/cli", "@anthropic-ai/claude-code", "@openai/codex", "@github/copilot", "@google/gemini-cli"} {
		want = append(want, manifest.DevDependencies[name])
	}
	if !slices.Equal(got, want) {
		t.Errorf("the table has %q, and package.json %q", got, want)
	}
}
