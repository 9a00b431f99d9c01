package blame

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/fingerprint"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Inside the engine, texts are unfolded (diff.Text.Unfolded) and maps number those lines, so one stored line of a
// notebook can have several owners. Maps are folded as they leave, and those of older releases unfolded as they come in.

// folded gives each stored line the owner of the lines that it shows, as if they had been joined.
func (k blamed) folded() blamed {
	if !k.text.IsUnfolded() {
		return k
	}
	stored := blamed{k.text.Stored(), make([]*Owner, k.text.Stored().Len())}
	for row := range stored.owners {
		if from, to := k.text.Shown(row); from < to {
			stored.owners[row] = k.source(diff.Link{From: int32(from), To: int32(to)})
		}
	}
	return stored
}

// folded makes the map of a text into that of its stored lines.
func (m Map) folded(text *diff.Text) Map {
	if len(m) == 0 || !text.IsUnfolded() {
		return m
	}
	return compress(withOwners(text, m).folded().owners)
}

// unfolded makes the map of a text's stored lines into the text's own.
func (m Map) unfolded(text *diff.Text) Map {
	if len(m) == 0 || !text.IsUnfolded() {
		return m
	}
	stored, owners := m.expand(text.Stored().Len()), make([]*Owner, text.Len())
	for i := range owners {
		owners[i] = stored[text.Home(i)]
	}
	return compress(owners)
}

// storedMarks is the marks under which older releases recorded some lines of an unfolded text.
func storedMarks(text *diff.Text, among []bool) (marks store.Marks) {
	if !text.IsUnfolded() {
		return nil
	}
	last := -1
	for i, wanted := range among {
		if row := text.Home(i); wanted && row != last && text.Weight(i) > 0 {
			marks, last = append(marks, text.Stored().Mark(row)), row
		}
	}
	return marks
}

// storedWords is the vocabulary that reads an older release's excerpt of a notebook.
func storedWords(text *diff.Text) *fingerprint.Vocabulary {
	return fingerprint.NewVocabulary(text.Stored(), slices.Repeat([]bool{true}, text.Stored().Len()))
}
