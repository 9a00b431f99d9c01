package diff

import "bytes"

// Jujutsu writes one side of a conflict as a diff, from a line that starts with "%%%%%%% " up to the next marker.

func (t *Text) opensJujutsuSide(i int) bool { return bytes.HasPrefix(t.Line(i), []byte("%%%%%%%")) }

// HasJujutsuConflict reports whether the text has such a side.
func (t *Text) HasJujutsuConflict() bool {
	open := false
	for i := range t.Len() {
		if open && t.opensJujutsuSide(i) {
			return true
		}
		open = open || bytes.HasPrefix(t.Line(i), []byte("<<<<<<<"))
	}
	return false
}

// JujutsuSides is the text with each such side as its author wrote it.
func (t *Text) JujutsuSides() (sides []byte) {
	inDiff := false
	for i := range t.Len() {
		line := t.Line(i)
		switch {
		case t.opensJujutsuSide(i):
			inDiff = true
		case bytes.HasPrefix(line, []byte("+++++++")) || t.ConflictMarker(i):
			inDiff = false
		case inDiff && len(line) > 0:
			line = line[1:]
		}
		sides = append(append(sides, line...), '\n')
	}
	return sides
}
