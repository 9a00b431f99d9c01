package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/term"
)

var predicateLevels = []string{"one-liner", "short", "long"}

func (a *app) predicateShowCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "show [--json] [--level LEVEL] SOURCE",
		Short: "Print a file's predicate",
		Long: `Print a file's predicate, or with --level only its text at one level of detail.
If the predicate has errors, the command prints what it can read, and exits 1.`,
		Example: "  tracelet predicate show --level short src/app.py",
		Args:    needs("a source file", 0),
	}
	asJSON := jsonFlag(command)
	level := command.Flags().String("level", "", "print only this `LEVEL`: one-liner, short or long")
	completeFlag(command, "level", cobra.FixedCompletions(predicateLevels, cobra.ShellCompDirectiveNoFileComp))

	command.RunE = func(command *cobra.Command, args []string) error {
		chosen := slices.Index(predicateLevels, *level)
		if chosen < 0 && command.Flags().Changed("level") {
			return usagef("--level takes one-liner, short or long, not %q", *level)
		}
		read, err := a.service.PredicateRead(api.PredicateReadParams{Where: a.where(), Path: a.path(args[0])})
		if err != nil {
			return err
		}
		switch p := read.Predicate; {
		case p == nil:
			return fmt.Errorf("%s has no predicate; `tracelet predicate generate` drafts one", args[0])
		case *asJSON && chosen >= 0:
			field := []string{"one_liner", "short", "long"}[chosen]
			err = a.printJSON(map[string]string{"path": p.Path, "source": p.Source, field: []string{p.OneLiner, p.Short, p.Long}[chosen]})
		case *asJSON:
			err = a.printJSON(p)
		case chosen >= 0:
			a.printProse("", term.Plain, []string{p.OneLiner, p.Short, p.Long}[chosen])
		default:
			a.printPredicate(p)
		}
		if read.Stale != "" {
			a.warn([]string{read.Stale})
		}
		for _, problem := range read.Predicate.Problems {
			a.writeMessage(a.problemLine(read.Root, problem))
		}
		if err == nil && countErrors(read.Predicate.Problems) > 0 {
			return errReported
		}
		return err
	}
	return command
}

func (a *app) printPredicate(p *api.Predicate) {
	a.println(a.paint(term.Bold, term.Line(p.Source)), "  ", a.paint(term.Dim, term.Line(strings.TrimSpace(p.LastModified+"  "+p.Author))))
	for _, text := range []string{p.OneLiner, p.Description, p.Short, p.Long} {
		if text != "" {
			a.println()
			a.printProse("  ", term.Plain, text)
		}
	}
	var related []string
	for _, r := range p.Relationships {
		related = append(related, strings.TrimSuffix(r.Type+" "+r.Target+": "+r.Description, ": "))
	}
	headings := []string{"Frameworks", "Patterns", "Dependencies", "Alternatives", "Tradeoffs", "Relationships", "Tags"}
	for i, items := range [][]string{p.Frameworks, p.Patterns, p.Dependencies, p.Alternatives, p.Tradeoffs, related, p.Tags} {
		if len(items) > 0 {
			a.println()
			a.println(a.paint(term.Bold, headings[i]))
		}
		for _, item := range items {
			a.printProse("  ", term.Plain, "- "+item)
		}
	}
}

func tagFlag(command *cobra.Command) *[]string {
	return command.Flags().StringArray("tag", nil, "keep the predicates that have this `TAG`; repeat it to ask for several")
}

// listPredicates warns of those that it could not read in full.
func (a *app) listPredicates(paths, tags []string) (api.PredicateList, error) {
	list, err := a.service.PredicateList(api.PredicateListParams{Where: a.where(), Paths: a.typedPaths(paths), Tags: tags})
	for _, p := range list.Predicates {
		if countErrors(p.Problems) > 0 {
			a.warn([]string{a.fromHere(list.Root, p.Path) + " has errors; `tracelet predicate validate` lists them"})
		}
	}
	return list, err
}

func (a *app) predicateListCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "list [--json] [--tag TAG]... [PATH...]",
		Short:   "List the files that have a predicate",
		Long:    "List the files that have a predicate, each with its one-liner and its tags.",
		Example: "  tracelet predicate list --tag entry-point src",
	}
	asJSON, tags := jsonFlag(command), tagFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		list, err := a.listPredicates(args, *tags)
		if err != nil {
			return err
		}
		if *asJSON {
			return a.printJSON(list.Predicates)
		}
		names, width := make([]string, len(list.Predicates)), 0
		for i, p := range list.Predicates {
			names[i] = cell(a.fromHere(list.Root, p.Source))
			width = max(width, term.Width(names[i]))
		}
		for i, p := range list.Predicates {
			labels := ""
			if len(p.Tags) > 0 {
				labels = "  [" + cell(strings.Join(p.Tags, ", ")) + "]"
			}
			a.println(a.paint(term.Bold, term.Pad(names[i], width)), "  ", cell(p.OneLiner), a.paint(term.Dim, labels))
		}
		return nil
	}
	return command
}
