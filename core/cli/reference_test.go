package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/commands.md"
	want := reference((&app{}).rootCommand())
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Errorf("docs/commands.md is stale or unreadable (%v); run: %s", err, regenerate)
	}
}

const regenerate = "go test ./core/cli -run Reference -update"

func reference(root *cobra.Command) string {
	var page strings.Builder
	fmt.Fprintf(&page, "# Commands\n\n<!-- Generated from core/cli by: %s -->\n\n%s\n", regenerate, markdown(root.Long))
	commands := descendants(root)
	page.WriteString("\n| Command | Purpose |\n|---|---|\n")
	for _, command := range commands {
		path := command.CommandPath()
		fmt.Fprintf(&page, "| [`%s`](#%s) | %s |\n", path, strings.ReplaceAll(path, " ", "-"), command.Short)
	}
	page.WriteString("\nEvery command takes `--help` and the flags below. `tracelet --version` prints the release.\n")
	page.WriteString(flagTable(root))
	for _, command := range commands {
		fmt.Fprintf(&page, "\n## %s\n\n```text\n%s\n```\n\n%s\n", command.CommandPath(), command.UseLine(), markdown(command.Long))
		page.WriteString(flagTable(command))
		if command.HasExample() {
			fmt.Fprintf(&page, "\n```sh%s\n```\n", strings.ReplaceAll("\n"+command.Example, "\n  ", "\n"))
		}
	}
	return page.String()
}

func descendants(parent *cobra.Command) (all []*cobra.Command) {
	for _, command := range parent.Commands() {
		if command.IsAvailableCommand() {
			all = append(append(all, command), descendants(command)...)
		}
	}
	return all
}

// markdown fences the indented paragraphs of a help text.
func markdown(help string) string {
	paragraphs := strings.Split(help, "\n\n")
	for i, paragraph := range paragraphs {
		if strings.HasPrefix(paragraph, "  ") {
			paragraphs[i] = "```text" + strings.ReplaceAll("\n"+paragraph, "\n  ", "\n") + "\n```"
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

func flagTable(command *cobra.Command) string {
	var rows strings.Builder
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(flag)
		name := strings.TrimSpace("--" + flag.Name + " " + value)
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		fmt.Fprintf(&rows, "| `%s` | %s |\n", name, strings.ReplaceAll(usage, "|", `\|`))
	})
	if rows.Len() == 0 {
		return ""
	}
	return "\n| Flag | Meaning |\n|---|---|\n" + rows.String()
}
