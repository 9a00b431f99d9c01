package tasklet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/outline"
)

const maxTitle = 72

// origin is the part of a conversation that gave a title.
type origin int

const (
	fromPlan origin = iota + 1
	fromRequest
	fromAgent
	fromDiff
)

type candidate struct {
	title string
	from  origin
}

// Title is one line that names the change that some prompts led to.
func Title(prompts []api.Prompt) string { return TitleOf(api.Tasklet{Prompts: prompts}) }

// TitleOf derives a tasklet's title from its prompts, its files and a model's summary, without its diff.
func TitleOf(t api.Tasklet) string { return TitleWith(t, nil) }

// TitleWith is TitleOf with the outline of the diff.
func TitleWith(t api.Tasklet, o outline.Outline) string {
	c := changeOf(t.Files, o)
	if title := named(choose(t.Prompts, c), t.Summary); title != "" {
		return title
	}
	return lastResort(t.Prompts, c)
}

// Line makes a title of text that is no prompt.
func Line(text string) string { return oneLine(text, maxTitle) }

// named is the name that a model's summary or the conversation gives the change, or empty.
func named(found candidate, summary api.Summary) string {
	if said := sentences(summary.Intent); summary.Model != "" && len(said) > 0 {
		if title := shorten(tidy(said[0])); !strings.HasSuffix(title, "…") {
			return title
		}
	}
	return found.title
}

// choose takes the first candidate that stands on its own, and that the diff bears out.
func choose(prompts []api.Prompt, c change) candidate {
	if len(prompts) == 0 {
		return candidate{}
	}
	first, _ := opening(prompts)
	last := prompts[len(prompts)-1]
	last.Text = ownWords(last.Text)
	// People ask in other words than their code has. An agent reports in the code's.
	const some, half = 0.25, 0.5
	for _, prompt := range slices.Backward(prompts[first:]) {
		if heading := planHeading(prompt); heading != "" {
			return candidate{shorten(heading), fromPlan}
		}
	}
	committed := commitSubject(last.Commands)
	if _, said, typed := strings.Cut(committed, ": "); typed && !specific(said, 2) || !c.has(committed, some) || c.misreads(committed) {
		committed = ""
	}
	if evident := c.evident(); evident != "" && committed == "" {
		return candidate{evident, fromDiff}
	}
	asked := wish(prompts[first].Text)
	if !c.has(shorten(asked), some) || pointsBack(asked) || isTemplate(ownWords(prompts[first].Text)) && c.outline.IsProse() {
		asked = ""
	}
	// A request that many turns have followed may no longer be what was done.
	recent := len(prompts)-first <= 2 && namesChange(asked, 3) && c.has(shorten(asked), half)
	if recent || prompts[first].Type == "plan" && namesChange(asked, 2) {
		return candidate{shorten(asked), fromRequest}
	}
	if committed != "" {
		return candidate{shorten(committed), fromAgent}
	}
	// A short command that leans on nothing else needs to name only one thing.
	whole := len(last.Text) <= maxTitle && !mentions(last.Text, vague) && !mentions(last.Text, pointers) && namesChange(asked, 1)
	if (whole || namesChange(asked, 2) && len(substance(asked)) > 0 && c.has(shorten(asked), half)) && first == len(prompts)-1 {
		return candidate{shorten(asked), fromRequest}
	}
	topic := last.Text
	if before := len(prompts) - 2; before >= 0 && len(things(wordsOf(firstLine(last.Text)))) == 0 {
		offered := offer(prompts[before].Reply)
		if namesChange(offered, 2) && !turnsDown(last.Text) && c.has(offered, half) {
			return candidate{shorten(offered), fromAgent}
		}
		topic = offered + " " + ownWords(prompts[before].Text)
	}
	along, report := closing(last.Reply)
	if stated := statement(along, report, topic, c); stated != "" {
		return candidate{c.placed(stated), fromAgent}
	}
	if namesChange(asked, 1) && (c.words == nil || len(substance(asked)) > 1) {
		return candidate{shorten(asked), fromRequest}
	}
	if c.words != nil && !c.lenient && !c.adds() {
		c.lenient = true
		return choose(prompts, c)
	}
	return candidate{}
}

// continued is the title of the tasklet before, if all that the user said since is "go on".
func (s *Session) continued(last string) string {
	for range MaxContinued {
		if !s.Continues(last) {
			break
		}
		at := slices.Index(s.turns, s.byID[last])
		if at == 0 || !s.turns[at-1].changed || s.turns[at-1].undone {
			break
		}
		last = s.turns[at-1].prompt.PromptID
		var prompts []api.Prompt
		for _, t := range s.group(last) {
			prompts = append(prompts, t.describe())
		}
		// A title that was cut may end inside a secret, which this tasklet's own text would not reveal to redaction.
		if title := choose(prompts, change{}).title; title != "" && !strings.HasSuffix(title, "…") {
			return title
		}
	}
	return ""
}

// MaxContinued is how many tasklets back a continuation looks for its title.
const MaxContinued = 5

// Continues reports whether the tasklet that a prompt ends is that prompt alone, which only says to go on.
func (s *Session) Continues(last string) bool {
	group := s.group(last)
	if len(group) == 1 && group[0].carriesOn == nil {
		group[0].carriesOn = new(carriesOn(group[0].prompt.Text))
	}
	return len(group) == 1 && *group[0].carriesOn
}

func carriesOn(prompt string) bool {
	words := wordsOf(firstLine(ownWords(prompt)))
	rest := slices.DeleteFunc(subject(words), func(word string) bool { return slices.Contains(onwards, word) })
	return len(rest) == 0 && slices.ContainsFunc(words, func(word string) bool { return slices.Contains(onwards, word) })
}

var onwards = strings.Fields(`again carry continue finish going keep proceed resume retry try`)

var faults = strings.Fields(`aren't broken crash crashes doesn't fail failing fails isn't missing panics wrong`)

// lastResort is the prompt's own first words if they tell anything, or else what the diff tells.
func lastResort(prompts []api.Prompt, c change) string {
	first, line := opening(prompts)
	if line != "" && pasted(line) {
		said := sentences(ownWords(prompts[first].Text))
		if at := slices.IndexFunc(said, func(sentence string) bool { return tells(sentence) && specific(sentence, 3) }); at >= 0 {
			line = tidy(said[at])
		}
	}
	// In a conversation of a few words, those words are all that sets it apart.
	const fewWords = 40
	terse := line != "" && len(prompts) == 1 && len(prompts[0].Text)+len(prompts[0].Reply) < fewWords
	// If a long English reply states no change, the prompt reported a fault or was a remark, unless it names several things.
	if len(c.files) > 0 && line != "" && english(line) && strings.Count(prompts[len(prompts)-1].Reply, " the ") > 3 {
		if tells(line) && specific(line, 2) && mentions(line, faults) && command(line, plain) == "" && c.has(line, 0.25) {
			return shorten("Fix: " + tidy(unlink(line)))
		}
		if !specific(line, 5) {
			line = ""
		}
	}
	// A remark that led to a large change tells less than its names do.
	if len(c.files) == 0 || terse || tells(line) && (c.words == nil || !english(line) || !mentions(line, commonWords) && len(wordsOf(line)) > 2) {
		return cmp.Or(shorten(unlink(line)), "(no prompt text)")
	}
	return c.told()
}
