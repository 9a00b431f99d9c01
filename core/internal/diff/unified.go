package diff

import (
	"fmt"
	"strconv"
	"strings"
)

const contextLines = 3

// Unified returns the hunks of a unified diff from old to new, with three lines
// of context and no file headers, and counts the lines added and removed. Any
// difference within a line counts; line ends, being no part of a line, do not.
func Unified(old, new *Text) (hunks string, added, removed int) {
	al := newAligner(old, new)
	for j, i := range commonSubsequence(exactHashes(old), exactHashes(new), old.weighty) {
		if i != none {
			al.keep(int(i), j)
		}
	}
	al.slide()

	var out strings.Builder
	for changes := al.gaps(); len(changes) > 0; {
		n := 1
		for n < len(changes) && changes[n].a0-changes[n-1].a1 <= 2*contextLines {
			n++
		}
		writeHunk(&out, old, new, changes[:n])
		for _, g := range changes[:n] {
			added, removed = added+g.b1-g.b0, removed+g.a1-g.a0
		}
		changes = changes[n:]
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

func writeHunk(out *strings.Builder, old, new *Text, changes []gap) {
	write := func(sign byte, t *Text, from, to int) {
		for i := from; i < to; i++ {
			out.WriteByte(sign)
			out.Write(t.Line(i))
			out.WriteByte('\n')
		}
	}
	first, last := changes[0], changes[len(changes)-1]
	above, below := min(contextLines, first.a0), min(contextLines, old.Len()-last.a1)
	fmt.Fprintf(out, "@@ -%s +%s @@\n", hunkRange(first.a0-above, last.a1+below), hunkRange(first.b0-above, last.b1+below))
	at := first.a0 - above
	for _, g := range changes {
		write(' ', old, at, g.a0)
		write('-', old, g.a0, g.a1)
		write('+', new, g.b0, g.b1)
		at = g.a1
	}
	write(' ', old, at, at+below)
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
