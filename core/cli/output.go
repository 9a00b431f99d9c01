package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/term"
)

// colorMode is the value of --color.
type colorMode string

var colorModes = []string{"auto", "always", "never"}

func (m *colorMode) String() string { return string(*m) }
func (m *colorMode) Type() string   { return "string" }

func (m *colorMode) Set(value string) error {
	if !slices.Contains(colorModes, value) {
		return errors.New("use auto, always or never")
	}
	*m = colorMode(value)
	return nil
}

// paint styles text that is already safe, if colour is wanted.
func (a *app) paint(style term.Style, text string) string {
	if a.color == "" || a.color == "auto" {
		a.color = "never"
		if a.env.Terminal && a.host.System.Getenv("NO_COLOR") == "" && a.host.System.Getenv("TERM") != "dumb" {
			a.color = "always"
		}
	}
	if a.color == "never" {
		return text
	}
	return style.Paint(text)
}

// columns is the terminal's width, or zero when output should not be fitted to one.
func (a *app) columns() int {
	if !a.env.Terminal {
		return 0
	}
	return a.env.Width
}

// println writes one line of the result from parts that are already safe.
func (a *app) println(parts ...string) {
	for _, part := range parts {
		_, _ = a.out.WriteString(part)
	}
	_ = a.out.WriteByte('\n')
}

// printProse writes a user's or a model's text behind a margin, wrapped to the terminal.
func (a *app) printProse(margin string, style term.Style, text string) {
	const narrowest, widest = 20, 100
	for _, line := range term.Lines(strings.Trim(text, "\r\n")) {
		if line == "" {
			a.println(strings.TrimRight(margin, " "))
			continue
		}
		pieces := []string{line}
		if columns := a.columns(); columns > 0 {
			pieces = term.Wrap(line, max(narrowest, min(columns, widest)-term.Width(margin)))
		}
		for _, piece := range pieces {
			a.println(margin, a.paint(style, piece))
		}
	}
}

// sourceLine makes a line of a file fit to stand behind a margin.
func (a *app) sourceLine(text string) string {
	if a.env.Terminal {
		return term.ExpandTabs(term.Line(text))
	}
	return term.Line(text)
}

// cell makes text fit for a column of a table.
func cell(text string) string { return strings.ReplaceAll(term.Line(text), "\t", " ") }

func jsonFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("json", false, "print JSON")
}

// printJSON indents for a terminal, and otherwise writes one line.
func (a *app) printJSON(value any) error { return a.encode(value, a.env.Terminal) }

func (a *app) encode(value any, indent bool) error {
	var document bytes.Buffer
	encoder := json.NewEncoder(&document)
	encoder.SetEscapeHTML(false)
	if indent {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := a.out.Write(term.JSON(document.Bytes()))
	return err
}

// say writes a message to stderr.
func (a *app) say(message string) { a.writeMessage("tracelet: " + strings.TrimSpace(message)) }

func (a *app) warn(warnings []string) {
	for _, warning := range warnings {
		a.say("warning: " + warning)
	}
}

func (a *app) writeMessage(message string) {
	// On a terminal the two streams must stay in order.
	_ = a.out.Flush()
	_, _ = io.WriteString(a.host.Stderr, strings.Join(term.Lines(message), "\n")+"\n")
}

// short abbreviates a tasklet's or a commit's id.
func short(id string) string { return term.Line(id[:min(len(id), shortLength)]) }

const shortLength = 8

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
