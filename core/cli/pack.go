package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/config"
	"github.com/tracelet/tracelet/core/internal/contextpack"
	"github.com/tracelet/tracelet/core/internal/term"
)

// packFlags is the command line of pack. What is not in the parameters is the command's own to act on.
type packFlags struct {
	api.PackParams
	errorFile, showTemplate           string
	varsFiles, lines                  []string
	copy, stdout, listTemplates, json bool
}

func (a *app) packCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "pack [flags] [PATH]",
		Short:   "Write code, and the reasons behind it, as one Markdown file",
		GroupID: groupContext,
		Long: `Write a context pack of a folder or a file: the files that git does not ignore,
their uncommitted changes, the tasklets that wrote them and their predicates.
PATH defaults to the current folder, and needs no repository.

Key and credential files stay out, secrets are redacted, and whatever is left
out is listed with the reason. Tokens are estimated as one for every 4 bytes.`,
		Example: `  tracelet pack -g "Why does checkout hang?" -e test.log --max-tokens 30000
  tracelet pack --range main..HEAD --require ticket --var ticket=SHOP-41
  tracelet pack --tasklet 9f2c41ab --template handoff --template-var next=tests
  tracelet pack --lines src/cart.py:40-75 -m explain --stdout`,
		Args: noMoreThan(1),
	}
	var f packFlags
	flags := command.Flags()
	flags.StringVarP(&f.Goal, "goal", "g", "", "what you want done, as `TEXT`")
	flags.StringVarP(&f.Mode, "mode", "m", "", "the `MODE`: debug (the default), review, explain or refactor")
	flags.StringVarP(&f.errorFile, "error", "e", "", "add the error log in `FILE` (- for stdin)")
	flags.StringArrayVarP(&f.Include, "include", "i", nil, "only files that match `GLOB` (repeatable)")
	flags.StringArrayVarP(&f.Exclude, "exclude", "x", nil, "no files that match `GLOB` (repeatable; wins over --include)")
	flags.IntVarP(&f.MaxFileBytes, "max-file-bytes", "s", contextpack.DefaultMaxFileBytes, "leave out files of more than `N` bytes")
	flags.IntVar(&f.MaxTokens, "max-tokens", 0, "fit `N` tokens, dropping the least relevant first")
	flags.StringVar(&f.Tasklet, "tasklet", "", "hand over the tasklet `ID`: its conversation, changes and files")
	flags.StringVar(&f.Range, "range", "", "the commits `A..B`, with the prompts behind each hunk")
	flags.StringArrayVar(&f.lines, "lines", nil, "only the lines `FILE:START-END` (repeatable)")
	flags.StringArrayVar(&f.Require, "require", nil, "fail without the variables `NAMES`, separated by commas (repeatable)")
	flags.StringArrayVar(&f.Vars, "var", nil, "set the variable `NAME=VALUE` (repeatable)")
	flags.StringArrayVar(&f.varsFiles, "vars-file", nil, "read variables from the JSON object in `FILE` (repeatable)")
	flags.StringVar(&f.Template, "template", "", "start the goal with the template `NAME`")
	flags.StringArrayVar(&f.TemplateVars, "template-var", nil, "fill a placeholder: `NAME=VALUE` (repeatable)")
	flags.BoolVar(&f.listTemplates, "list-templates", false, "list the templates, and make no pack")
	flags.StringVar(&f.showTemplate, "show-template", "", "print the template `NAME`, and make no pack")
	flags.StringVarP(&f.Output, "output", "o", contextpack.DefaultOutput, "write to `FILE`, which ends in .md or .markdown")
	flags.BoolVar(&f.stdout, "stdout", false, "print the pack, and write no file unless --output is given")
	flags.BoolVarP(&f.copy, "copy", "c", false, "also copy the pack to the clipboard")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
	flags.SetNormalizeFunc(expandAbbreviation)
	completeFlag(command, "mode", cobra.FixedCompletions(contextpack.Modes, cobra.ShellCompDirectiveNoFileComp))
	completeFlag(command, "tasklet", a.completeTaskletFlag)
	completeFlag(command, "template", a.completeTemplate)
	completeFlag(command, "show-template", a.completeTemplate)

	command.RunE = func(command *cobra.Command, args []string) error {
		if err := refuseEmpty(command, "mode", "output", "tasklet", "range", "template", "show-template"); err != nil {
			return err
		}
		if f.Where, f.Path = a.where(), a.path(cmp.Or(args...)); f.listTemplates || f.showTemplate != "" {
			return a.printTemplates(f)
		}
		if f.MaxFileBytes < 1 || flags.Changed("max-tokens") && f.MaxTokens < 1 {
			return usagef("--max-file-bytes and --max-tokens must be greater than 0")
		}
		if f.Output = a.path(f.Output); f.stdout && !flags.Changed("output") {
			f.Output = ""
		}
		return a.runPack(f)
	}
	return command
}

// expandAbbreviation lets PromptMint's long flags be cut short, as they can be there.
func expandAbbreviation(_ *pflag.FlagSet, typed string) pflag.NormalizedName {
	names := slices.DeleteFunc(strings.Fields("goal mode error include exclude output copy max-file-bytes require var vars-file"),
		func(name string) bool { return !strings.HasPrefix(name, typed) })
	if len(names) == 1 {
		typed = names[0]
	}
	return pflag.NormalizedName(typed)
}

func (a *app) readPackInputs(f *packFlags) error {
	for _, globs := range [][]string{f.Include, f.Exclude} {
		for i := range globs {
			// No name starts with a closing bracket, so on Windows too that backslash is an escape.
			if !strings.Contains(globs[i], `\]`) && !strings.Contains(globs[i], `\}`) {
				globs[i] = a.path(globs[i])
			}
		}
	}
	for _, typed := range f.lines {
		file, lines, ok := cutLocation(typed)
		if !ok {
			return usagef("--lines %q is not FILE:START-END, counting lines from 1", typed)
		}
		f.Lines = append(f.Lines, api.Excerpt{Path: a.path(file), Start: lines.start, End: lines.end})
	}
	for _, name := range f.varsFiles {
		content, err := a.readInput(name)
		if err != nil {
			return usagef("the variables file %s cannot be read: %v", name, err)
		}
		f.VarsFiles = append(f.VarsFiles, api.VarsFile{Name: name, Content: content})
	}
	if f.errorFile != "" {
		content, cut, err := a.readEnd(f.errorFile, contextpack.LogBytes(f.MaxTokens))
		if err != nil {
			return usagef("the error log %s cannot be read: %v", f.errorFile, err)
		}
		f.ErrorLog, f.ErrorLogCut = config.Decode(content), cut
	}
	return nil
}

func (a *app) runPack(f packFlags) error {
	if err := a.readPackInputs(&f); err != nil {
		return err
	}
	f.WithText = f.stdout || f.copy
	a.meter.logs = true
	result, err := a.service.Pack(f.PackParams)
	if err != nil {
		return err
	}
	defer a.warn(result.Warnings)
	summary := []string{
		fmt.Sprint("Tokens estimate: ", result.Tokens),
		fmt.Sprint("Files included: ", len(result.Files)),
	}
	if result.Output != "" {
		summary = slices.Insert(summary, 0, "Created: "+term.Line(result.Output))
	}
	if len(result.LeftOut) > 0 {
		summary = append(summary, fmt.Sprintf("Left out: %d (the pack says why)", len(result.LeftOut)))
	}
	if len(result.Files)+len(result.Diffs) == 0 {
		defer a.say("warning: the pack holds no file and no diff")
	}
	if f.copy && a.copyToClipboard(result.Text) {
		summary = append(summary, "Copied to the clipboard")
	} else if f.copy {
		defer a.say("warning: not copied: no clipboard program worked (pbcopy, wl-copy, xclip, xsel or clip)")
	}
	switch {
	case f.json:
		if !f.stdout {
			result.Text = ""
		}
		return a.printJSON(result)
	case f.stdout:
		_, _ = a.out.WriteString(result.Text) // A pack holds no control characters.
		a.writeMessage(strings.Join(summary, "\n"))
	default:
		a.println(strings.Join(summary, "\n"))
	}
	return nil
}

func (a *app) printTemplates(f packFlags) error {
	where := api.Where{Dir: a.absolute(f.Path)}
	if f.showTemplate != "" {
		t, err := a.service.Template(where, f.showTemplate)
		if err != nil {
			return err
		}
		if f.json {
			return a.printJSON(t)
		}
		a.println("---\ndescription: ", cell(t.Description), "\nmode: ", t.Mode, "\n---\n", strings.Join(term.Lines(t.Text), "\n"))
		return nil
	}
	list, err := a.service.Templates(where)
	if err != nil {
		return err
	}
	defer a.warn(list.Warnings)
	if f.json {
		return a.printJSON(list.Templates)
	}
	width := 0
	for _, t := range list.Templates {
		width = max(width, term.Width(cell(t.Name)))
	}
	for _, t := range list.Templates {
		about := cmp.Or(t.Description, t.Path)
		if len(t.Needs) > 0 {
			about += " (needs " + strings.Join(t.Needs, ", ") + ")"
		}
		a.println(a.paint(term.Yellow, term.Pad(cell(t.Name), width)), "  ", cell(about))
	}
	return nil
}

func (a *app) completeTemplate(_ *cobra.Command, _ []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
	list, _ := a.service.Templates(a.where()) // A prompt is no place for an error.
	for _, t := range list.Templates {
		if strings.HasPrefix(t.Name, typed) && isPlainWord(t.Name) {
			offers = append(offers, cobra.CompletionWithDesc(t.Name, cell(t.Description)))
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}
