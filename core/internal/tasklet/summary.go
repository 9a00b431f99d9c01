package tasklet

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tracelet/tracelet/core/internal/api"
)

// A summary's size, in characters and points.
const (
	maxIntent = 300
	maxPoint  = 200
	// maxQuote is the longest sentence that is quoted. None is cut, since its end may name its file or reverse its sense.
	maxQuote     = 320
	maxDecisions = 5
	maxReasons   = 3
	// maxTurns is how many of the latest prompts are read, besides the opening one.
	maxTurns = 6
)

// objections open a prompt that turns down the reply before it.
var objections = strings.Fields(`actually don't forget instead never no nope not rather scrap stop undo wait wrong`)

// The weight of a point. When there are too many the heaviest stay, and among equals the latest.
const (
	weightReply = iota
	weightPrompt
	weightAnswer
)

// Summarise quotes the sentences of a conversation that say what was wanted,
// what was settled and why. It writes no words of its own, and its cost does
// not depend on the length of the texts.
func Summarise(prompts []api.Prompt, files ...string) api.Summary {
	c := change{files: files}
	return summarise(prompts, c, choose(prompts, c))
}

func summarise(prompts []api.Prompt, c change, found candidate) api.Summary {
	first, intent := opening(prompts)
	d := digest{title: found.title}
	for i, prompt := range prompts {
		d.answers(prompt.Questions)
		// What came before the request is talk about something else, as far as can be told.
		if i < first || i != first && i < len(prompts)-maxTurns {
			continue
		}
		// Only the opening question is known to be a request. A later one may have been answered with a no.
		text := ownWords(prompt.Text)
		if i == first {
			text = request(text)
		}
		said := sentences(text)
		switch {
		case isPlan(text):
			// A plan also describes how things were, which its readers must not take for how they are.
			d.reply(slices.DeleteFunc(said, func(sentence string) bool { return !directs(sentence) && !chooses(sentence) }))
		case isTemplate(text):
		case i == first && len(said) > 0:
			// What the request introduces may be code, of which only the headline quotes any.
			headline := intent
			if intent, said = lead(said); strings.HasSuffix(intent, ":") && strings.HasPrefix(headline, intent) {
				intent = headline
			}
			fallthrough
		default:
			d.instructions(said, i > first && turnsDown(text))
		}
		if i == len(prompts)-1 {
			_, report := closing(prompt.Reply)
			d.reply(report)
		} else if prompt.Type == "plan" && !turnsDown(ownWords(prompts[i+1].Text)) {
			d.reply(sentences(prompt.Reply))
		}
	}
	if found.title != "" && (found.from == fromPlan || found.from != fromRequest && (!tells(intent) || !c.has(intent, 0.25))) {
		intent = found.title
	} else if found.title == "" && c.words != nil && (!tells(intent) || !c.has(intent, 0.25)) {
		intent = c.told()
	}
	// A conversation is often about more than one tasklet changed.
	aside := func(p point) bool { return !c.has(p.text, 0.5) }
	return api.Summary{
		Intent:    clip(unlink(intent), maxIntent),
		Decisions: best(slices.DeleteFunc(d.decisions, aside), maxDecisions), Reasons: best(slices.DeleteFunc(d.reasons, aside), maxReasons),
	}
}

// lead takes as much of a request as fits, up to the first sentence that is better told as a decision or a reason.
func lead(said []string) (intent string, rest []string) {
	intent, rest = said[0], said[1:]
	for len(rest) > 0 && utf8.RuneCountInString(intent+rest[0]) < maxIntent {
		telling := cues.in(rest[0])&(choice|rule|cause) != 0
		if telling && len(subject(wordsOf(intent))) >= 2 {
			break
		}
		if end, _ := utf8.DecodeLastRuneInString(intent); !strings.ContainsRune(".?!:,;。？！", end) {
			intent += ";"
		}
		intent, rest = intent+" "+rest[0], rest[1:]
	}
	return intent, rest
}

type point struct {
	text   string
	weight int
}

// digest collects points in the order in which they were said.
type digest struct {
	title              string
	decisions, reasons []point
}

func (d *digest) answers(questions []api.Question) {
	for _, question := range questions {
		answer := oneLine(strings.ReplaceAll(strings.Join(question.Answers, ", "), " (Recommended)", ""), maxPoint)
		asked := oneLine(question.Text, reach)
		// Of a long question, the sentence that asks says more than those that lead up to it.
		if said := sentences(question.Text); utf8.RuneCountInString(asked) > maxPoint {
			if at := slices.IndexFunc(said, asks); at >= 0 {
				asked = said[at]
			}
		}
		if answer != "" && settles(question.Text, answer) {
			d.decisions = append(d.decisions, point{strings.TrimSpace(clip(asked, maxPoint) + " → " + answer), weightAnswer})
		}
	}
}

// settles tells a question about the code from one about how to go on, and an answer from a shrug.
func settles(question, answer string) bool {
	_, shrugs := cutPhrase(answer+" ", []string{"you decide", "up to you", "done", "skip", "next"})
	return !shrugs && cues.in(question+" "+answer)&chore == 0 && !mentions(question, []string{"feedback", "review"})
}

// instructions reads a prompt. One that turns down a reply steers the work, so its first statement needs no cue.
func (d *digest) instructions(said []string, steering bool) {
	for i, sentence := range said {
		switch found := cues.in(sentence); {
		case asks(sentence) || found&(musing|chore) != 0 || !quotable(sentence) || strings.HasSuffix(sentence, ":"):
		case !directs(sentence) && english(sentence) && (!steering || i > 0):
		case found&cause != 0:
			d.reasons = append(d.reasons, point{sentence, weightPrompt})
		case found&(choice|rule) != 0 || steering && i == 0:
			if len(subject(wordsOf(sentence))) >= 2 && !carriesOn(sentence) {
				d.decisions = append(d.decisions, point{sentence, weightPrompt})
			}
		}
	}
}

// directs tells an instruction from a description, such as a pasted review's of what is wrong.
func directs(sentence string) bool {
	clause := cutAll(sentence, leadIns)
	_, bids := cutPhrase(clause, []string{"don't", "don’t", "do not", "never", "always", "only", "keep", "leave", "instead", "go with", "i want", "i prefer", "we want"})
	return bids || command(clause, plain) != "" || mentions(clause, []string{"must", "should", "shouldn't"}) ||
		strings.Contains(clause, " has to ") || strings.Contains(clause, " have to ") || strings.Contains(clause, " needs to ")
}

// reply reads what the model said. What it merely did is in the diff, so a sentence must give a reason or weigh two ways.
func (d *digest) reply(said []string) {
	for _, sentence := range said {
		found := cues.in(sentence)
		switch {
		case found&(choice|cause) == 0 || found&(musing|chore) != 0:
		case asks(sentence) || narrates(sentence) || !quotable(sentence) || mentions(sentence, unsettled):
		case mentions(sentence, testWords) && !mentions(d.title, testWords): // How a change was tested did not shape it.
		case strings.HasSuffix(sentence, ":"):
			// It introduces a list or code, and stands without them only if it names both sides of a choice.
			if head := strings.TrimSuffix(sentence, ":"); canEnd(head, 0) && chooses(head) {
				d.decisions = append(d.decisions, point{head, weightReply})
			}
		case found&cause != 0 && explains(sentence):
			d.reasons = append(d.reasons, point{sentence, weightReply})
		case found&choice != 0 && chooses(sentence):
			d.decisions = append(d.decisions, point{sentence, weightReply})
		}
	}
}

var (
	// unsettled words speak to the user, or leave a choice open.
	unsettled = strings.Fields(`either you you'd your`)
	// bygone words tell how things were, or what went wrong.
	bygone = strings.Fields(`appeared bug can't couldn't didn't failed failing fails had previously still was wasn't were weren't`)
)

// chooses tells a choice between two ways from a list of changes, which has "now uses X instead of Y".
func chooses(sentence string) bool {
	if mentions(sentence, []string{"chose", "decided", "opted", "went", "deliberately", "intentionally", "purpose"}) {
		return !mentions(sentence, bygone) && !mentions(sentence, []string{"comment", "commit"})
	}
	if !strings.Contains(sentence, " instead of ") && !strings.Contains(sentence, " rather than ") {
		return false
	}
	_, own := cutPhrase(sentence, []string{"i used", "i kept", "i left", "i put", "i made", "we use"})
	_, edits := cutPhrase(sentence, []string{"change", "update", "replace"})
	return own || command(cutAll(sentence, leadIns), plain) != "" && !edits && len(substance(sentence)) >= 4
}

// explains tells why the code is as it is from why something happened, and from a reason whose subject was named earlier.
func explains(sentence string) bool {
	claim, sure := sentence, false
	for _, mark := range []string{" because ", " since ", " so that ", " to avoid ", " to prevent ", " to keep ", " to ensure ", " in order to "} {
		if before, _, ok := strings.Cut(claim, mark); ok {
			claim, sure = before, true
		}
	}
	if !sure {
		claim, _, _ = strings.Cut(claim, ", so ")
	}
	named := len(things(wordsOf(claim)))
	if command(cutAll(claim, leadIns), plain) != "" || done(claim) != "" {
		return named >= 2 && len(things(wordsOf(sentence))) >= 4
	}
	return sure && named >= 3 && !strings.HasPrefix(claim, "Now ") && !strings.HasPrefix(claim, "When ") && command(claim, third) == "" && !mentions(sentence, bygone)
}

func asks(sentence string) bool {
	return strings.HasSuffix(sentence, "?") || strings.HasSuffix(sentence, "？")
}

// quotable rules out what is too long, what a program printed, what was wrong before, and what makes no sense without the sentence before.
func quotable(sentence string) bool {
	_, leans := cutPhrase(sentence, []string{"it", "it's", "they", "that", "that's", "this", "these", "those", "both", "so", "but", "however", "there", "otherwise",
		"instead", "after that", "then", "same", "good", "returns", "if they", "if they're"})
	_, fault := cutPhrase(sentence, []string{"bug:", "problem:", "the problem", "issue:", "the issue", "root cause:", "the root cause", "before:", "verify"})
	// The user's own "it" is the thing that was asked for.
	leans = leans && !mentions(sentence, []string{"must"}) && !strings.Contains(sentence, " has to ")
	return utf8.RuneCountInString(sentence) <= maxQuote && !pasted(sentence) && balanced(sentence) && sentence[0] != '(' && !fault && !leans
}

func turnsDown(prompt string) bool {
	words := wordsOf(firstLine(prompt))
	return len(words) > 0 && slices.Contains(objections, words[0]) || slices.Contains(words, "instead")
}

// best keeps the heaviest points, once each and in their order.
func best(points []point, most int) []string {
	ranked := slices.Clone(points)
	slices.Reverse(ranked)
	slices.SortStableFunc(ranked, func(a, b point) int { return cmp.Compare(b.weight, a.weight) })
	kept := map[string]bool{}
	for _, p := range ranked {
		if len(kept) < most {
			kept[p.text] = true
		}
	}
	texts := []string{}
	for _, p := range points {
		if kept[p.text] {
			texts = append(texts, p.text)
			delete(kept, p.text)
		}
	}
	return texts
}

// written holds a model's summary to the size of a quoted one.
func written(event api.Event) api.Summary {
	tidy := func(points []string, most int) []string {
		texts := []string{}
		for _, text := range points {
			if text = oneLine(text, maxPoint); text != "" && len(texts) < most {
				texts = append(texts, text)
			}
		}
		return texts
	}
	return api.Summary{
		Intent: oneLine(event.Text, maxIntent), Model: event.Model,
		Decisions: tidy(event.Decisions, maxDecisions), Reasons: tidy(event.Reasons, maxReasons),
	}
}
