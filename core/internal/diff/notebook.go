package diff

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"
)

// part is what a token of a Jupyter notebook belongs to. A line that has several is taken for the last of them.
type part uint8

const (
	partFrame  part = iota + 1 // what every cell has: its brackets, its type, and members that are empty
	partOther                  // a cell's id, and all that is outside the cells
	partResult                 // what running or viewing a cell leaves: outputs, its count, its metadata
	partSource
)

// The depth of brackets in the notebook's object, in its list of cells, and in a cell.
const inNotebook, inCells, inCell = 1, 2, 3

// cellEnd follows each cell's source. It is weightless, so it goes with the block that it was inserted in.
const cellEnd = "]}"

// isNotebook goes by content, so that a blob has the same lines under any name.
func isNotebook(content []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(content, " \t\r\n"), []byte("{")) &&
		bytes.Contains(content, []byte(`"cells"`)) && bytes.Contains(content, []byte(`"cell_type"`))
}

// notebookReader unfolds a notebook in linear time. It validates nothing, where a JSON
// decoder would give up: owners must outlast a conflict, or a comma that an agent forgot.
type notebookReader struct {
	unfolder
	parts []part // per stored line
	// others is the text of each stored line's partOther, and frames the lines of the frame of the cell at hand.
	others [][]byte
	frames []int

	depth  int
	listed bool   // within the list of cells
	member string // the key at hand in the notebook's object, or in a cell
	cells  int
}

// unfoldNotebook returns nil if the text has no cell.
func unfoldNotebook(stored *Text) *Text {
	r := notebookReader{unfolder: newUnfolder(stored), parts: make([]part, stored.Len()), others: make([][]byte, stored.Len())}
	for row := range stored.Len() {
		if !stored.ConflictMarker(row) {
			r.read(row)
		}
	}
	if r.endSource(); r.cells == 0 {
		return nil
	}
	for row, p := range r.parts {
		if p == partOther {
			r.add(r.others[row], row, row)
		} else if len(r.others[row]) > 0 {
			r.add(r.others[row], row, row-1) // Its stored line shows something else.
		}
	}
	return r.text()
}

func (r *notebookReader) read(row int) {
	line := r.stored.Line(row)
	for from, to := 0, 0; from < len(line); from = to {
		at := skipJSONSpace(line, from)
		if at == len(line) {
			return
		}
		to = jsonTokenEnd(line, at)
		p := r.take(line[at:to], line[skipJSONSpace(line, to):], row)
		if p == partOther {
			r.others[row] = append(r.others[row], line[from:to]...)
		}
		if n := len(r.frames); p == partFrame && (n == 0 || r.frames[n-1] != row) {
			r.frames = append(r.frames, row)
		}
		r.parts[row] = max(r.parts[row], p)
		if r.depth <= inCells && len(r.frames) > 0 {
			r.endCell(row)
		}
	}
}

// take follows the structure through one token, given the rest of its line.
func (r *notebookReader) take(token, rest []byte, row int) part {
	isKey, depth := token[0] == '"' && bytes.HasPrefix(rest, []byte(":")), r.depth
	switch token[0] {
	case '{', '[':
		r.depth++
		depth++
		if depth == inCells {
			r.listed = r.member == `"cells"` && token[0] == '['
		}
	case '}', ']':
		if r.listed && depth == inCell && token[0] == ']' {
			depth = inCells // The last cell's brace is missing.
		}
		r.depth = max(0, depth-1)
	}
	if isKey && r.listed && r.member != `"outputs"` && string(token) == `"cell_type"` {
		depth, r.depth = inCell, inCell // A bracket may have been missing.
	}
	r.listed = r.listed && depth >= inCells
	if isKey && (depth == inNotebook || r.listed && depth == inCell) {
		r.endSource()
		r.member = string(token)
	}
	switch {
	case !r.listed || r.depth == inNotebook || depth == inCells && token[0] == '[':
		return partOther
	case token[0] == ',' || token[0] == ':' && r.member != `"id"`:
		return 0
	case depth == inCell && (token[0] == '{' || token[0] == '}'):
		return partFrame
	case r.member == `"id"`:
		return partOther
	case r.member == `"source"` && token[0] == '"' && !isKey:
		if r.source(token, row) {
			return partSource
		}
		return partFrame
	case r.member == `"source"` || r.member == `"cell_type"`:
		return partFrame
	case isKey && depth == inCell && isEmpty(rest[skipJSONSpace(rest, 1):]):
		r.member = `"cell_type"` // The value is frame too.
		return partFrame
	}
	return partResult
}

func isEmpty(value []byte) bool {
	return bytes.HasPrefix(value, []byte("[]")) || bytes.HasPrefix(value, []byte("{}")) || bytes.HasPrefix(value, []byte("null"))
}

func (r *notebookReader) endCell(row int) {
	r.endSource()
	end := r.add([]byte(cellEnd), row, row-1)
	for _, row := range r.frames {
		if r.parts[row] == partFrame {
			r.rows[row] = span{end, end + 1}
		}
	}
	r.frames, r.member, r.cells = r.frames[:0], "", r.cells+1
}

func skipJSONSpace(line []byte, at int) int {
	for at < len(line) && isSpace(line[at]) {
		at++
	}
	return at
}

// jsonTokenEnd ends a string with its line, if nothing closes it sooner.
func jsonTokenEnd(line []byte, at int) int {
	if line[at] != '"' {
		return max(at+1, wordEnd(line, at))
	}
	for at++; at < len(line); at++ {
		switch line[at] {
		case '"':
			return at + 1
		case '\\':
			at++
		}
	}
	return len(line)
}

// unquote reads a JSON string. One that is malformed is taken as it stands.
func unquote(token []byte) []byte {
	inner := bytes.TrimSuffix(token[1:], []byte(`"`))
	if plain := bytes.TrimSuffix(inner, []byte(`\n`)); bytes.IndexByte(plain, '\\') < 0 {
		if len(plain) == len(inner) {
			return inner
		}
		return append(plain[:len(plain):len(plain)], '\n')
	}
	var text string
	if !utf8.Valid(token) || json.Unmarshal(token, &text) != nil {
		return inner
	}
	return []byte(text)
}

// asListed writes a line of source as Jupyter does in the middle of a list, so that it has the mark of that stored line.
func asListed(source []byte) []byte {
	const hex = "0123456789abcdef"
	line := append(make([]byte, 0, len(source)+9), `    "`...)
	for _, c := range source {
		switch {
		case c == '"' || c == '\\':
			line = append(line, '\\', c)
		case c == '\t':
			line = append(line, `\t`...)
		case c < ' ':
			line = append(line, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			line = append(line, c)
		}
	}
	return append(line, `\n",`...)
}

// listedSource is the source in a line that is one string of a list. Any other line stays as it is.
func listedSource(line []byte) []byte {
	token := bytes.TrimSuffix(bytes.TrimSpace(line), []byte(","))
	if len(token) < 2 || token[0] != '"' || jsonTokenEnd(token, 0) != len(token) {
		return line
	}
	if plain, ok := bytes.CutSuffix(token[1:], []byte(`\n"`)); ok && bytes.IndexByte(plain, '\\') < 0 {
		return plain
	}
	return bytes.TrimSuffix(unquote(token), []byte("\n"))
}
