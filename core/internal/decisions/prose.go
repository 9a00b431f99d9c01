package decisions

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/tracelet/tracelet/core/internal/lang"
)

// conclusion is what follows the last line with which a model announced its next tool call.
func conclusion(reply string) string {
	start, end := 0, 0
	for line := range strings.Lines(reply) {
		end += len(line)
		line = strings.TrimSpace(line)
		announces := mentions(line, "let me", "i'll", "let's", "i need to") || hasPrefix(line, "Now ", "Next") && strings.HasSuffix(line, ":")
		if announces && !mentions(line, "let me know", "if you", "summarize", "summary") && strings.TrimSpace(reply[end:]) != "" {
			start = end
		}
	}
	return reply[start:]
}

// statements lists the sentences of Markdown, without its code, tables and headings.
func statements(text string) (points []point) {
	var heading, lead string
	fenced := false
	for raw := range strings.Lines(text) {
		whole := plain(raw)
		if strings.HasPrefix(whole, "```") {
			fenced = !fenced
			continue
		}
		line, item := whole, strings.TrimLeft(whole, "0123456789")
		listed := hasPrefix(line, "- ", "* ") || item != line && hasPrefix(item, ". ", ") ")
		switch {
		case fenced || line == "" || hasPrefix(line, "|", ">"):
			continue
		case line[0] == '#':
			heading, lead = line, ""
			continue
		case listed:
			line = item[2:]
		}
		// A list belongs to the line that leads into it, and an indented one to the item above.
		if names := len(filesIn(line)) > 0; names && (!listed || item != whole) || !listed && raw[0] != ' ' {
			lead = line
		}
		under := heading
		if len(filesIn(lead)) > 0 {
			under = lead
		}
		// An account of the problem tells how the code was.
		if mentions(heading, problems...) || mentions(labelOf(line), problems...) {
			continue
		}
		for _, sentence := range sentencesOf(line) {
			if len(filesIn(sentence)) > 0 {
				under = sentence
			}
			points = append(points, point{text: sentence, under: under})
		}
	}
	return points
}

var problems = []string{"context", "problem", "background", "verification", "cause", "before", "issue", "symptom"}

// plain is a line of Markdown without bold marks, the targets of links, and line numbers, which the next edit makes wrong.
func plain(line string) string {
	line = oneLine(line)
	for from := 0; ; {
		middle := strings.Index(line[from:], "](")
		if middle < 0 {
			break
		}
		middle += from
		open, end := strings.LastIndexByte(line[:middle], '['), closing(line, middle+1)
		if from = middle + 1; open >= 0 && end >= 0 && strings.Count(line[:open], "`")%2 == 0 {
			line, from = line[:open]+line[open+1:middle]+line[end+1:], middle-1
		}
	}
	pieces := strings.Split(line, "`")
	for i := 0; i < len(pieces); i += 2 {
		pieces[i] = strings.ReplaceAll(pieces[i], "**", "")
	}
	line = strings.Join(pieces, "`")
	for _, file := range filesIn(line) {
		if before, rest, ok := strings.Cut(line, file+":"); ok && rest != "" && unicode.IsDigit(rune(rest[0])) {
			line = before + file + strings.TrimLeft(rest, "-–0123456789")
		}
	}
	before, rest, _ := strings.Cut(line, " (line")
	if numbers, after, closed := strings.Cut(rest, ")"); closed && numbers != "" && strings.Trim(numbers, "s ~,-–0123456789") == "" {
		return before + after
	}
	return line
}

// closing finds the parenthesis that closes the one at open, or is -1.
func closing(text string, open int) int {
	for i, depth := open, 0; i < len(text); i++ {
		switch text[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// labelOf is the few words before a colon or a dash that open an item of a report, with that mark.
func labelOf(sentence string) string {
	const mostWords = 5
	for i := range sentence {
		for _, mark := range []string{": ", " — ", " – ", " - "} {
			if head := sentence[:i]; strings.HasPrefix(sentence[i:], mark) && strings.Count(head, "`")%2 == 0 {
				if len(strings.Fields(head)) > mostWords || strings.Count(head, "(") != strings.Count(head, ")") {
					return ""
				}
				return head + mark
			}
		}
	}
	return ""
}

// unlabelled drops labels such as "Bug fix:" or a path. One that is a symbol stays, as the sentence's subject.
func unlabelled(sentence string) string {
	for {
		label := labelOf(sentence)
		if label == "" || len(codeIn(label)) > 0 && len(filesIn(label)) == 0 {
			return sentence
		}
		sentence = sentence[len(label):]
	}
}

func capital(text string) string {
	// A name keeps its case.
	if word, _, _ := strings.Cut(text, " "); word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-") == "" {
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}

// mentions looks for whole words, outside code.
func mentions(sentence string, phrases ...string) bool {
	words := strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(withoutCode(sentence), "’", "'")), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(`,.:;?!()"*#`, r)
	})
	padded := " " + strings.Join(words, " ") + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(padded, " "+phrase+" ") })
}

// withoutCode blanks what stands between backticks, byte for byte.
func withoutCode(sentence string) string {
	pieces := strings.Split(sentence, "`")
	for i := 1; i < len(pieces); i += 2 {
		pieces[i] = strings.Repeat("_", len(pieces[i]))
	}
	return strings.Join(pieces, "`")
}

// cutAt splits a sentence before the first of some phrases that is outside code.
func cutAt(sentence string, phrases ...string) (before, after string) {
	words, at := withoutCode(sentence), len(sentence)
	for _, phrase := range phrases {
		if i := strings.Index(words, phrase); i >= 0 {
			at = min(at, i)
		}
	}
	return sentence[:at], sentence[at:]
}

func sentencesOf(line string) (sentences []string) {
	start, quoted := 0, false
	for i := range len(line) {
		quoted = quoted != (line[i] == '`')
		ends := !quoted && strings.Contains(".?!", line[i:i+1]) && strings.HasPrefix(line[i+1:], " ")
		if ends && !slices.ContainsFunc([]string{"e.g", "i.e", " vs", "etc"}, func(short string) bool { return strings.HasSuffix(line[:i], short) }) {
			sentences, start = append(sentences, line[start:i+1]), i+2
		}
	}
	return append(sentences, line[start:])
}

func firstSentence(text string) string { return sentencesOf(oneLine(text))[0] }

// filesIn lists the words that look like a file's name or path.
func filesIn(text string) (files []string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" `'\"(),:;*#", r) }) {
		word = strings.TrimPrefix(strings.TrimRight(word, ".?!"), "./")
		if dot := strings.LastIndexByte(word, '.'); dot > 0 &&
			(lang.OfSuffix(word[dot+1:]).Suffixes != "" || slices.Contains([]string{"json", "yaml", "toml", "html", "sql"}, word[dot+1:])) {
			files = append(files, word)
		}
	}
	return files
}

func withoutFiles(sentence string) string {
	for _, file := range filesIn(sentence) {
		sentence = strings.ReplaceAll(sentence, file, "")
	}
	return sentence
}

// codeIn lists the identifiers that a sentence marks as code, or that can be nothing else.
func codeIn(sentence string) (names []string) {
	for i, piece := range strings.Split(withoutFiles(sentence), "`") {
		for _, name := range lang.Identifiers(piece) {
			if i%2 == 1 || lang.IsCompound(name) && (unicode.IsLower(rune(name[0])) || strings.Contains(name, "_")) {
				names = append(names, name)
			}
		}
	}
	return names
}

// termsOf is lang.Terms without the digits that end a word, so that sqlite3 is SQLite.
func termsOf(text string) map[string]int {
	terms := map[string]int{}
	for term, count := range lang.Terms(text) {
		if word := strings.TrimRight(term, "0123456789"); word != term && len(word) > 2 {
			maps.Copy(terms, lang.Terms(word))
		} else {
			terms[term] = count
		}
	}
	return terms
}

// shared counts the terms of a that b has too.
func shared(a, b map[string]int) (count int) {
	for term := range a {
		count += min(1, b[term])
	}
	return count
}
