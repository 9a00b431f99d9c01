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

const (
	choice cue = 1 << iota
	rule
	cause
	// A musing offers, narrates or apologises, and settles nothing.
	musing
	// A chore is about running, checking or handing in the work, and not about the code.
	chore
)

// Cues are English. In other languages a summary has the intent, the answered
// questions, the user's later instructions and the start of the last reply.
var cues = newPhrases(map[cue][]string{
	choice: {"instead", "rather than", "chose", "chosen", "decided", "opted", "went with", "go with", "in favour of",
		"in favor of", "deliberately", "intentionally", "on purpose"},
	rule: {"must", "never", "always", "only", "don't", "do not", "without", "keep", "avoid", "use", "make sure", "should"},
	cause: {"because", ", since", "so that", ", so", "to avoid", "to prevent", "to keep", "to ensure", "otherwise",
		"in order to", "due to", "the reason", "which avoids", "this avoids", "this way", "that way"},
	musing: {"could", "might", "maybe", "perhaps", "option", "alternatively", "if you", "let me", "i'll check", "i'll look",
		"i'll read", "i'll start", "i forgot", "i missed", "my mistake", "sorry", "apologies", "i think", "i wonder", "not sure", "probably",
		"i'll", "i'm", "i need", "i see", "let's see", "you're right", "you can", "you'll", "want me", "seems", "likely"},
	chore: {"tests pass", "test passes", "tests passed", "tests still pass", "all pass", "passing", "passes cleanly", "both pass", "both passed",
		"lint", "linter", "linting", "nolint", "gofmt", "verified", "verification", "pushed", "committed and", "pr", "ci passes",
		"did not run", "didn't run", "couldn't run", "could not run", "not run", "sandbox", "pre-existing", "unrelated",
		"build succeeded", "compiles", "diagnostics", "subagent", "skill", "todo list", "unused import", "full transcript"},
})

// objections open a prompt that turns down the reply before it.
var objections = strings.Fields(`actually don't forget instead never no nope not rather scrap stop undo wait wrong`)

// The weight of a point. When there are too many the heaviest stay, and among equals the latest.
const (
	weightOutcome = iota
	weightReply
	weightPrompt
	weightAnswer
)

// Summarise quotes the sentences of a conversation that say what was wanted,
// what was settled and why. It writes no words of its own, and its cost does
// not depend on the length of the texts.
func Summarise(prompts []api.Prompt) api.Summary {
	var d digest
	first, intent := opening(prompts)
	found := choose(prompts)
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
		case isPlan(prompt.Text):
			d.reply(said, false)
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
			d.reply(report, true)
		} else if prompt.Type == "plan" && !turnsDown(prompts[i+1].Text) {
			d.reply(sentences(prompt.Reply), false)
		}
	}
	if found.title != "" && (found.from == fromPlan || found.from != fromRequest && !tells(intent)) {
		intent = found.title
	}
	return api.Summary{Intent: clip(unlink(intent), maxIntent), Decisions: best(d.decisions, maxDecisions), Reasons: best(d.reasons, maxReasons)}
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
type digest struct{ decisions, reasons []point }

func (d *digest) answers(questions []api.Question) {
	for _, question := range questions {
		if answer := oneLine(strings.Join(question.Answers, ", "), maxPoint/2); answer != "" {
			asked := oneLine(question.Text, maxPoint-utf8.RuneCountInString(answer+" → "))
			d.decisions = append(d.decisions, point{strings.TrimSpace(asked + " → " + answer), weightAnswer})
		}
	}
}

// instructions reads a prompt. One that turns down a reply steers the work, so its first statement needs no cue.
func (d *digest) instructions(said []string, steering bool) {
	for i, sentence := range said {
		switch found := cues.in(sentence); {
		case asks(sentence) || found&(musing|chore) != 0 || !quotable(sentence) || strings.HasSuffix(sentence, ":"):
		case found&cause != 0:
			d.reasons = append(d.reasons, point{sentence, weightPrompt})
		case found&(choice|rule) != 0 || steering && i == 0:
			if len(subject(wordsOf(sentence))) >= 2 {
				d.decisions = append(d.decisions, point{sentence, weightPrompt})
			}
		}
	}
}

// reply reads what the model said. The last reply's first statement of what was done needs no cue.
func (d *digest) reply(said []string, last bool) {
	for _, sentence := range said {
		switch found := cues.in(sentence); {
		case asks(sentence) || found&(musing|chore) != 0 || narrates(sentence) || !quotable(sentence):
		case strings.HasSuffix(sentence, ":"):
			// It introduces a list or code, and stands without them only if it names both sides of a choice.
			if strings.Contains(sentence, " instead of ") || strings.Contains(sentence, " rather than ") {
				d.decisions = append(d.decisions, point{strings.TrimSuffix(sentence, ":"), weightReply})
			}
		case found&cause != 0:
			d.reasons = append(d.reasons, point{sentence, weightReply})
		case found&choice != 0:
			d.decisions = append(d.decisions, point{sentence, weightReply})
		case last && (done(sentence) != "" || !english(sentence)) && len(subject(wordsOf(sentence))) >= 4:
			d.decisions, last = append(d.decisions, point{sentence, weightOutcome}), false
		}
	}
}

func asks(sentence string) bool {
	return strings.HasSuffix(sentence, "?") || strings.HasSuffix(sentence, "？")
}

// quotable rules out what is too long, what a program printed, and what makes no sense without the sentence before.
func quotable(sentence string) bool {
	_, leans := cutPhrase(sentence, []string{"it", "it's", "they", "that", "that's", "this is", "this was", "these", "those", "both", "so", "but", "otherwise"})
	return utf8.RuneCountInString(sentence) <= maxQuote && !pasted(sentence) && (!leans || len(subject(wordsOf(sentence))) >= 7 || strings.Contains(sentence, "because"))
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
