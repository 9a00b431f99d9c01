package cli

import (
	"slices"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
)

func TestExplainHasWordsForEveryStep(t *testing.T) {
	got := explain([]api.Step{
		{Kind: api.StepRecorded},
		{Kind: api.StepRewrite, Commit: "0123456789abcdef"},
		{Kind: api.StepMove},
		{Kind: api.StepMove, Path: "a\x1b.py"},
		{Kind: api.StepRename, Path: "b.py"},
		{Kind: api.StepCopy, Path: "c.py"},
		{Kind: api.StepReformat},
		{Kind: api.StepEdit},
	})
	want := []string{
		"1. Recorded as the agent wrote it.",
		"2. Recognised by its content after a rebase, squash, cherry-pick, stash, revert or patch (commit 01234567).",
		"3. Moved within the file.",
		`4. Moved from a\x1b.py.`,
		"5. Its file was renamed from b.py.",
		"6. Its file was copied from c.py.",
		"7. Reformatted, with no change but to its layout.",
		"8. Edited by a person.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
