package headless_test

import (
	"flag"
	"testing"

	"github.com/tracelet/tracelet/wasm/internal/scenario"
)

var (
	native   = flag.Bool("native", false, "run scenarios on the core as ordinary Go code, for speed and coverage")
	reftable = flag.Bool("reftable", false, "run scenarios in repositories that use reftable")
)

// TestScenarios runs the scripts that testdata/README.md describes.
func TestScenarios(t *testing.T) {
	run := func(name, folder string, options scenario.Options) {
		options.Native, options.Reftable = options.Native || *native || testing.Short(), *reftable
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scenario.Run(t, "testdata/"+folder, options)
		})
	}
	for _, folder := range []string{"capture", "edits", "history", "agent-git", "repositories", "team"} {
		run(folder, folder, scenario.Options{})
	}
	if testing.Short() {
		return
	}
	// What git did in a shell call is harder to tell without its command line, and without a reflog.
	// The module has run these scripts above, so they need not pay for it again.
	run("no-command", "agent-git", scenario.Options{Native: true, Terse: true})
	run("no-reflog", "agent-git", scenario.Options{Native: true, Terse: true, NoReflog: true})
}
