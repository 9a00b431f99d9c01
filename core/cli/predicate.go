package cli

import (
	"fmt"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/term"
	"github.com/tracelet/tracelet/predicate"
)

func (a *app) predicateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "predicate COMMAND",
		Short:   "Keep each file's decisions beside it",
		GroupID: groupRead,
		Long: `A predicate is an XML file, .NAME.predicate, that records the decisions behind
the source file NAME beside it. Commit it with the code.`,
		Example: `  tracelet predicate generate src/app.py
  tracelet predicate show src/app.py
  tracelet predicate check`,
		Args: cobra.ArbitraryArgs,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("predicate needs a command: generate, show, list, graph, validate, check or schema")
			}
			return usagef("predicate has no command %q", args[0])
		},
	}
	command.AddCommand(a.predicateGenerateCommand(), a.predicateShowCommand(), a.predicateListCommand(), a.predicateGraphCommand(),
		a.predicateValidateCommand(), a.predicateCheckCommand(), a.predicateSchemaCommand())
	return command
}

func (a *app) predicateGenerateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "generate [--json] [SOURCE...]",
		Short: "Draft or refresh predicates from the tasklets whose lines survive",
		Long: `Draft or refresh predicates from the tasklets whose lines survive, and from
what the source imports. Secrets are redacted, and text written by hand stays.

A folder, or with no SOURCE the whole work tree, stands for its files that have
traced lines or a generated predicate. With nothing worth saying about a file,
no predicate is written.`,
		Example: "  tracelet predicate generate src",
	}
	asJSON := jsonFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		generated, err := a.service.PredicateGenerate(api.PredicateGenerateParams{Where: a.where(), Paths: a.typedPaths(args)})
		if err != nil {
			return err
		}
		a.warn(generated.Warnings)
		if *asJSON {
			err = a.printJSON(generated)
		} else if len(generated.Files)+len(generated.Warnings) == 0 {
			a.say("no file has traced lines, so no predicate was written")
		}
		for _, file := range generated.Files {
			if file.Error != "" {
				a.say(file.Error)
				err = errReported
			} else if !*asJSON && file.Status == "skipped" {
				a.println(term.Pad(file.Status, len("unchanged ")), a.fromHere(generated.Root, file.Source), " ",
					a.paint(term.Dim, "(nothing worth saying, so no predicate was written)"))
			} else if !*asJSON {
				a.println(term.Pad(file.Status, len("unchanged ")), a.fromHere(generated.Root, file.Path), " ",
					a.paint(term.Dim, "("+plural(file.Cited, "tasklet")+")"))
			}
		}
		return err
	}
	return command
}

// refreshPredicates follows an idle event. Its failures are only warnings, since the event is stored.
func (a *app) refreshPredicates(session string) {
	generated, err := a.service.PredicateRefresh(api.PredicateRefreshParams{Where: a.where(), SessionID: session})
	if err != nil {
		a.warn([]string{"predicates are not refreshed: " + err.Error()})
	}
	for _, file := range generated.Files {
		if file.Error != "" {
			a.warn([]string{file.Error})
		}
	}
}

func (a *app) predicateValidateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "validate [--json] [PATH...]",
		Short: "Hold predicates against the schema",
		Long: `Hold predicates against the schema, and print each problem with its line and its
mend. A PATH is a predicate, its source or a folder; the default is the whole
work tree. The command exits 1 on any error, and needs no repository.`,
		Example: "  tracelet predicate validate src/.app.py.predicate",
	}
	asJSON := jsonFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		report, err := a.service.PredicateValidate(api.PredicateValidateParams{Where: a.where(), Paths: a.typedPaths(args)})
		if err != nil {
			return err
		}
		return a.printPredicateReport(report, *asJSON)
	}
	return command
}

func (a *app) predicateCheckCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check [--json] [--fix] [PATH...]",
		Short: "Find predicates that no longer fit the code",
		Long: `Find predicates that are invalid, are older than their source, have lost their
source, or point at a file that does not exist. The command exits 1 on any error.

With --fix, predicates and their targets follow renamed files, and the predicate
of a deleted file is deleted, unless that would lose text that git does not have.`,
		Example: "  tracelet predicate check --fix",
	}
	asJSON := jsonFlag(command)
	fix := command.Flags().Bool("fix", false, "mend what renames and deletions left behind")
	command.RunE = func(_ *cobra.Command, args []string) error {
		report, err := a.service.PredicateCheck(api.PredicateCheckParams{Where: a.where(), Paths: a.typedPaths(args), Fix: *fix})
		if err != nil {
			return err
		}
		return a.printPredicateReport(report, *asJSON)
	}
	return command
}

func (a *app) predicateSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "schema",
		Short:             "Print the format's XSD",
		Long:              "Print the XSD of the predicate format, for editors and XML tools.",
		Example:           "  tracelet predicate schema > predicate.xsd",
		Args:              noMoreThan(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			_, err := a.out.WriteString(predicate.Schema())
			return err
		},
	}
}

func (a *app) printPredicateReport(report api.PredicateReport, asJSON bool) (err error) {
	errorCount := countErrors(report.Problems)
	if asJSON {
		err = a.printJSON(report)
	} else {
		for _, mend := range report.Fixed {
			a.println(term.Line(mend))
		}
		for _, problem := range report.Problems {
			a.println(a.problemLine(report.Root, problem))
		}
		a.writeMessage(fmt.Sprintf("%s: %s, %s", plural(report.Files, "predicate"),
			plural(errorCount, "error"), plural(len(report.Problems)-errorCount, "warning")))
	}
	if err == nil && errorCount > 0 {
		return errReported
	}
	return err
}

func countErrors(problems []api.PredicateProblem) (count int) {
	for _, problem := range problems {
		if problem.Severity == "error" {
			count++
		}
	}
	return count
}

// problemLine has the form that editors and CI systems know from compilers.
func (a *app) problemLine(root string, p api.PredicateProblem) string {
	label := p.Severity + ": "
	if p.Kind != "schema" {
		label += p.Kind + ": "
	}
	return fmt.Sprintf("%s:%d: %s%s", a.fromHere(root, p.Path), p.Line, label, term.Line(p.Message+"; "+p.Mend))
}

func (a *app) typedPaths(typed []string) []string {
	paths := make([]string, len(typed))
	for i := range typed {
		paths[i] = a.path(typed[i])
	}
	return paths
}

// fromHere spells a result's path from the current folder, safe for a terminal.
func (a *app) fromHere(root, name string) string {
	here, err := a.host.Files.Realpath(a.env.Dir)
	if err != nil || path.IsAbs(name) || hasDrive(name) {
		return term.Line(strings.TrimPrefix(name, a.env.Dir+"/"))
	}
	file := disk.Abs(root, name)
	for up := ""; disk.Clean(here) != disk.Parent(here); here, up = disk.Parent(here), up+"../" {
		if rest, ok := strings.CutPrefix(file, here+"/"); ok {
			return term.Line(up + rest)
		}
	}
	return term.Line(file)
}
