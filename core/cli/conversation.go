package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/term"
)

// printConversation prints a tasklet's heading and summary, then its prompts, oldest first.
func (a *app) printConversation(tasklet api.Tasklet) {
	a.println(a.paint(term.Yellow, "tasklet "+short(tasklet.ID)), "  ", a.paint(term.Bold, cell(tasklet.Title)))
	a.printField("Author", tasklet.Author)
	a.printField("Date", dateAndAge(tasklet.Timestamp, a.host.System.Now()))
	a.printField("Model", tasklet.Model)
	a.printField("Session", strings.TrimSpace(tasklet.Tool+" "+tasklet.SessionID))
	if tasklet.Source == api.SourceGitAI {
		a.printField("Source", "a git-ai note")
	}
	if tasklet.Imported {
		a.printField("Source", "imported from a transcript")
	}
	if len(tasklet.NoBefore) > 0 {
		a.printField("Before", "not known in full for "+strings.Join(tasklet.NoBefore, ", "))
	}
	a.printField("Vars", strings.Join(labels(tasklet.Vars), ", "))
	a.printField("Usage", usage(tasklet))
	a.printField("Commits", strings.Join(shortAll(tasklet.Commits), " "))
	a.printSummary(tasklet)

	if tasklet.Absent != "" {
		return
	}
	for _, prompt := range tasklet.Prompts {
		if prompt.Forgotten {
			prompt.Text = "(forgotten)"
		}
		a.printSpeech(term.Cyan, "Prompt ("+cell(prompt.Type)+")", prompt.Text)
		for _, question := range prompt.Questions {
			a.printQuestion(question)
		}
		if strings.TrimSpace(prompt.Reply) != "" {
			a.printSpeech(term.Green, "Reply", prompt.Reply)
		}
	}
}

// printSummary prints nothing when the title has said it all.
func (a *app) printSummary(tasklet api.Tasklet) {
	summary, heading := tasklet.Summary, "Summary"
	if summary.Model != "" {
		heading += " (written by the model " + cell(summary.Model) + ")"
	} else if len(summary.Decisions)+len(summary.Reasons) == 0 && (summary.Intent == "" || summary.Intent == tasklet.Title) {
		return
	}
	a.printSpeech(term.Yellow, heading, summary.Intent)
	a.printPoints("Decisions", summary.Decisions)
	a.printPoints("Reasons", summary.Reasons)
}

func (a *app) printPoints(heading string, points []string) {
	if len(points) > 0 {
		a.println("    ", a.paint(term.Dim, heading+":"))
	}
	for _, point := range points {
		a.printProse("      ", term.Plain, "- "+point)
	}
}

func (a *app) printField(name, value string) {
	if value != "" {
		a.println(a.paint(term.Dim, term.Pad(name+":", len("Commits: "))), cell(value))
	}
}

// printSpeech indents text further than any heading, so that it cannot pass for one.
func (a *app) printSpeech(style term.Style, heading, text string) {
	a.println()
	a.println("  ", a.paint(style, heading))
	a.printProse("    ", term.Plain, text)
}

func (a *app) printQuestion(question api.Question) {
	a.printSpeech(term.Magenta, "Question", question.Text)
	for _, option := range question.Options {
		if slices.Contains(question.Answers, option) {
			a.printProse("    ", term.Bold, "[x] "+option)
		} else {
			a.printProse("    ", term.Dim, "[ ] "+option)
		}
	}
	for _, answer := range question.Answers {
		if !slices.Contains(question.Options, answer) {
			a.printProse("    ", term.Bold, "Answer: "+answer)
		}
	}
	if len(question.Answers) == 0 {
		a.printProse("    ", term.Dim, "Dismissed without an answer.")
	}
}

// usage is empty when the agent reported none.
func usage(tasklet api.Tasklet) string {
	var parts []string
	for _, kind := range []struct {
		count int
		name  string
	}{
		{tasklet.Tokens.Input, "in"},
		{tasklet.Tokens.Output, "out"},
		{tasklet.Tokens.Reasoning, "reasoning"},
		{tasklet.Tokens.CacheRead + tasklet.Tokens.CacheWrite, "cached"},
	} {
		switch {
		case kind.count == 0:
		case len(parts) == 0:
			parts = append(parts, plural(kind.count, "token")+" "+kind.name)
		default:
			parts = append(parts, fmt.Sprint(kind.count, " ", kind.name))
		}
	}
	if tasklet.Cost > 0 {
		parts = append(parts, fmt.Sprintf("$%.4f", tasklet.Cost))
	}
	return strings.Join(parts, ", ")
}

func shortAll(ids []string) []string {
	shortened := make([]string, len(ids))
	for i, id := range ids {
		shortened[i] = short(id)
	}
	return shortened
}
