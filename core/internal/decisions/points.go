package decisions

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tracelet/tracelet/core/internal/api"
)

// A point is a sentence that may be a decision about a file.
type point struct {
	text string
	// under is the heading or the start of the paragraph in which it stands, if that names a file.
	under string
	// alternatives are the options that an answer turned down.
	alternatives []string
	kind         kind
}

type kind uint8

const (
	// A reason says what the code does, and why.
	reason kind = iota
	// A rule is what the user demanded or forbade.
	rule
	// An answer is the user's to a question about the code.
	answer
	// A summary is a line that a model wrote about the tasklet.
	summary
)

const (
	// longPrompt is the size from which a prompt is likely to be pasted.
	longPrompt = 2000
	// No sentence is cut, since its end may reverse its sense: a longer one is left out.
	maxSentence, maxQuestion, maxAnswer = 300, 140, 80
)

// pointsOf lists the candidates in a redacted tasklet.
func pointsOf(t api.Tasklet) (points []point) {
	for _, prompt := range t.Prompts {
		for _, q := range prompt.Questions {
			if p, ok := answerTo(q); ok {
				points = append(points, p)
			}
		}
	}
	if t.Summary.Model != "" {
		for _, text := range slices.Concat(t.Summary.Decisions, t.Summary.Reasons) {
			points = append(points, point{text: plain(text), kind: summary})
		}
		return points
	}
	last := t.Prompts[len(t.Prompts)-1]
	said := statements(conclusion(last.Reply))
	if isPlan(last.Text) {
		said = append(said, statements(last.Text)...)
	}
	// The summary knows which of the prompts led to the change.
	for _, text := range slices.Concat([]string{t.Summary.Intent}, t.Summary.Decisions, t.Summary.Reasons) {
		for _, p := range statements(text) {
			if !slices.ContainsFunc(t.Prompts, func(prompt api.Prompt) bool { return typed(prompt, p.text) }) {
				continue
			}
			if hasPrefix(p.text, "Never ", "Always ", "Do not ", "Don't ") || mentions(p.text, "must") {
				p.kind = rule
			}
			said = append(said, p)
		}
	}
	for _, p := range said {
		whole := p.text
		p.text = capital(unlabelled(p.text))
		if standsAlone(p.text) && !mentions(labelOf(whole), chores...) && (p.kind == rule || explains(p.text)) {
			// "Now" is true only on the day of the change.
			if before, after := cutAt(p.text, " now "); after != "" {
				p.text = before + strings.TrimPrefix(after, " now")
			}
			points = append(points, p)
		}
	}
	return points
}

func isPlan(prompt string) bool {
	first, _, _ := strings.Cut(prompt, "\n")
	return mentions(first, "following plan")
}

// typed reports whether the user wrote a sentence, and with the care of a capital letter.
func typed(prompt api.Prompt, sentence string) bool {
	return len(prompt.Text) < longPrompt && strings.Contains(plain(prompt.Text), sentence) && capital(sentence) == sentence
}

// answerTo quotes a question that can be read alone and is about the code, with its answer.
func answerTo(q api.Question) (p point, ok bool) {
	tidy := func(option string) string { return strings.TrimSuffix(plain(option), " (Recommended)") }
	asked, given := plain(q.Text), tidy(strings.Join(q.Answers, ", "))
	picked := len(q.Options) == 0 || slices.ContainsFunc(q.Answers, func(a string) bool { return slices.Contains(q.Options, a) })
	if given == "" || !picked || len(asked) > maxQuestion || len(given) > maxAnswer || len(sentencesOf(asked)) > 1 ||
		mentions(asked, "i", "this", "these", "approach", "proceed", "next", "now", "plan", "phase", "option") ||
		mentions(asked+" "+given, slices.Concat(talk, chores)...) || mentions(given, "both", "option") {
		return p, false
	}
	p = point{text: asked + " → " + given, kind: answer}
	for _, option := range q.Options {
		if option != "" && !slices.Contains(q.Answers, option) {
			p.alternatives = append(p.alternatives, clip(tidy(option), maxSentence)+" (not chosen for: "+asked+")")
		}
	}
	return p, true
}

var (
	// causes open the part of a sentence that says why.
	causes = []string{
		" because ", " so ", ", since ", " (since ", " to avoid ", " to prevent ", " to ensure ", " to keep ", " to preserve ", " in order to ",
		" which avoids ", " which prevents ", ", avoiding ", ", preventing ",
	}
	// rejections open the part that says what was turned down.
	rejections = []string{" instead of ", " rather than ", " (instead of ", " (rather than ", " (not ", ", not "}

	// talk marks what is said to the other party: narration, offers and guesses.
	talk = strings.Fields(`me my i'll i'm i've i'd let's you you're you'll your our we're we'll please sorry could might maybe probably likely seems`)
	// chores are about running, checking or handing in the work, or about one machine.
	chores = []string{
		"lint", "linter", "tests pass", "passed", "passing", "verified", "verify", "pushed", "committed", "commit is", "rebase", "pr", "review", "reviewer",
		"feedback", "here", "locally", "sandbox", "pre-existing", "unrelated", "this session", "this machine",
	}
	// bygones tell how the code was, or of an edit that leaves its behaviour alone.
	bygones = []string{
		"was", "were", "wasn't", "weren't", "didn't", "had", "previously", "currently", "the bug", "the problem", "the issue", "root cause", "old", "original",
		"current", "already", "still", "fine", "correctly", "failed", "would've", "broke", "the fix", "the change", "this change", "this is", "that's", "there's", "no longer",
		"comment", "comments", "renamed", "extracted", "moved", "refactored", "removed", "folded", "will",
		"missing", "existing", "fails with", "we tested", "as intended", "as before", "follow-up", "for clarity", "i also", "i need", "i did", "we need", "we can", "should", "needed", "unchanged", "unaffected",
	}
)

// leaning phrases refer to something outside their sentence.
var leaning = []string{
	"same change", "same pattern", "same rationale", "above", "below", "on line", "if not", "if so", "the rest",
	"the function", "the helper", "the condition", "the method", "the guard", "the check",
}

// explains reports whether a sentence has both a claim and a reason for it.
func explains(sentence string) bool {
	claim, why := cutAt(sentence, causes...)
	// A claim that ends in "that" points outside the sentence.
	return len(termsOf(claim)) >= 2 && !strings.HasSuffix(strings.TrimRight(claim, " ,—"), " that") && len(strings.Fields(why)) >= 3 && !hasPrefix(why, " so far", " so on", " so much", " so many") &&
		strings.Count(claim, "(") == strings.Count(claim, ")")
}

// standsAlone refuses what needs the conversation around it to be understood, or is true only there.
func standsAlone(sentence string) bool {
	const fewestWords = 4
	words := strings.Fields(sentence)
	opening, _ := cutAt(sentence, " (")
	return len(words) >= fewestWords && !strings.Contains(withoutCode(opening), "→") && len(sentence) <= maxSentence && !mentions(sentence, slices.Concat(talk, chores, bygones, leaning)...) &&
		strings.Count(sentence, "`")%2 == 0 && strings.Count(sentence, "(") == strings.Count(sentence, ")") &&
		!strings.ContainsAny(withoutCode(sentence), "?!…") && !strings.HasSuffix(sentence, ":") && !slices.ContainsFunc(words, isLocal) &&
		(sentence[0] == '`' || unicode.IsLetter([]rune(sentence)[0])) &&
		!mentions(words[0], "it", "it's", "its", "this", "that", "these", "those", "they", "both", "same", "before", "also", "and", "but", "so", "then", "otherwise",
			"instead", "now", "good", "line", "lines", "test", "which", "a", "an", "add", "update", "fix", "change", "make")
}

// isLocal knows a path on one machine, and a commit's id.
func isLocal(word string) bool {
	word = strings.Trim(word, "`\"'(),.")
	return hasPrefix(word, "/home/", "/Users/", "/root/", "/tmp/", "/private/", "~/", `C:\`) ||
		len(word) >= 7 && strings.Trim(word, "0123456789abcdef") == "" && strings.ContainsAny(word, "abcdef") && strings.ContainsAny(word, "0123456789")
}

// claim is what a point says of the code, without its reason and without what it turns down.
func (p point) claim() string {
	claim, _ := cutAt(p.text, causes...)
	claim, rest := cutAt(claim, rejections...)
	// In "A instead of B for C", the claim goes on at C.
	_, rest = cutAt(strings.TrimPrefix(rest, ","), " for ", " in ", " when ", ", ")
	return claim + rest
}

// subject is the terms of a point's claim.
func (p point) subject() map[string]int {
	terms := termsOf(withoutFiles(p.claim()))
	for term := range termsOf("chose never always must don't") {
		delete(terms, term)
	}
	return terms
}

// repeats reports whether two sentences have most of their words in common.
func repeats(a, b string) bool {
	x, y := termsOf(a), termsOf(b)
	return shared(x, y) > 0 && 10*shared(x, y) >= 7*min(len(x), len(y))
}
