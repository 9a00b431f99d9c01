package tasklet

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tracelet/tracelet/core/internal/api"
)

// Word lists for telling a request from a remark. They are English; in other
// languages, length alone decides.
var (
	// filler carries no subject: agreement, politeness, and pointers to what was said before.
	filler = strings.Fields(`a above agreed ahead all alright and apply approve approved as awesome build carry change changes
		code confirm confirmed continue cool correct described discussed do done edits exactly execute fine first for go good great
		happen hello hey hi i implement implementation is it just let let's lets lgtm like look looks make me nice no now of ok okay
		on one option outlined perfect plan planned please pls proceed proposed right said second sense makes ship so sound sounds
		start steps suggested sure thank thanks that that's the them then these third this those to try us use with works write y yeah
		yep yes you your yup`)
	// continuations open a prompt that leans on the one before.
	continuations = strings.Fields(`actually agreed also and but except go good great lgtm looks no ok okay or perfect proceed sounds sure yeah yep yes`)
	// references point back at a plan.
	references = strings.Fields(`above discussed it option plan proposed suggested that them those`)
	// requests make even two words a whole wish.
	requests = strings.Fields(`add bump change convert create delete disable document drop enable extract fix format implement merge
		migrate move optimise optimize port refactor remove rename replace revert rewrite round simplify split support test update upgrade wrap write`)
)

// opening finds the prompt that started the work, and its headline, which is empty if no prompt has text.
// That is the last prompt when it stands by itself. When it only answers or agrees, it is the
// prompt that opened the plan, or else the last one that does stand by itself.
func opening(prompts []api.Prompt) (index int, chosen string) {
	for i, prompt := range slices.Backward(prompts) {
		text := request(ownWords(prompt.Text))
		line := firstLine(text)
		words := wordsOf(line)
		afterPlan := i > 0 && prompts[i-1].Type == "plan"
		if line != "" && (chosen == "" || len(subject(words)) > 0) {
			index, chosen = i, headline(text)
		}
		// A plan can open with a question about something else.
		if standsAlone(words, afterPlan) && (prompt.Type != "plan" || !afterPlan || asks(firstLine(prompts[i-1].Text)) && wish(prompt.Text) != "" && wish(prompts[i-1].Text) == "") {
			break
		}
	}
	return index, chosen
}

func standsAlone(words []string, afterPlan bool) bool {
	about := subject(words)
	if len(about) == 0 || slices.Contains(continuations, words[0]) && (afterPlan || len(about) < 3) {
		return false
	}
	if afterPlan && slices.ContainsFunc(words, func(word string) bool { return slices.Contains(references, word) }) {
		return false
	}
	return len(about) >= 3 || slices.Contains(requests, words[0])
}

func subject(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return slices.Contains(filler, word) || len(word) == 1
	})
}

// wordsOf splits a line. Scripts without spaces count two characters as a word.
func wordsOf(line string) []string {
	var words []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(line), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\''
	}) {
		if runes := []rune(word); unicode.In(runes[0], unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			for pair := range slices.Chunk(runes, 2) {
				words = append(words, string(pair))
			}
		} else {
			words = append(words, word)
		}
	}
	return words
}

// firstLine is the first line of prose, without Markdown's marks or control
// characters. A prompt that is only code gives its first line of code.
func firstLine(text string) string {
	const enough = 1000
	code, fenced := "", false
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			fenced = !fenced
			continue
		}
		words := strings.FieldsFunc(strings.ToValidUTF8(line[:min(len(line), enough)], ""), func(r rune) bool {
			return unicode.IsSpace(r) || unicode.IsControl(r)
		})
		if len(words) > 0 && strings.Trim(words[0], "#>*-") == "" {
			words = words[1:]
		}
		if line = strings.Join(words, " "); line != "" && !fenced {
			return line
		} else if code == "" {
			code = line
		}
	}
	return code
}
