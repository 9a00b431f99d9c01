package decisions

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/imports"
	"github.com/tracelet/tracelet/core/internal/publish"
	"github.com/tracelet/tracelet/core/internal/tasklet"
	"github.com/tracelet/tracelet/predicate"
)

const (
	// maxTasklets keeps a much-edited file's predicate readable.
	maxTasklets = 20
	idLength    = 8
	// noDecisions fills the required fields of a file that has no traced line.
	noDecisions = "No decisions are recorded for this file yet."
)

// Author is a tasklet whose lines survive in a file.
type Author struct {
	api.Tasklet
	Lines int
}

// draft is what the generator offers. Its only words of its own are labels.
type draft struct {
	predicate.Predicate
	sections, tasklets []string
}

func (t Tree) draft(source, text string, authors []Author, filter *publish.Filter) draft {
	d := draft{Predicate: predicate.Predicate{OneLiner: noDecisions, Short: noDecisions}}
	found := imports.Scan(t, source, text)
	for _, name := range found.Packages {
		d.Dependencies = append(d.Dependencies, oneLine(filter.Text(name)))
	}
	for _, file := range found.Files {
		d.Relationships = append(d.Relationships, predicate.Relationship{Target: gitpath.Quote(file), Type: "imports"})
	}
	for _, file := range found.Tested {
		d.Relationships = append(d.Relationships, predicate.Relationship{Target: gitpath.Quote(file), Type: "tests"})
	}

	// The tasklet that wrote the most lines says best what the file is for.
	authors = slices.DeleteFunc(slices.Clone(authors), func(a Author) bool { return len(a.Prompts) == 0 })
	slices.SortStableFunc(authors, func(a, b Author) int { return cmp.Compare(b.Lines, a.Lines) })
	authors = authors[:min(len(authors), maxTasklets)]
	var intents, points []string
	sections := map[string]string{}
	for _, author := range authors {
		told := retell(filter.Tasklet(author.Tasklet))
		if len(intents) == 0 {
			d.OneLiner = clip(cmp.Or(told.Intent, path.Base(gitpath.Quote(source))), predicate.MaxOneLiner)
		}
		intents, points = append(intents, told.Intent), slices.Concat(points, told.Decisions, told.Reasons)
		d.Alternatives = append(d.Alternatives, told.alternatives...)
		sections[author.ID] = told.section(author.Tasklet)
		d.tasklets = append(d.tasklets, author.ID[:min(len(author.ID), idLength)])
	}
	if len(authors) == 0 {
		return d
	}
	d.Short = cmp.Or(fit(slices.Concat(intents[:1], points, intents[1:]), predicate.MaxShort), d.OneLiner)
	slices.SortStableFunc(authors, func(a, b Author) int { return when(a.Tasklet).Compare(when(b.Tasklet)) })
	for _, author := range authors {
		d.sections = append(d.sections, sections[author.ID])
	}
	return d
}

// telling is a tasklet's summary, fit to be committed.
type telling struct {
	api.Summary
	title        string
	alternatives []string
}

// retell puts each part of a redacted tasklet on one line.
func retell(t api.Tasklet) telling {
	each := func(texts []string) []string {
		texts = slices.Clone(texts)
		for i := range texts {
			texts[i] = oneLine(texts[i])
		}
		return texts
	}
	var told telling
	var questions []api.Question
	prompts := slices.Clone(t.Prompts)
	for i, p := range prompts {
		prompts[i].Questions = nil
		for _, q := range p.Questions {
			q = api.Question{Text: oneLine(q.Text), Options: each(q.Options), Answers: each(q.Answers)}
			prompts[i].Questions, questions = append(prompts[i].Questions, q), append(questions, q)
			for _, option := range q.Options {
				// A dismissed question turned nothing down.
				if len(q.Answers) > 0 && option != "" && !slices.Contains(q.Answers, option) {
					told.alternatives = append(told.alternatives, fmt.Sprintf("%s (not chosen for: %s)", clip(option, 200), clip(q.Text, 200)))
				}
			}
		}
	}
	summary := tasklet.Summarise(prompts)
	if t.Summary.Model != "" {
		summary = t.Summary
	}
	told.Summary = api.Summary{Intent: oneLine(summary.Intent), Decisions: each(summary.Decisions), Reasons: each(summary.Reasons), Model: oneLine(summary.Model)}
	// A summary has room for few answers, and a model's may have none. Each is a person's own decision.
	for _, q := range questions {
		for _, answer := range tasklet.Summarise([]api.Prompt{{Questions: []api.Question{q}}}).Decisions {
			if answer = oneLine(answer); !slices.Contains(told.Decisions, answer) {
				told.Decisions = append(told.Decisions, answer)
			}
		}
	}
	if told.title = oneLine(tasklet.Title(prompts)); tasklet.HasGivenTitle(t) {
		told.title = oneLine(t.Title)
	}
	return told
}

func (told telling) section(t api.Tasklet) string {
	parts := []string{"## " + escape(told.title)}
	if strings.TrimRight(told.Intent, ".") != strings.TrimRight(told.title, ".") && told.Intent != "" {
		parts = append(parts, escape(told.Intent))
	}
	for i, points := range [][]string{told.Decisions, told.Reasons} {
		if len(points) > 0 {
			parts = append(parts, []string{"**Decisions**", "**Reasons**"}[i], "- "+strings.Join(escapeAll(points), "\n- "))
		}
	}
	credit := fmt.Sprintf("%s%.*s, %s", creditPrefix, idLength, t.ID, when(t).Format("2006-01-02"))
	if told.Model != "" {
		credit += ", summarised by " + escape(told.Model)
	}
	return strings.Join(append(parts, credit+"."), "\n\n")
}

// oneLine also drops what XML cannot hold.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\ufffd"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == 0xfffe || r == 0xffff
	}), " ")
}

// clip cuts text to a number of characters, between words where it can.
func clip(text string, limit int) string {
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	text = string(runes[:limit-1])
	if i := strings.LastIndexByte(text, ' '); i > len(text)/2 {
		text = text[:i]
	}
	return text + "…"
}

// fit joins as many whole sentences as the limit allows.
func fit(sentences []string, limit int) string {
	var kept []string
	for _, sentence := range sentences {
		if sentence = clip(sentence, limit-1); sentence == "" {
			continue
		}
		if runes := []rune(sentence); !strings.ContainsRune(".?!…。？！", runes[len(runes)-1]) {
			sentence += "."
		}
		if longer := append(kept, sentence); !slices.Contains(kept, sentence) && len([]rune(strings.Join(longer, " "))) <= limit {
			kept = longer
		}
	}
	return strings.Join(kept, " ")
}
