// Package released holds this tree to what earlier releases offered. Adding passes; changing or removing fails.
//
// Each folder of testdata was written by one release, through scripts/fixture.ts, and is never edited:
//
//	repositories.tar.gz  a work tree with its store and stamped predicates, and a remote with the shared ref
//	answers.json         the JSON and exit status of commands that ran there
//	offers.txt           commands, flags, methods, tools, exported Go names and the extension's contributions
//	installed.json       what install wrote and doctor said, for installed.test.ts
//
// format-1 is a store from before the first release, and has only the first two.
package released

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/wasm/internal/moduletest"
)

var freeze = flag.String("freeze", "", "the folder of a built release, from which to write the files that a fixture lacks")

func TestReleases(t *testing.T) {
	for _, entry := range must(os.ReadDir("testdata")) {
		t.Run(entry.Name(), func(t *testing.T) {
			fixture := must(filepath.Abs(filepath.Join("testdata", entry.Name())))
			if *freeze != "" {
				create(t, fixture+"/answers.json", encode(freezeAnswers(t, fixture)))
				create(t, fixture+"/offers.txt", strings.Join(offers(t, *freeze, newClone(t, fixture, *freeze)), "\n")+"\n")
				create(t, fixture+"/installed.json", encode(freezeInstalled(t, fixture)))
			}
			checkAnswers(t, fixture)
			if entry.Name() == "format-1" {
				return
			}
			t.Run("offers", func(t *testing.T) {
				then := strings.FieldsFunc(read(fixture+"/offers.txt"), func(r rune) bool { return r == '\n' || r == '\r' })
				for _, offer := range withdrawn(then, offers(t, moduletest.Root(t), newClone(t, fixture, ""))) {
					t.Errorf("changed or removed: %s", offer)
				}
			})
		})
	}
}

// create refuses to replace a file.
func create(t *testing.T, path, text string) {
	file := must(os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644))
	must(file.WriteString(text))
	check(t, file.Close())
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func encode(value any) string { return string(must(json.MarshalIndent(value, "", " "))) + "\n" }

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	check(t, json.Unmarshal([]byte(text), &value))
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
