package blame

import (
	"slices"
	"testing"

	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/fingerprint"
	"github.com/tracelet/tracelet/core/internal/store"
)

const stringCell = `{"cells": [
{"cell_type": "code",
"source": "rate = lookup(region)\ntotal = amount * rate"
}]}
`

func heads(m Map, lines int) (tasklets []string) {
	for _, owner := range m.expand(lines) {
		tasklets = append(tasklets, owner.head())
	}
	return tasklets
}

func TestAnOlderMapOfANotebookIsUnfolded(t *testing.T) {
	text := diff.Parse([]byte(stringCell)).Unfolded()
	stored := Map{{2, 3, written(&store.Window{Tasklet: "A"}, nil)}}
	unfolded := stored.unfolded(text)
	if got := heads(unfolded, 4); !slices.Equal(got, []string{"A", "A", "", ""}) {
		t.Errorf("unfolded, the owners are %q", got)
	}
	if again := unfolded.folded(text); !again.equal(stored) {
		t.Errorf("folded again, the owners are %q", heads(again, 4))
	}
}

func TestAnOlderExcerptOfANotebookIsUnfolded(t *testing.T) {
	text := diff.Parse([]byte(stringCell)).Unfolded()
	excerpt := fingerprint.Lines{}.AppendGap().Append(text.Stored(), 2).Text(storedWords(text)).UnfoldedExcerpt()
	if links := diff.Align(excerpt, text).Links; links[0] != (diff.Link{Kind: diff.Same, From: 1, To: 2}) || links[1].From != 2 {
		t.Errorf("the links are %v", links)
	}
}
