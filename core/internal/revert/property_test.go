package revert_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

// For a long run: go test ./core/internal/revert -run Property -rapid.checks=1000 -rapid.seed=0
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"checks": "30", "seed": "1", "nofailfile": "true"} {
		if err := flag.Set("rapid."+name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// history is a file whose every line is unlike any other, so that each has one author.
type history struct {
	*rapid.T
	p     *coretest.Project
	path  string
	lines []string
	made  int
}

func (h *history) fresh() (lines []string) {
	for range rapid.IntRange(0, 3).Draw(h.T, "new lines") {
		h.made++
		indent := rapid.SampledFrom([]string{"", "", "", "    "}).Draw(h.T, "indent")
		lines = append(lines, fmt.Sprintf("%sname_%x = call_%x('%x', %d)\n", indent, h.made*7919, h.made*104729, h.made*1299709, h.made))
	}
	return lines
}

func (h *history) edit() {
	for range rapid.IntRange(1, 2).Draw(h.T, "hunks") {
		from := rapid.IntRange(0, len(h.lines)).Draw(h.T, "at")
		to := min(len(h.lines), from+rapid.IntRange(0, 2).Draw(h.T, "removed"))
		h.lines = slices.Replace(h.lines, from, to, h.fresh()...)
	}
	h.save()
}

func (h *history) save() { h.p.Write(h.path, strings.Join(h.lines, "")) }

// later is what happens to a tasklet's work afterwards.
func (h *history) later() {
	switch rapid.SampledFrom([]string{"agent", "person", "commit", "rename", "format"}).Draw(h.T, "step") {
	case "agent":
		h.p.Do("Go on", h.edit)
	case "person":
		h.edit()
	case "commit":
		h.p.Commit("Go on")
	case "rename":
		h.p.Move(h.path, "x"+h.path)
		h.path = "x" + h.path
	case "format":
		for i, line := range h.lines {
			h.lines[i] = strings.NewReplacer("'", `"`, "    ", "\t").Replace(line)
		}
		h.save()
	}
}

func name(line string) string { return strings.Fields(line)[0] }

func among(lines []string) func(string) bool {
	return func(line string) bool {
		return slices.ContainsFunc(lines, func(other string) bool { return name(other) == name(line) })
	}
}

func without(lines []string, unwanted func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(lines), unwanted)
}

func TestPropertyARevertChangesNoLineThatItsTaskletDidNotTouch(outer *testing.T) {
	clean, tried := 0, 0
	rapid.Check(outer, func(t *rapid.T) {
		tried++
		h := &history{T: t, p: coretest.New(outer), path: "code.py"}
		for len(h.lines) < 24 {
			h.lines = append(h.lines, h.fresh()...)
		}
		h.save()
		h.p.Commit("By hand")
		before := slices.Clone(h.lines)
		id := h.p.Do("The one to revert", h.edit)
		if slices.Equal(before, h.lines) {
			t.Skip("it changed nothing")
		}
		added, removed := without(h.lines, among(before)), without(before, among(h.lines))
		for range rapid.IntRange(0, 4).Draw(t, "steps") {
			h.later()
		}

		result := revert(h.p, api.RevertParams{ID: id})
		got := slices.Collect(strings.Lines(h.p.Read(h.path)))
		if len(result.Conflicts) == 0 {
			clean++
			if kept, want := without(got, among(removed)), without(h.lines, among(added)); !slices.Equal(kept, want) {
				t.Fatalf("others' lines are\n%s\nand were\n%s", kept, want)
			}
			if back := len(got) - len(without(got, among(removed))); back != len(removed) {
				t.Fatalf("%d of %d removed lines are back:\n%s", back, len(removed), got)
			}
			if again := revert(h.p, api.RevertParams{ID: id}); again.Written {
				t.Fatalf("a second revert changed more: %+v", again.Files)
			}
			if result.Written {
				revert(h.p, api.RevertParams{ID: id, Undo: true})
			}
		}
		if got, want := h.p.Read(h.path), strings.Join(h.lines, ""); got != want {
			t.Fatalf("after a conflict or an undo the file is\n%s\nand was\n%s", got, want)
		}
	})
	if 2*clean < tried {
		outer.Errorf("only %d reverts had no conflict", clean)
	}
}
