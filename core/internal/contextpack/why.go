package contextpack

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/markdown"
	"github.com/tracelet/tracelet/core/internal/story"
)

// notes is plain text in the making, which ends up in one fence.
type notes struct{ strings.Builder }

func (n *notes) field(name, value string) {
	if value = strings.TrimSpace(value); strings.Contains(value, "\n") {
		n.WriteString(name + ":\n  " + strings.ReplaceAll(value, "\n", "\n  ") + "\n")
	} else if value != "" {
		n.WriteString(name + ": " + value + "\n")
	}
}

// A teller writes one subject at growing length.
type teller struct {
	notes
	*part
	redact  func(string) string
	heading string
}

// say redacts each value by itself, so that neither its label nor its margin hides a secret.
func (t *teller) say(name string, values ...string) {
	for _, value := range values {
		t.field(name, t.redact(value))
	}
}

// stop makes a form of all that has been said.
func (t *teller) stop(weight int, shortfall string) {
	text := t.heading + "\n" + markdown.Block(t.String())
	if last := len(t.forms) - 1; last >= 0 && t.forms[last].text == text {
		return
	}
	t.forms = append(t.forms, form{text, weight, shortfall})
}

// newTeller starts a part about some files. It is as relevant as the most
// relevant of them and, unless that one matters much, is dropped with it.
func (b *Builder) newTeller(s section, name, heading string, files []string) *teller {
	p := &part{section: s, name: name, rank: rankChanged}
	for _, file := range files {
		if of := b.files[file]; of != nil {
			if of.rank == rankOther {
				of.rank = rankExplained
			}
			if p.needs == nil || of.rank < p.rank {
				p.rank, p.needs = of.rank, of
			}
		}
	}
	if p.rank <= rankChanged {
		p.needs = nil
	}
	return &teller{part: p, redact: b.Filter.Text, heading: "### " + heading}
}

// AddPredicate tells the predicate of a file that has been added.
func (b *Builder) AddPredicate(p api.Predicate, stale bool) {
	source, file := gitpath.Unquote(p.Source), gitpath.Unquote(p.Path)
	delete(b.omitted, api.Omission{Path: b.relative(file), Reason: reasonPredicate})
	if p.OneLiner+p.Short+p.Long == "" {
		b.Omit(file, "a predicate that cannot be read")
		return
	}
	t := b.newTeller(sectionPredicates, b.relative(source), "Predicate of "+b.code(source), []string{source})
	if stale {
		t.say("Caution", "the file has changed since this was written")
	}
	t.say("Purpose", p.OneLiner)
	t.stop(1, "cut to its one-liner")
	t.say("In short", p.Short)
	t.stop(15, "cut to its short form")
	t.say("In full", p.Long)
	t.say("Alternative", p.Alternatives...)
	t.say("Trade-off", p.Tradeoffs...)
	t.say("Patterns", strings.Join(p.Patterns, ", "))
	t.say("Built on", strings.Join(slices.Concat(p.Frameworks, p.Dependencies), ", "))
	for _, r := range p.Relationships {
		t.say("Relationship", strings.TrimSuffix(r.Type+" "+r.Target+": "+r.Description, ": "))
	}
	t.stop(25, "")
	b.add(t.part)
}

// AddTasklet tells a tasklet, given the lines that it wrote in each file. The
// subject of a request comes with its conversation, and any other with its summary. Tests may be nil.
func (b *Builder) AddTasklet(tasklet api.Tasklet, tests *api.Tests, lines map[string][]api.Range, subject bool) {
	files := slices.Sorted(maps.Keys(lines))
	t := b.newTeller(sectionTasklets, "tasklet "+tasklet.ID, "Tasklet "+markdown.Code(tasklet.ID), files)
	if subject {
		t.rank, t.needs = rankFocus, nil
	}
	t.say("Title", tasklet.Title)
	for _, file := range files {
		t.say("Wrote", b.spell(b.relative(file))+" "+spans(lines[file]))
	}
	if tasklet.Summary.Intent != tasklet.Title {
		t.say("Intent", tasklet.Summary.Intent)
	}
	t.say("Decision", tasklet.Summary.Decisions...)
	t.say("Reason", tasklet.Summary.Reasons...)
	t.say("Summarised by the model", tasklet.Summary.Model)
	for _, name := range slices.Sorted(maps.Keys(tasklet.Vars)) {
		t.say("Variable", name+"="+tasklet.Vars[name])
	}
	if tests != nil {
		t.say("Tests", strings.TrimSuffix(tests.Text+": "+story.Brief(tests.Command), ": "))
	}
	if !subject {
		t.stop(2, "")
		b.add(t.part)
		return
	}
	t.stop(-1, "cut to its summary")
	t.say("Date", tasklet.Timestamp)
	t.say("Model", tasklet.Model)
	for _, prompt := range tasklet.Prompts {
		t.WriteString("\n")
		t.say("Prompt ("+prompt.Type+")", prompt.Text)
		for _, q := range prompt.Questions {
			t.say("Question", q.Text)
			t.say("Option", q.Options...)
			t.say("Answer", q.Answers...)
		}
		heading, notable := story.Listing(prompt.Commands)
		var rows []string
		for _, command := range notable {
			rows = append(rows, story.Outcome(command)+": "+story.Brief(t.redact(command.Text))+story.Timing(command))
		}
		t.field(heading, strings.Join(rows, "\n"))
		t.say("Reply", prompt.Reply)
	}
	t.stop(5, "")
	b.add(t.part)
}

func spans(ranges []api.Range) string {
	const most = 12
	var words []string
	for _, r := range ranges[:min(len(ranges), most)] {
		word := fmt.Sprint(r.Start)
		if r.End > r.Start {
			word += fmt.Sprint("-", r.End)
		}
		if r.Origin == api.OriginMixed {
			word += " (then edited by a person)"
		}
		words = append(words, word)
	}
	if len(ranges) > most {
		words = append(words, "and more")
	}
	return strings.Join(words, ", ")
}
