package core

import (
	"flag"
	"os"
	"reflect"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/tsgen"
)

var update = flag.Bool("update", false, "rewrite wasm/js/api.ts")

// The generator runs from a test because the table of methods is not exported.
func TestTypeScriptIsCurrent(t *testing.T) {
	const file = "../wasm/js/api.ts"
	table := map[string]any{}
	for name, m := range methods {
		table[name] = m
	}
	want, err := tsgen.Generate(table, []reflect.Type{reflect.TypeFor[api.Error]()}, "internal/api", "internal/service")
	if err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile(file, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if string(got) != want {
		t.Error("wasm/js/api.ts is stale: run `go generate ./core`")
	}
}
