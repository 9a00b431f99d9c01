// Package markdown writes tasklets as CommonMark. It is pure.
//
// What users and models wrote goes through Inline, Code or Block, so it can
// never become a tag, an image, a link or a heading of the document.
package markdown

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/story"
)

var (
	// markup matches what can start a construct within a line, a forge's bare links and mentions included.
	markup    = lazy("[\\\\`*_\\[\\]<>&|~#!$@:]|(?i)www\\.")
	listStart = lazy(`^(\d*)([-+=.)])`)
)

// lazy keeps compiling out of every command's start.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Inline makes text mean itself, on one line.
func Inline(text string) string {
	escaped := markup().ReplaceAllStringFunc(oneLine(text), func(found string) string {
		return found[:len(found)-1] + `\` + found[len(found)-1:]
	})
	return listStart().ReplaceAllString(escaped, `$1\$2`)
}

// Code puts text in a code span, on one line.
func Code(text string) string {
	text = oneLine(text)
	fence := fenceFor(text, 1)
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// Block puts text in a code block that nothing in it can close.
func Block(text string) string { return Fenced("text", text) }

// Fenced is Block with the name of a language, which must be a plain word.
func Fenced(language, text string) string {
	if !plain(text) {
		text = strings.Map(func(r rune) rune {
			if (r < ' ' || r > '~') && r != '\n' && r != '\t' && unseen(r) {
				return unicode.ReplacementChar
			}
			return r
		}, strings.ReplaceAll(text, "\r\n", "\n"))
	}
	fence := fenceFor(text, 3)
	return fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}

// plain reports whether text is all visible ASCII and white space, as most code is.
func plain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c > '~' || c < ' ' && c != '\n' && c != '\t' {
			return false
		}
	}
	return true
}

func fenceFor(text string, shortest int) string {
	for {
		start := strings.IndexByte(text, '`')
		if start < 0 {
			return strings.Repeat("`", shortest)
		}
		rest := strings.TrimLeft(text[start:], "`")
		shortest, text = max(shortest, len(text)-start-len(rest)+1), rest
	}
}

// unseen reports whether a character would steer a terminal or reorder the text after it.
func unseen(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unseen(r) }), " ")
}

// Tasklet writes a tasklet's summary, facts and conversation under a heading of the given level, from 1 to 5.
func Tasklet(t api.Tasklet, tests *api.Tests, level int) string {
	parts := []string{strings.Repeat("#", level) + " " + Inline(t.Title)}
	var points []string
	for _, line := range Gist(t) {
		points = append(points, "> - "+line[0]+": "+Inline(line[1]))
	}
	if len(points) > 0 {
		parts = append(parts, "> **Summary**\n>\n"+strings.Join(points, "\n"))
	}
	parts = append(parts, Facts(t, tests))
	return strings.Join(append(parts, Conversation(t.Prompts, level+1)...), "\n\n") + "\n"
}

// Gist labels the lines of a summary that the title has not already said.
func Gist(t api.Tasklet) (lines [][2]string) {
	add := func(label string, texts ...string) {
		for _, text := range texts {
			if text != "" && text != t.Title && text != t.Title+"." {
				lines = append(lines, [2]string{label, text})
			}
		}
	}
	add("Intent", t.Summary.Intent)
	add("Decision", t.Summary.Decisions...)
	add("Reason", t.Summary.Reasons...)
	add("Summary by", t.Summary.Model)
	return lines
}

// Conversation gives the blocks of some prompts, each under a heading of the given level.
func Conversation(prompts []api.Prompt, level int) (parts []string) {
	heading := strings.Repeat("#", level)
	for _, prompt := range prompts {
		kind := "Build"
		if prompt.Type == "plan" {
			kind = "Plan"
		}
		parts = append(parts, strings.TrimSpace(heading+" "+kind+" "+when(prompt.Timestamp)), Block(prompt.Text))
		for _, q := range prompt.Questions {
			parts = append(parts, question(q)...)
		}
		parts = append(parts, commands(prompt.Commands)...)
		if prompt.Reply != "" {
			parts = append(parts, "Reply:", Block(prompt.Reply))
		}
	}
	return parts
}

// commands lists the notable ones, each with how it ended.
func commands(all []api.Command) []string {
	if len(all) == 0 {
		return nil
	}
	heading, notable := story.Listing(all)
	var rows []string
	for _, command := range notable {
		rows = append(rows, "- "+story.Outcome(command)+": "+Code(story.Brief(command.Text))+story.Timing(command))
	}
	return []string{heading + ":", strings.Join(rows, "\n")}
}

func when(timestamp string) string {
	if timestamp == "" {
		return ""
	}
	return Code(timestamp)
}

// Facts lists what is known of a tasklet besides its conversation. Tests may be nil.
func Facts(t api.Tasklet, tests *api.Tests) string {
	rows := []string{"- Tasklet: " + Code(t.ID)}
	list := func(name string, values ...string) {
		var spans []string
		for _, value := range values {
			if value != "" {
				spans = append(spans, Code(value))
			}
		}
		if len(spans) > 0 {
			rows = append(rows, "- "+name+": "+strings.Join(spans, ", "))
		}
	}
	list("Author", t.Author)
	list("Model", t.Model)
	list("Read from", string(t.Source))
	if t.Imported {
		rows = append(rows, "- Imported from a transcript")
	}
	if tests != nil && tests.Command != "" {
		rows = append(rows, "- Tests: "+tests.Text+": "+Code(story.Brief(tests.Command)))
	} else if tests != nil {
		rows = append(rows, "- Tests: "+tests.Text)
	}
	if t.Cost > 0 {
		rows = append(rows, fmt.Sprintf("- Cost: $%.2f", max(t.Cost, 0.01)))
	}
	for _, name := range slices.Sorted(maps.Keys(t.Vars)) {
		list("Variable "+Code(name), t.Vars[name])
	}
	list("Files", t.Files...)
	list("Commits", t.Commits...)
	return strings.Join(rows, "\n")
}

func question(q api.Question) []string {
	var rows []string
	for _, option := range q.Options {
		if !slices.Contains(q.Answers, option) {
			rows = append(rows, "- [ ] "+Inline(option))
		}
	}
	var chosen []string
	for _, answer := range q.Answers {
		chosen = append(chosen, "- [x] "+Inline(answer))
	}
	parts := []string{"Question: " + Inline(q.Text)}
	if len(q.Answers) == 0 {
		parts[0] += " (dismissed)"
	}
	if rows = append(chosen, rows...); len(rows) > 0 {
		parts = append(parts, strings.Join(rows, "\n"))
	}
	return parts
}
