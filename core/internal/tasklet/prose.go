package tasklet

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// reach is how many bytes are read at each end of a long text. What lies between is usually pasted.
const reach = 3000

// sentences finds the prose of a Markdown text, leaving out code, tables, quotations and headings.
func sentences(text string) []string {
	if len(text) <= 2*reach {
		return prose(text, false)
	}
	head, tail := text[:reach], text[len(text)-reach:]
	if end := strings.LastIndexByte(head, '\n'); end > 0 {
		head = head[:end]
	}
	_, tail, _ = strings.Cut(tail, "\n")
	// Fences are closed by the end, so an odd number of them means that the tail starts inside one.
	return append(prose(head, false), prose(tail, strings.Count(tail, "```")%2 == 1)...)
}

func prose(text string, fenced bool) []string {
	var found []string
	paragraph := ""
	for raw := range strings.Lines(text) {
		line := strings.TrimSpace(raw)
		fence := strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
		fenced = fenced != fence
		item, listed := cutMarker(line)
		indented := paragraph == "" && !listed && (strings.HasPrefix(raw, "    ") || raw[0] == '\t')
		if fence || fenced || indented || line == "" || strings.ContainsRune("#|><{}", rune(line[0])) || strings.ContainsRune("{};", rune(line[len(line)-1])) {
			found, paragraph = split(found, paragraph), ""
			continue
		}
		// A line in lower case carries on the one before: the text was wrapped.
		if first, _ := utf8.DecodeRuneInString(line); paragraph != "" && unicode.IsLower(first) {
			paragraph += " " + line
		} else {
			found, paragraph = split(found, paragraph), item
		}
	}
	return split(found, paragraph)
}

// cutMarker takes the bullet or number from an item of a list.
func cutMarker(line string) (item string, listed bool) {
	marker, item, _ := strings.Cut(line, " ")
	switch unnumbered := strings.TrimLeft(marker, "0123456789"); {
	case marker == "-", marker == "*", marker == "+", marker == "•", unnumbered != marker && (unnumbered == "." || unnumbered == ")"):
		return item, true
	}
	return line, false
}

// split appends a paragraph's sentences. A stop inside `code`, or in "e.g.", ends none.
func split(found []string, paragraph string) []string {
	paragraph = squeeze(paragraph)
	var sentence strings.Builder
	flush := func() {
		if text := strings.TrimSpace(sentence.String()); strings.ContainsFunc(text, unicode.IsLetter) {
			found = append(found, text)
		}
		sentence.Reset()
	}
	code, bold := false, false
	for i, r := range paragraph {
		rest := paragraph[i+utf8.RuneLen(r):]
		if r == '*' && !code && (bold || strings.HasPrefix(rest, "*") && strings.Count(paragraph, "**")%2 == 0 && !strings.Contains(paragraph, "**/")) {
			bold = !bold
			continue
		}
		sentence.WriteRune(r)
		switch r {
		case '`':
			code = !code
		case '。', '？', '！':
			flush()
		case '.', '?', '!':
			if !code && strings.HasPrefix(rest, " ") && !abbreviated(paragraph[:i]) {
				flush()
			}
		}
	}
	flush()
	return found
}

func abbreviated(before string) bool {
	switch strings.ToLower(before[strings.LastIndexAny(before, " (")+1:]) {
	case "e.g", "i.e", "etc", "vs", "cf":
		return true
	}
	return false
}

// squeeze makes each run of white space and control characters one space.
func squeeze(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, ""), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), " ")
}

func oneLine(text string, limit int) string {
	return clip(squeeze(text[:min(len(text), reach)]), limit)
}

// clip cuts a line of more than limit characters at a word, and shows that it did.
func clip(line string, limit int) string {
	if utf8.RuneCountInString(line) <= limit {
		return line
	}
	head := string([]rune(line)[:limit-1])
	if i := strings.LastIndexByte(head, ' '); i > len(head)/2 {
		head = head[:i]
	}
	return strings.TrimRight(head, " ,;:") + "…"
}

// cues are words and phrases, listed under their first words so that a sentence is read once.
type cues map[string][]string

func newCues(phrases ...string) cues {
	c := cues{}
	for _, phrase := range phrases {
		first, _, _ := strings.Cut(phrase, " ")
		c[first] = append(c[first], phrase)
	}
	return c
}

func (c cues) in(sentence string) bool {
	rest := strings.ToLower(strings.ReplaceAll(sentence, "’", "'"))
	for rest != "" {
		end := max(1, wordEnd(rest))
		for _, phrase := range c[rest[:end]] {
			if after, ok := strings.CutPrefix(rest, phrase); ok && wordEnd(after) == 0 {
				return true
			}
		}
		rest = strings.TrimPrefix(rest[end:], " ")
	}
	return false
}

func wordEnd(text string) int {
	for i := range len(text) {
		if b := text[i]; (b < 'a' || b > 'z') && b != '\'' && b != '_' && b < utf8.RuneSelf {
			return i
		}
	}
	return len(text)
}
