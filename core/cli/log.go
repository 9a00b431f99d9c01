package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/term"
)

func (a *app) logCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "log [flags] [REV | A..B] [--] [PATH...]",
		Short:   "List tasklets, newest first",
		GroupID: groupRead,
		Long: `List tasklets, newest first: all of them, or those that changed a PATH or are
behind its present lines. A PATH is a file, a folder or a glob, and may lie in a
submodule. REV keeps the tasklets that its history brought in, and A..B those of
the commits in B and not in A. A tasklet must pass every filter that is given.

A DATE is a day (2026-03-14, today, yesterday), a time (2026-03-14 09:30, or
RFC 3339) or an age ("2 days ago", 3h). Without an offset it is in your time
zone. Both --since and --until include the whole of a day.`,
		Example: `  tracelet log -n 10 src/
  tracelet log main..HEAD '*.js'
  tracelet log --since "2 days ago" --grep 'retry|timeout'
  tracelet log -S parse_order      # who wrote it, and who removed it
  tracelet log --json --commit HEAD`,
	}
	var params api.LogParams
	asJSON := jsonFlag(command)
	flags := command.Flags()
	flags.StringVar(&params.Commit, "commit", "", "only tasklets whose changes the commit `REV` contains")
	flags.StringVar(&params.Session, "session", "", "only sessions whose id starts with `ID`")
	flags.StringVar(&params.Model, "model", "", "only models with `TEXT` in their name")
	flags.StringVar(&params.Since, "since", "", "only tasklets from `DATE` on")
	flags.StringVar(&params.Until, "until", "", "only tasklets up to `DATE`")
	flags.StringVar(&params.Grep, "grep", "", "only conversations that match `REGEXP` (RE2 syntax, any case)")
	flags.StringVarP(&params.Text, "text", "S", "", "only tasklets that added or removed `TEXT` in a file")
	flags.StringArrayVar(&params.Vars, "var", nil, "only tasklets labelled `NAME[=VALUE]` (repeatable)")
	flags.IntVarP(&params.Limit, "max-count", "n", 0, "at most `COUNT` tasklets; -5 is -n 5")
	completeFlag(command, "session", a.completeFrom(func(t api.Tasklet) (string, string) { return t.SessionID, t.Title }))
	completeFlag(command, "model", a.completeFrom(func(t api.Tasklet) (string, string) { return t.Model, "" }))
	for _, name := range []string{"commit", "since", "until", "grep", "text", "var", "max-count"} {
		completeFlag(command, name, cobra.NoFileCompletions)
	}

	command.RunE = func(command *cobra.Command, paths []string) error {
		if err := refuseEmpty(command, "commit", "session", "model", "since", "until", "text"); err != nil {
			return err
		}
		if flags.Changed("max-count") && params.Limit < 1 {
			return usagef("-n needs a count of 1 or more")
		}
		if err := a.resolveDates(&params); err != nil {
			return err
		}
		params.Where, params.Brief = a.where(), !*asJSON
		if err := a.readLogArgs(&params, paths, command.ArgsLenAtDash()); err != nil {
			return err
		}

		log, err := a.service.Log(params)
		if err != nil {
			return err
		}
		defer a.warn(log.Warnings)
		if *asJSON {
			return a.printJSON(append([]api.Tasklet{}, log.Tasklets...))
		}
		a.printLog(log.Tasklets)
		if len(log.Tasklets) == 0 {
			a.hintIfNeverTraced(a.where())
		}
		return nil
	}
	return command
}

// readLogArgs tells a revision from paths. As in git, what stands before "--" is
// a revision, and without "--" a word that means nothing is an error.
func (a *app) readLogArgs(params *api.LogParams, args []string, dash int) error {
	for i, arg := range args {
		unknown := dash < 0 && !a.exists(arg)
		if i < dash || unknown && a.service.IsRevision(params.Where, arg) {
			if params.Range != "" {
				return usagef("log takes one revision or range, such as main..HEAD")
			}
			params.Range = arg
			continue
		}
		params.Paths = append(params.Paths, a.path(arg))
		if !unknown {
			continue
		}
		log, err := a.service.Log(api.LogParams{Where: params.Where, Paths: []string{a.path(arg)}, Limit: 1, Brief: true})
		switch {
		case err != nil:
			return err
		case len(log.Tasklets) > 0:
		case strings.ContainsAny(arg, "*?["):
			a.say("no tasklet changed a file that matches " + arg)
		default:
			return fmt.Errorf("%q is no revision, range A..B or file, and no tasklet changed a file of that name", arg)
		}
	}
	return nil
}

// spellCount turns log's -5 into -n5, which the flag parser can read.
func spellCount(args []string) []string {
	args = append([]string{}, args...)
	if len(args) == 0 || args[0] != "log" {
		return args
	}
	for i := 1; i < len(args) && args[i] != "--"; i++ {
		flag := args[i-1]
		isValue := flag == "-n" || flag == "-S" || strings.HasPrefix(flag, "--") && flag != "--json" && !strings.Contains(flag, "=")
		if count, ok := strings.CutPrefix(args[i], "-"); ok && !isValue && count != "" && strings.Trim(count, "0123456789") == "" {
			args[i] = "-n" + count
		}
	}
	return args
}

// resolveDates turns the dates as typed into RFC 3339.
func (a *app) resolveDates(params *api.LogParams) error {
	dates := calendar{now: a.host.System.Now(), local: a.localTime}
	for _, bound := range []*string{&params.Since, &params.Until} {
		if *bound == "" {
			continue
		}
		at, last, ok := dates.bounds(*bound)
		if !ok {
			return usagef(`%q is no date: use 2026-03-14, "2026-03-14 09:30", RFC 3339, yesterday or "2 days ago"`, *bound)
		}
		if bound == &params.Until {
			at = last
		}
		*bound = at.UTC().Format(time.RFC3339Nano)
	}
	return nil
}

// printLog gives each tasklet one line: id, age, title and what it changed.
func (a *app) printLog(tasklets []api.Tasklet) {
	now := a.host.System.Now()
	type row struct{ age, title, files string }
	rows := make([]row, len(tasklets))
	var ageWidth, titleWidth, filesWidth int
	for i, tasklet := range tasklets {
		r := row{age(tasklet.Timestamp, now), cell(tasklet.Title), plural(len(tasklet.Files), "file")}
		if len(tasklet.Files) == 1 {
			r.files = cell(tasklet.Files[0])
		}
		if tasklet.Author != "" {
			r.files += " by " + cell(tasklet.Author)
		}
		rows[i] = r
		ageWidth = max(ageWidth, len(r.age))
		titleWidth = max(titleWidth, term.Width(r.title))
		filesWidth = max(filesWidth, term.Width(r.files))
	}
	const gap = "  "
	if columns := a.columns(); columns > 0 {
		room := max(30, columns-shortLength-ageWidth-3*len(gap))
		titleWidth = min(titleWidth, room-min(filesWidth, room/3))
		filesWidth = room - titleWidth
	}
	for i, r := range rows {
		a.println(
			a.paint(term.Yellow, short(tasklets[i].ID)), gap,
			a.paint(term.Green, term.Pad(r.age, ageWidth)), gap,
			term.Pad(term.Clip(r.title, titleWidth), titleWidth), gap,
			a.paint(term.Dim, term.Clip(r.files, filesWidth)),
		)
	}
}
