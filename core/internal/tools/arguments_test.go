package tools

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
)

func TestDecode(t *testing.T) {
	schema := api.Schema{Type: "object", Required: []string{"path"}, Properties: map[string]api.Schema{
		"path": {Type: "string"}, "line": {Type: "integer"},
		"tags": {Type: "array", Items: &api.Schema{Type: "string", Enum: []string{"a", "b"}}},
	}}
	for given, want := range map[string]string{
		`{"path":"7","line":null}`:                 "{7 0 []} <nil>",
		`{"path":"p","line":"3","tags":"[\"a\"]"}`: "{p 3 [a]} <nil>",
		`{"file":"p","line":1.5}`:                  `{ 0 []} "file" is not one of line, path, tags; line must be a whole number, not negative; path is missing`,
		`{"path":7,"tags":["c",null]}`:             "{ 0 []} path must be a string; tags[0] must be one of a, b; tags[1] must be a string",
	} {
		var arguments map[string]any
		if err := json.Unmarshal([]byte(given), &arguments); err != nil {
			t.Fatal(err)
		}
		var into struct {
			Path string
			Line int
			Tags []string
		}
		err := Decode(schema, arguments, &into)
		if got := fmt.Sprint(into, err); got != want {
			t.Errorf("%s gave %s", given, got)
		}
	}
}
