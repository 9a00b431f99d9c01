// Package layers checks that Go imports point down. biome.json does the same for TypeScript.
package layers

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// layers has one layer a line, from the top. A package imports only from the lines below its own.
// Those in core/internal go by the rest of their path. agents/* is each agent that is not named.
// Tests may import anything.
const layers = `
wasm/internal/scenario wasm/internal/faults wasm/internal/model wasm/internal/benchserver
wasm/internal/moduletest wasm/internal/build/cmd wasm/internal/conformance/probe wasm/guest
wasm/headless wasm/internal/port wasm/internal/build wasm/internal/conformance
wasm/internal/abi core/cmd/tracelet coretest
core core/cli core/host/oshost
service tsgen
summarize
tools report
contextpack review revert
browse
stats
past decisions survival export forget gc autosync vars hooks diagnosis
effect
catalog capture agents/known agents/entire
share capture/arrival agents/* problems
blame publish quota workspace agents/copilot
interop config agents markdown imports publish/internal/redact
store
repo tasklet fingerprint
objects diff story rank outline
shell progress
disk
api term gitpath lru core/host predicate
lang budget predicate/charset
`

func TestImportsPointDown(t *testing.T) {
	const root = "../../.."
	imports := map[string][]string{}
	short := func(name string) string {
		name = strings.TrimPrefix(name, "core/internal/")
		if path.Dir(name) == "agents" && !slices.Contains(strings.Fields(layers), name) {
			return "agents/*"
		}
		return name
	}
	// The files are read directly, so that those for every system count.
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		base := path.Base(name)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (base[0] == '.' || base == "node_modules" || base == "testdata"):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), root+"/"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		found := imports[short(path.Dir(name))]
		for _, spec := range file.Imports {
			if own, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "github.com/tracelet/tracelet/"); ok {
				found = append(found, short(own))
			}
		}
		imports[short(path.Dir(name))] = found
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, fault := range faults(layers, imports) {
		t.Error(fault)
	}
}

func faults(table string, imports map[string][]string) (found []string) {
	depth := map[string]int{}
	for i, line := range strings.Split(table, "\n") {
		for name := range strings.FieldsSeq(line) {
			if _, exists := imports[name]; !exists || depth[name] > 0 {
				found = append(found, name+" is in the table twice, or is no package")
			}
			depth[name] = i + 1
		}
	}
	for _, name := range slices.Sorted(maps.Keys(imports)) {
		below := slices.Compact(slices.Sorted(slices.Values(imports[name])))
		if depth[name] == 0 {
			found = append(found, fmt.Sprintf("%s is in no layer: put it above %v", name, below))
		}
		for _, other := range below {
			if depth[other] > 0 && depth[other] <= depth[name] {
				found = append(found, fmt.Sprintf("%s imports %s, which is not below it", name, other))
			}
		}
	}
	return found
}

func TestFaultsAreFound(t *testing.T) {
	for table, want := range map[string]int{"a\nb": 0, "b\na": 1, "a b": 1, "a": 1, "a\nb c": 1, "a\nb\nb": 1} {
		if found := faults(table, map[string][]string{"a": {"b"}, "b": nil}); len(found) != want {
			t.Errorf("%q: found %q", table, found)
		}
	}
}
