package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/term"
)

// printConversation prints all of a tasklet, with nothing folded away.
func (a *app) printConversation(tasklet api.Tasklet) {
	whole := api.Story{Tasklet: tasklet}
	for _, prompt := range tasklet.Prompts {
		whole.Turns = append(whole.Turns, api.Turn{Prompt: prompt})
	}
	a.printStory(whole, telling{full: true})
}

func (a *app) printFacts(tasklet api.Tasklet) {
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
}

// printTurn prints a prompt and what came of it, and reports whether it left anything out.
func (a *app) printTurn(turn api.Turn, heading string, full bool) (folded bool) {
	if turn.Forgotten {
		turn.Text = "(forgotten)"
	}
	heading += " (" + cell(turn.Type) + ")"
	if full || turn.Parts == nil {
		a.printSpeech(term.Cyan, heading, turn.Text)
	} else {
		folded = true
		a.println()
		a.println("  ", a.paint(term.Cyan, heading))
		for _, part := range turn.Parts {
			if part.Folded != "" {
				a.println("   ", a.paint(term.Dim, "[folded: "+part.Folded+"]"))
			} else if strings.TrimSpace(part.Text) != "" {
				a.printProse("    ", term.Plain, part.Text)
			}
		}
	}
	for _, question := range turn.Questions {
		a.printQuestion(question)
	}
	folded = a.printCommands(turn, full) || folded
	if strings.TrimSpace(turn.Reply) != "" {
		a.printSpeech(term.Green, "Reply", turn.Reply)
	}
	return folded
}

// printSummary prints nothing when the title has said it all.
func (a *app) printSummary(tasklet api.Tasklet) (printed bool) {
	summary, heading := tasklet.Summary, "Summary"
	if summary.Model != "" {
		heading += " (written by the model " + cell(summary.Model) + ")"
	} else if len(summary.Decisions)+len(summary.Reasons) == 0 && (summary.Intent == "" || summary.Intent == tasklet.Title) {
		return false
	}
	a.printSpeech(term.Yellow, heading, summary.Intent)
	a.printPoints("Decisions", summary.Decisions)
	a.printPoints("Reasons", summary.Reasons)
	return true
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
