package effect

import (
	"bytes"
	"slices"
)

// undo takes the hunks that were found out of after and of now.
func (c *carried) undo() (after, now []byte) {
	var afterLines, nowLines [][]byte
	dropped, restored, done := map[int]bool{}, map[int][][]byte{}, 0
	for _, h := range c.hunks {
		if h.found {
			afterLines, done = append(append(afterLines, c.after.lines[done:h.New]...), c.before.lines[h.Old:h.OldEnd]...), h.NewEnd
		}
		if h.found && !h.undone {
			restored[h.at] = append(restored[h.at], c.restore(h)...)
			for _, i := range h.drop {
				dropped[i] = true
			}
		}
	}
	for i, line := range c.now.lines {
		if nowLines = append(nowLines, restored[i]...); !dropped[i] {
			nowLines = append(nowLines, line)
		}
	}
	return c.after.joined(append(afterLines, c.after.lines[done:]...)), c.now.joined(append(nowLines, restored[c.now.Len()]...))
}

// restore gives the lines that a hunk replaced, indented as the code around them has been since.
func (c *carried) restore(h hunk) (lines [][]byte) {
	indents := c.indentsNear(h)
	for k := h.Old; k < h.OldEnd; k++ {
		line, indent := c.before.lines[k], c.before.indent(k)
		for n := len(indent); n >= 0 && !c.before.blank(k); n-- {
			if changed, ok := indents[string(indent[:n])]; ok {
				line = slices.Concat(changed, line[n:])
				break
			}
		}
		if h.comma && k == c.before.next(h.OldEnd-1, -1) && c.before.endsInComma(k) == c.after.endsInComma(c.after.next(h.NewEnd-1, -1)) {
			code := bytes.TrimRight(line, " \t\r\n")
			toggled, had := bytes.CutSuffix(code, []byte(","))
			if !had {
				toggled = slices.Concat(code, []byte(","))
			}
			line = slices.Concat(toggled, line[len(code):])
		}
		lines = append(lines, line)
	}
	return lines
}

// indentsNear maps each indentation of after to what has become of it, by the nearest line that had it.
func (c *carried) indentsNear(h hunk) map[string][]byte {
	const reach = 50
	indents := map[string][]byte{}
	learn := func(j int) {
		if j < 0 || j >= c.after.Len() || c.after.blank(j) || len(c.images[j]) == 0 || int(c.Links[c.images[j][0]].From) != j {
			return
		}
		if old := string(c.after.indent(j)); indents[old] == nil {
			indents[old] = append([]byte{}, c.now.indent(c.images[j][0])...)
		}
	}
	for j := h.New; j < h.NewEnd; j++ {
		learn(j)
	}
	for distance := range reach {
		learn(h.New - 1 - distance)
		learn(h.NewEnd + distance)
	}
	return indents
}

// joined puts lines together in the version's style. One that was the last of its file may have no end of its own.
func (v version) joined(lines [][]byte) (data []byte) {
	end := "\n"
	if len(v.lines) > 0 && usesCRLF(v.lines[0]) {
		end = "\r\n"
	}
	if v.bom {
		data = []byte(byteOrderMark)
	}
	for i, line := range lines {
		if data = append(data, line...); i < len(lines)-1 && !bytes.HasSuffix(line, []byte("\n")) {
			data = append(data, end...)
		}
	}
	return data
}
