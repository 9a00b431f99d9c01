package contextpack

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/tracelet/tracelet/core/internal/markdown"
	"github.com/tracelet/tracelet/core/internal/term"
)

// LogBytes is how much of an error log's end a pack can use. Under a budget that is twice what
// could fit, for the sake of colour codes, and never too little to find the files that it names.
func LogBytes(maxTokens int) int {
	if maxTokens <= 0 || maxTokens > MaxRead {
		return MaxRead
	}
	return min(max(1<<20, 2*bytesPerToken*maxTokens), MaxRead)
}

// addLog adds the error log, and notes the words that it and the goal mention.
func (b *Builder) addLog() {
	log := b.ErrorLog
	if b.ErrorLogCut { // The cut may have split a character.
		log = afterLine(log, 0)
	}
	p := &part{section: sectionLog, name: "error log", garbled: !utf8.ValidString(log)}
	if strings.Contains(log, "\x1b[") {
		log = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`).ReplaceAllString(log, "")
	}
	for word := range strings.FieldsFuncSeq(b.Goal+" "+log, func(r rune) bool { return r <= ' ' || strings.ContainsRune("/\\:;,'\"`()<>[]", r) }) {
		b.mentioned[strings.TrimRight(word, ".?!")] = true
	}
	if strings.TrimSpace(log) == "" {
		return
	}
	const tailBytes, longestSecret = 2000, 16 << 10
	log = strings.Trim(b.Filter.Text(log), "\r\n")
	if b.ErrorLogCut { // Or a secret, whose rest would not be recognised.
		log = "[…]\n" + afterLine(log, min(longestSecret, len(log)/2))
		b.warn("only the end of the error log was read, since it is longer than " + term.Bytes(int64(LogBytes(b.MaxTokens))))
	}
	if len(log) > 2*tailBytes {
		p.forms = []form{{markdown.Block("[…]" + strings.ToValidUTF8(log[len(log)-tailBytes:], "")), -1, "cut to its end"}}
	}
	p.forms = append(p.forms, form{text: markdown.Block(log), weight: rankMentioned.weight()})
	b.add(p)
}

// afterLine is what follows an offset, from the next line on if one starts soon.
func afterLine(text string, offset int) string {
	const longestLine = 4 << 10
	text = text[offset:]
	if end := strings.IndexByte(text[:min(len(text), longestLine)], '\n'); end >= 0 {
		return text[end+1:]
	}
	return strings.TrimLeftFunc(text, func(r rune) bool { return r == utf8.RuneError })
}
