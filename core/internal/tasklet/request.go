package tasklet

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// What people say before they come to the point. The blame column has room for about five words.
var (
	courtesies = []string{"hey there", "hi there", "hey", "hi", "hello", "please", "pls", "we need to",
		"i want you to", "i need you to", "i'd like you to", "i would like you to"}
	// favours put a request as a question.
	favours = []string{"can you", "could you", "would you"}
	// glances only say where to look.
	glances = []string{"take a look at", "have a look at"}
)

// request is a prompt from where it comes to the point. One that never does stays whole.
func request(prompt string) string {
	text := strings.TrimSpace(prompt)
	whole, asked := text, false
	for range 6 {
		if rest, ok := cutPhrase(text, courtesies); ok {
			text = rest
		} else if rest, ok := cutPhrase(text, favours); ok {
			text, asked = rest, true
		} else if rest, ok := cutGlance(text); ok {
			text, asked = rest, false
		} else {
			break
		}
	}
	if len(text) == len(whole) {
		return prompt
	}
	words := wordsOf(firstLine(text))
	if len(subject(words)) < 2 || slices.Contains([]string{"not", "world"}, words[0]) {
		return prompt
	}
	if end := sentenceEnd(text); asked && end >= 0 && text[end] == '?' {
		if rest := text[end+1:]; strings.HasPrefix(rest, " ") {
			text = text[:end] + "." + rest
		} else {
			text = text[:end] + rest
		}
	}
	// A capital is handed on, though not to a name from the code.
	first, _ := utf8.DecodeRuneInString(whole)
	if word, _, _ := strings.Cut(text, " "); unicode.IsUpper(first) && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}

// cutPhrase takes one of the phrases from the start of a text, with the punctuation after it. They start with a small letter.
func cutPhrase(text string, phrases []string) (rest string, found bool) {
	for _, phrase := range phrases {
		if n := len(phrase); n < len(text) && text[0]|0x20 == phrase[0] && strings.EqualFold(text[:n], phrase) {
			after := strings.TrimLeft(text[n:], ",.!")
			if rest = strings.TrimLeft(after, " \t\r\n"); rest != after {
				return rest, true
			}
		}
	}
	return text, false
}

// cutGlance takes away a first sentence that asks for a look and nothing else, if prose follows it.
func cutGlance(text string) (rest string, found bool) {
	const fewWords = 4
	place, ok := cutPhrase(text, glances)
	if !ok {
		return text, false
	}
	end := sentenceEnd(place)
	if end < 0 || len(strings.Fields(place[:end])) > fewWords || strings.Contains(place[:end], " and ") {
		return text, false
	}
	rest = strings.TrimSpace(place[end+1:])
	first, _ := utf8.DecodeRuneInString(rest)
	return rest, unicode.IsLetter(first)
}

// sentenceEnd is the index of the first line's first stop, or -1.
func sentenceEnd(text string) int {
	for i := 0; i < min(len(text), reach) && text[i] != '\n'; i++ {
		if strings.IndexByte(".?!", text[i]) >= 0 && (i+1 == len(text) || text[i+1] <= ' ') && !abbreviated(text[:i]) {
			return i
		}
	}
	return -1
}

// headline is the first line of a request. A few words that only introduce
// something, such as a pasted error, come with the start of it.
func headline(text string) string {
	line := firstLine(text)
	if !strings.HasSuffix(line, ":") || len(line) > maxTitle/2 {
		return line
	}
	_, below, _ := strings.Cut(text, line)
	for next := range strings.Lines(below) {
		if next = firstLine(next); next != "" {
			return line + " " + next
		}
	}
	return line
}
