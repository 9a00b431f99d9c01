package tools

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
)

func FuzzParseSummary(f *testing.F) {
	f.Add("<think>{</think>```json\n{\"intent\": \"Cache\", \"decisions\": [\"Redis\"]}\n```")
	f.Fuzz(func(t *testing.T, reply string) {
		if summary, ok := ParseSummary(reply); ok == (strings.TrimSpace(summary.Intent) == "") {
			t.Errorf("got %+v, %v", summary, ok)
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"path": "a", "lines": "[1, \"2\", 1e99]"}`))
	schema := api.Schema{Type: "object", Required: []string{"path"}, Properties: map[string]api.Schema{
		"path": {Type: "string"}, "lines": {Type: "array", Items: &api.Schema{Type: "integer"}},
	}}
	f.Fuzz(func(t *testing.T, data []byte) {
		var arguments map[string]any
		var got struct {
			Path  string
			Lines []int
		}
		if json.Unmarshal(data, &arguments) != nil || Decode(schema, arguments, &got) != nil {
			return
		}
		for _, line := range got.Lines {
			if line < 0 {
				t.Errorf("accepted the line %d", line)
			}
		}
		if got.Path == "" {
			t.Error("accepted a call without its path")
		}
	})
}
