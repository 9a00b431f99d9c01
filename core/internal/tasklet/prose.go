package tasklet

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// reach is how many bytes are read at each end of a long text. What lies between is usually pasted.
const reach = 3000

// sentences finds the prose of a Markdown text, leaving out code, stack traces, tables, quotations and headings.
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
		patch := strings.HasPrefix(line, "+  ") || strings.HasPrefix(line, "+\t") || strings.HasPrefix(line, "-\t")
		if fence || fenced || indented || patch || line == "" || isFrame(line) || strings.ContainsRune("#|><{}", rune(line[0])) || strings.ContainsRune("{};", rune(line[len(line)-1])) {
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

// isFrame knows the lines of a pasted stack trace, in JavaScript, Java and Python.
func isFrame(line string) bool {
	if strings.HasPrefix(line, "at ") {
		place := strings.TrimSuffix(line, ")")
		unnumbered := strings.TrimRight(place, "0123456789")
		return unnumbered != place && strings.HasSuffix(unnumbered, ":") && strings.ContainsAny(place, "./")
	}
	return strings.HasPrefix(line, `File "`) || strings.HasPrefix(line, "Traceback (")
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
	paragraph = unbold(unlink(squeeze(paragraph)))
	start, code := 0, false
	cut := func(end int) {
		if text := strings.TrimSpace(paragraph[start:end]); strings.ContainsFunc(text, unicode.IsLetter) {
			found = append(found, text)
		}
		start = end
	}
	for i, r := range paragraph {
		switch r {
		case '`':
			code = !code
		case '。', '？', '！':
			cut(i + utf8.RuneLen(r))
		case '.', '?', '!':
			if !code && strings.HasPrefix(paragraph[i+1:], " ") && !abbreviated(paragraph[:i]) {
				cut(i + 1)
			}
		}
	}
	cut(len(paragraph))
	return found
}

// unlink leaves the text of Markdown's links.
func unlink(text string) string {
	var kept strings.Builder
	for {
		before, after, _ := strings.Cut(text, "](")
		open, end := strings.LastIndexByte(before, '['), strings.IndexByte(after, ')')
		// A bracket that follows a name is an index.
		if open < 0 || end < 0 || open > 0 && !strings.ContainsRune(" (*", rune(before[open-1])) {
			return kept.String() + text
		}
		kept.WriteString(before[:open] + before[open+1:])
		text = after[end+1:]
	}
}

// unbold takes out pairs of "**", unless they are in code or may be a glob's.
func unbold(paragraph string) string {
	if !strings.Contains(paragraph, "**") || strings.Contains(paragraph, "**/") {
		return paragraph
	}
	pieces := strings.Split(paragraph, "`")
	marks := 0
	for i := 0; i < len(pieces); i += 2 {
		marks += strings.Count(pieces[i], "**")
		pieces[i] = strings.ReplaceAll(pieces[i], "**", "")
	}
	if marks%2 == 1 {
		return paragraph
	}
	return strings.Join(pieces, "`")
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
	ascii := true
	for i := 0; ascii && i < len(text); i++ {
		ascii = text[i] > ' ' && text[i] <= '~' || text[i] == ' ' && i > 0 && text[i-1] != ' '
	}
	if ascii {
		return strings.TrimSuffix(text, " ")
	}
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
