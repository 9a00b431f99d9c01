package redact

import (
	"slices"
	"strings"
)

// Answers hides what was typed in reply to a question that asks for a secret.
// Such an answer has no name beside it, so no rule for text would know it.
func Answers(question string, options, answers []string) []string {
	asked := ordinary
	for i := 0; i < len(question) && asked != chosen; i++ {
		if end := skip(question, i, word); end > i {
			if r := roleIn(question, i, end); r >= issued {
				asked = r
			}
			i = end
		}
	}
	if asked == ordinary {
		return answers
	}
	answers = slices.Clone(answers)
	for i, answer := range answers {
		value := strings.TrimSpace(answer)
		if !slices.Contains(options, answer) && !strings.ContainsAny(value, " \t\n") && bareSecret(value, asked, false, 0) {
			answers[i] = Marker
		}
	}
	return answers
}
