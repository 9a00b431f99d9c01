package diff

import (
	"fmt"
	"strconv"
	"strings"
)

const contextLines = 3

// Hunk is a run of changes with their context.
type Hunk struct {
	// Header is the "@@ -1,2 +1,3 @@" line.
	Header string
	Rows   []Row
}

// Row is one line of a hunk.
type Row struct {
	// Sign is '+', '-' or ' '.
	Sign byte
	// Old and New count from 0. An added line has no Old, and a removed one no New: they are -1.
	Old, New int
}

// Change puts the new lines [New,NewEnd) in the place of the old lines [Old,OldEnd).
type Change struct{ Old, OldEnd, New, NewEnd int }

// Changes compares old with new. Any difference within a line counts; line ends, being no part of a line, do not.
func Changes(old, new *Text) (changes []Change) {
	for _, g := range exactGaps(old, new) {
		changes = append(changes, Change{g.a0, g.a1, g.b0, g.b1})
	}
	return changes
}

func exactGaps(old, new *Text) []gap {
	al := newAligner(old, new)
	for j, i := range commonSubsequence(exactHashes(old), exactHashes(new), old.weighty) {
		if i != none {
			al.keep(int(i), j)
		}
	}
	al.slide()
	return al.gaps()
}

// Hunks is Changes with three lines of context.
func Hunks(old, new *Text) []Hunk {
	var hunks []Hunk
	for changes := exactGaps(old, new); len(changes) > 0; {
		n := 1
		for n < len(changes) && changes[n].a0-changes[n-1].a1 <= 2*contextLines {
			n++
		}
		hunks, changes = append(hunks, hunkOf(old, changes[:n])), changes[n:]
	}
	return hunks
}

// Unified writes Hunks as a unified diff without file headers, and counts the lines added and removed.
func Unified(old, new *Text) (hunks string, added, removed int) {
	var out strings.Builder
	for _, hunk := range Hunks(old, new) {
		out.WriteString(hunk.Header + "\n")
		for _, row := range hunk.Rows {
			out.WriteByte(row.Sign)
			if row.Sign == '+' {
				added++
				out.Write(new.Line(row.New))
			} else {
				out.Write(old.Line(row.Old))
			}
			if row.Sign == '-' {
				removed++
			}
			out.WriteByte('\n')
		}
	}
	return out.String(), added, removed
}

func exactHashes(t *Text) []uint64 {
	hashes := make([]uint64, t.Len())
	for i := range hashes {
		hashes[i] = mix(t.hashes[i], uint64(t.shapes[i].margins))
	}
	return hashes
}

func hunkOf(old *Text, changes []gap) Hunk {
	first, last := changes[0], changes[len(changes)-1]
	above, below := min(contextLines, first.a0), min(contextLines, old.Len()-last.a1)
	i, j := first.a0-above, first.b0-above
	hunk := Hunk{Header: fmt.Sprintf("@@ -%s +%s @@", hunkRange(i, last.a1+below), hunkRange(j, last.b1+below))}
	context := func(to int) {
		for ; i < to; i, j = i+1, j+1 {
			hunk.Rows = append(hunk.Rows, Row{' ', i, j})
		}
	}
	for _, g := range changes {
		context(g.a0)
		for ; i < g.a1; i++ {
			hunk.Rows = append(hunk.Rows, Row{'-', i, -1})
		}
		for ; j < g.b1; j++ {
			hunk.Rows = append(hunk.Rows, Row{'+', -1, j})
		}
	}
	context(i + below)
	return hunk
}

// hunkRange spells the lines [from,to) as diff does: an empty range is named by
// the line before it.
func hunkRange(from, to int) string {
	switch to - from {
	case 0:
		return strconv.Itoa(from) + ",0"
	case 1:
		return strconv.Itoa(to)
	}
	return strconv.Itoa(from+1) + "," + strconv.Itoa(to-from)
}
