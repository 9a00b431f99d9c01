package rank

import (
	"strings"
	"unicode/utf8"
)

// A snippet has this many characters on each side of its word.
const before, after = 30, 90

// Snippet is the line of a document where most of the words stand close together.
func (q *Query) Snippet(d Document) string {
	const places = 12
	fields := d.fields()
	text, index, best := fields[0].text, 0, 0.0
	for _, f := range fields {
		lower := strings.ToLower(f.text)
		try := func(at int) {
			near, worth := lower[max(0, at-before):min(len(lower), at+after)], 0.0
			for _, t := range q.terms {
				if count, _ := q.find(t, near); count > 0 {
					worth += 1 + min(count, 0.5)
				}
			}
			if worth = max(worth, 0.1) * min(f.weight, 1); worth > best {
				// Lowering keeps the number of characters, but not of bytes.
				text, index, best = f.text, utf8.RuneCountInString(lower[:at]), worth
			}
		}
		for _, t := range q.terms {
			if _, at := q.find(t, lower); at >= 0 {
				try(at)
			}
			tried := 0
			each(lower, t.text, func(at int) bool {
				try(at)
				tried++
				return tried < places
			})
		}
	}
	snippet := Around(text, index)
	// It starts with a whole word, where one is near.
	if space := strings.IndexByte(snippet, ' '); index > before && space >= 0 && space < before/2 {
		snippet = "…" + snippet[space+1:]
	}
	return snippet
}

// Around cuts one line out of a text, near the character at an index.
func Around(text string, index int) string {
	from, to, n := 0, len(text), 0
	for offset := range text {
		if n == index-before {
			from = offset
		} else if n == index+after {
			to = offset
			break
		}
		n++
	}
	excerpt := strings.Join(strings.Fields(text[from:to]), " ")
	if from > 0 {
		excerpt = "…" + excerpt
	}
	if to < len(text) {
		excerpt += "…"
	}
	return excerpt
}
