package tasklet

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tracelet/tracelet/core/internal/api"
)

const maxTitle = 72

// origin is the part of a conversation that gave a title.
type origin int

const (
	fromPlan origin = iota + 1
	fromRequest
	fromAgent
)

type candidate struct {
	title string
	from  origin
}

// Title is one line that names the change that some prompts led to.
func Title(prompts []api.Prompt) string { return TitleOf(api.Tasklet{Prompts: prompts}) }

// TitleOf derives a tasklet's title from its prompts, its files and a model's summary. It reads no diff, which a teammate lacks.
func TitleOf(t api.Tasklet) string {
	if title := named(t.Prompts, t.Files, t.Summary); title != "" {
		return title
	}
	return lastResort(t.Prompts, t.Files)
}

// Line makes a title of text that is no prompt.
func Line(text string) string { return oneLine(text, maxTitle) }

// named is the name that a model's summary or the conversation gives the change, or empty.
func named(prompts []api.Prompt, files []string, summary api.Summary) string {
	if said := sentences(summary.Intent); summary.Model != "" && len(said) > 0 {
		if title := shorten(tidy(said[0])); !strings.HasSuffix(title, "…") {
			return title
		}
	}
	return choose(prompts, files).title
}

// choose takes the first candidate that stands on its own.
func choose(prompts []api.Prompt, files []string) candidate {
	if len(prompts) == 0 {
		return candidate{}
	}
	first, _ := opening(prompts)
	last := prompts[len(prompts)-1]
	last.Text = ownWords(last.Text)
	for _, prompt := range slices.Backward(prompts[first:]) {
		if heading := planHeading(prompt); heading != "" {
			return candidate{shorten(heading), fromPlan}
		}
	}
	asked := wish(prompts[first].Text)
	// A request that many turns have followed may no longer be what was done.
	if recent := prompts[first].Type == "plan" || len(prompts)-first <= 2; recent && namesChange(asked, 3) && !pointsBack(asked) {
		return candidate{shorten(asked), fromRequest}
	}
	if subject := commitSubject(last.Commands); subject != "" {
		return candidate{shorten(subject), fromAgent}
	}
	// A short command that leans on nothing else needs to name only one thing.
	whole := len(last.Text) <= maxTitle && !mentions(last.Text, vague) && !mentions(last.Text, pointers) && namesChange(asked, 1)
	if (whole || namesChange(asked, 2) && len(substance(asked)) > 0) && first == len(prompts)-1 && !pointsBack(asked) {
		return candidate{shorten(asked), fromRequest}
	}
	topic := last.Text
	if before := len(prompts) - 2; before >= 0 && len(things(wordsOf(firstLine(last.Text)))) == 0 {
		offered := offer(prompts[before].Reply)
		if namesChange(offered, 2) && !turnsDown(last.Text) {
			return candidate{shorten(offered), fromAgent}
		}
		topic = offered + " " + ownWords(prompts[before].Text)
	}
	along, report := closing(last.Reply)
	if stated := statement(along, report, topic, files); stated != "" {
		return candidate{placed(stated, files), fromAgent}
	}
	if namesChange(asked, 1) {
		return candidate{shorten(asked), fromRequest}
	}
	return candidate{}
}

// placed says where a change was made, if its title names little else and one file holds all of it but the tests.
func placed(title string, files []string) string {
	if sources := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return mentions(file, testWords) }); len(sources) > 0 {
		files = sources
	}
	if len(files) != 1 || len(substance(title)) > 2 || mentions(title, testWords) || slices.ContainsFunc(strings.Fields(title), isFile) {
		return title
	}
	if whole := title + " in " + Line(path.Base(files[0])); len(whole) <= maxTitle {
		return whole
	}
	return title
}

// continued is the title of the tasklet before, if all that the user said since is "go on".
func (s *Session) continued(last string) string {
	const farthest = 5
	for range farthest {
		group := s.group(last)
		if len(group) != 1 || !carriesOn(group[0].prompt.Text) {
			break
		}
		at := slices.Index(s.turns, group[0])
		if at == 0 || !s.turns[at-1].changed || s.turns[at-1].undone {
			break
		}
		last = s.turns[at-1].prompt.PromptID
		var prompts []api.Prompt
		for _, t := range s.group(last) {
			prompts = append(prompts, t.describe())
		}
		// A title that was cut may end inside a secret, which this tasklet's own text would not reveal to redaction.
		if title := choose(prompts, nil).title; title != "" && !strings.HasSuffix(title, "…") {
			return title
		}
	}
	return ""
}

func carriesOn(prompt string) bool {
	words := wordsOf(firstLine(ownWords(prompt)))
	rest := slices.DeleteFunc(subject(words), func(word string) bool { return slices.Contains(onwards, word) })
	return len(rest) == 0 && slices.ContainsFunc(words, func(word string) bool { return slices.Contains(onwards, word) })
}

var onwards = strings.Fields(`again carry continue finish going keep proceed resume retry try`)

var faults = strings.Fields(`broken crash crashes fail failing fails panics`)

// lastResort is the prompt's own first words if they tell anything, or else the changed files.
func lastResort(prompts []api.Prompt, files []string) string {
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
	if len(files) > 0 && line != "" && english(line) && strings.Count(prompts[len(prompts)-1].Reply, " the ") > 3 {
		if tells(line) && specific(line, 2) && mentions(line, faults) && command(line, plain) == "" {
			return shorten("Fix: " + tidy(unlink(line)))
		}
		if !specific(line, 5) {
			line = ""
		}
	}
	if len(files) == 0 || terse || tells(line) {
		return cmp.Or(shorten(unlink(line)), "(no prompt text)")
	}
	verb := "Change "
	if len(prompts) > 0 {
		if name := symbol(prompts[len(prompts)-1].Reply); name != "" && len(name)+len(path.Base(files[0])) < maxTitle*2/3 {
			verb += name + " in "
		}
	}
	var names []string
	for _, file := range files[:min(len(files), 3)] {
		names = append(names, path.Base(file))
	}
	for ; ; names = names[:len(names)-1] {
		title := verb + strings.Join(slices.Compact(slices.Clone(names)), ", ")
		if more := len(files) - len(names); more > 0 {
			title += fmt.Sprintf(" and %d more", more)
		}
		if len(title) <= maxTitle || len(names) == 1 {
			return Line(title)
		}
	}
}

// symbol is the name from the code that the end of a reply has most often in code marks, or empty.
func symbol(reply string) (most string) {
	counts := map[string]int{}
	_, report := closing(reply)
	for _, sentence := range report {
		pieces := strings.Split(sentence, "`")
		for i := 1; i < len(pieces)-1; i += 2 {
			name := strings.TrimSuffix(pieces[i], "()")
			odd := strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) })
			// A plain word in code marks is as often a command or a value.
			if odd || len(name) < 4 || !strings.Contains(name, "_") && strings.ToLower(name[1:]) == name[1:] {
				continue
			}
			if counts[name]++; counts[name] > counts[most] {
				most = name
			}
		}
	}
	return most
}
