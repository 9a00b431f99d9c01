package tasklet

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/story"
)

var (
	// leadIns come before the verb of a request.
	leadIns = []string{"ok", "okay", "yes", "yeah", "yep", "no", "great", "good", "cool", "nice", "thanks", "hmm", "sorry", "actually", "also", "and", "but",
		"so", "now", "then", "next", "just", "maybe", "please", "pls", "let's", "lets", "let us", "can you", "could you", "can we", "could we", "should we",
		"we should", "you should", "we need to", "we want to", "i want to", "i'd like to", "i would like to", "i want you to", "i think", "help me", "go ahead and", "try to"}
	questionWords = strings.Fields(`are aren't did didn't does doesn't how is isn't should was what what's when where which who why would`)
	// remarks open a prompt that talks about the conversation.
	remarks = strings.Fields(`ah and but check commit have hmm hmmm i i'd i'm i've if let's maybe more no oh ok okay so sorry then wait we yeah yep yes you`)
)

// ownWords leaves out what an editor or an agent put before the user's request.
func ownWords(prompt string) string {
	prompt = strings.TrimSpace(story.Typed(prompt))
	for strings.HasPrefix(prompt, "[Image ") {
		_, prompt, _ = strings.Cut(prompt, "]")
		prompt = strings.TrimSpace(prompt)
	}
	return prompt
}

// isTemplate knows the text of a slash command or a skill, which is the same whatever the change.
func isTemplate(prompt string) bool {
	word, _, _ := strings.Cut(firstLine(prompt), " ")
	return len(word) > 1 && (word[0] == '/' && !strings.ContainsAny(word[1:], "/.") ||
		word[0] == '<' && (word == firstLine(prompt) || strings.ContainsAny(word, "-_")) && strings.Contains(prompt, "</"))
}

// wish is the first sentence of a prompt that asks for a change, or else one that says how things should be, or empty.
func wish(prompt string) string {
	const enough = 8
	text := request(ownWords(prompt))
	if isTemplate(text) || isPlan(text) {
		return planNamed(text)
	}
	// A short request stays as it was typed.
	if line := unlink(headline(text)); len(line) <= maxTitle && command(line, plain) != "" && !asks(line) {
		if strings.HasSuffix(line, ":") {
			return tidy(line)
		}
		return line
	}
	// A pasted review finding has its name above its rank.
	if name, rest, _ := strings.Cut(text, "\n"); len(name) < 2*maxTitle && strings.HasSuffix(firstLine(rest), " Severity") {
		return "Fix: " + tidy(firstLine(name))
	}
	var weak, rule string
	said := sentences(text)
	if len(said) > 0 && strings.HasPrefix(said[0], "Bug: ") {
		return diagnosed(said[0])
	}
	for _, sentence := range said[:min(len(said), enough)] {
		if pasted(sentence) || strings.Count(sentence, `"`)%2 == 1 {
			continue
		}
		if asked := demand(sentence); namesChange(asked, 2) {
			return asked
		} else if weak == "" {
			weak = asked
		}
		clause := tidy(cutAll(sentence, leadIns))
		if head := shorten(clause); rule == "" && (strings.Contains(head, " should ") || strings.Contains(head, " must ")) && !asks(sentence) && tells(clause) && specific(clause, 4) {
			rule = capital(clause)
		}
	}
	if rule != "" {
		return rule
	}
	return weak
}

// planNamed reads a slash command that carries out a plan, as in "/implement plans/2026-01-31-retry-uploads.md".
func planNamed(prompt string) string {
	name, file, _ := strings.Cut(firstLine(prompt), " ")
	file, _, _ = strings.Cut(file, " ")
	if !mentions(name, []string{"implement", "execute", "executing"}) || path.Ext(file) != ".md" {
		return ""
	}
	words := wordsOf(strings.TrimLeft(strings.TrimSuffix(path.Base(file), ".md"), "0123456789-_"))
	if len(subject(words)) < 2 {
		return ""
	}
	return "Implement " + strings.Join(words, " ")
}

// demand finds a command at the start of a sentence, or of one of its later clauses.
func demand(sentence string) string {
	// In "read X and then add Y", the first step only prepares the second.
	if first, next, ok := strings.Cut(sentence, " and "); ok {
		if _, prepares := cutPhrase(cutAll(first, leadIns), []string{"read", "look", "take a look", "check", "review", "investigate"}); prepares {
			if asked := command(cutAll(next, leadIns), plain); specific(asked, 3) {
				return tidy(asked)
			}
		}
	}
	for rest, more := sentence, true; more; _, rest, more = cutClause(rest) {
		clause := cutAll(rest, leadIns)
		// A question asks for a change only with words such as "can you".
		if asked := command(clause, plain); asked != "" && (clause != rest || !asks(rest)) {
			// "Ignore this part, …" steers the conversation, whatever follows.
			if head, _, ok := strings.Cut(asked, ", "); ok && len(things(wordsOf(head)[1:])) == 0 {
				continue
			}
			if rest == sentence || clause != rest || len(sentence)-len(rest) < maxTitle*2/3 && !strings.HasPrefix(sentence, "If ") {
				asked, _, _ = strings.Cut(asked, "? ")
				return strings.TrimSuffix(tidy(asked), " please")
			}
		}
	}
	return ""
}

// cutClause cuts at the first comma, colon or dash.
func cutClause(text string) (before, after string, found bool) {
	before = text
	for _, mark := range []string{", ", ": ", " - ", " — ", " – ", "; "} {
		if at := strings.Index(before, mark); at >= 0 {
			before, after, found = text[:at], text[at+len(mark):], true
		}
	}
	return before, after, found
}

// cutAll takes phrases from the start of a text for as long as there are any.
func cutAll(text string, phrases []string) string {
	for more := true; more; {
		text, more = cutPhrase(text, phrases)
	}
	return text
}

// tells reports whether a line could be a title: it has a subject, and is no question, remark, template or log.
func tells(line string) bool {
	words := wordsOf(line)
	if len(subject(words)) == 0 || isTemplate(line) || pasted(line) {
		return false
	}
	if !english(line) {
		return true
	}
	question := slices.Contains(questionWords, words[0]) && words[0] != "when" || strings.Contains(line, "?") && mentions(line, commonWords)
	return !question && !slices.Contains(remarks, words[0]) && (len(words) < 3 || len(things(words)) > 0)
}

// pasted knows lines that a program wrote.
func pasted(line string) bool {
	if line == "" || isFrame(line) || strings.ContainsRune("+$%{@=•│⨯✗❯⏺⎿", []rune(line)[0]) || strings.HasPrefix(line, "--") {
		return true
	}
	first, _, _ := strings.Cut(line, " ")
	_, position, _ := strings.Cut(first, ":")
	return strings.HasSuffix(first, "Error:") || first == "FAIL:" || strings.HasPrefix(first, "http") && strings.Contains(first, "://") ||
		strings.HasSuffix(position, ":") && unicode.IsDigit(rune(position[0]))
}

// isPlan knows a prompt that hands a written plan to the agent.
func isPlan(prompt string) bool {
	line := strings.ToLower(firstLine(prompt))
	return len(line) < maxTitle && strings.Contains(line, "plan") && strings.Contains(prompt[:min(len(prompt), reach)], "\n#") &&
		(strings.HasSuffix(line, "plan:") || strings.HasPrefix(line, "plan:"))
}

// planHeading is the name of the plan that a prompt hands over, or that its reply proposes.
func planHeading(prompt api.Prompt) string {
	text := ownWords(prompt.Text)
	handed := isPlan(text)
	if !handed {
		if text = prompt.Reply; prompt.Type != "plan" {
			return ""
		}
	}
	fenced := false
	for line := range strings.Lines(text[:min(len(text), 4*reach)]) {
		fenced = fenced != strings.HasPrefix(line, "```")
		marks, heading, _ := strings.Cut(line, " ")
		if fenced || marks != "#" && marks != "##" {
			continue
		}
		// A lesser heading in a reply names a section, unless it says otherwise.
		if !handed && marks != "#" && !strings.Contains(heading, "Plan:") {
			continue
		}
		heading = tidy(unbold(oneLine(heading, maxIntent)))
		if label, rest, ok := strings.Cut(heading, ": "); ok && (strings.HasSuffix(strings.ToLower(label), "plan") || isTicket(label)) {
			heading = rest
		}
		heading, feature := strings.CutSuffix(strings.TrimSuffix(heading, " Plan"), " Implementation")
		if heading = strings.TrimRight(heading, " -—:"); len(subject(wordsOf(heading))) < 2 {
			return ""
		}
		if feature && command(heading, plain) == "" {
			return "Implement " + heading
		}
		return heading
	}
	return ""
}

func isTicket(label string) bool {
	project, number, _ := strings.Cut(label, "-")
	return number != "" && project == strings.ToUpper(project) && strings.Trim(number, "0123456789") == ""
}
