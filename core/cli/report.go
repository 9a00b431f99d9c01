package cli

import (
	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
)

func (a *app) reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "report [flags] A..B",
		Short:   "Write the prompts behind a pull request as Markdown or HTML",
		GroupID: groupRead,
		Long: `Write the prompts behind the commits of A..B, with secrets redacted. A lone
revision is that commit. The HTML page adds charts and the diff, with the
tasklet beside each added line. It has no script and loads nothing.`,
		Example: `  tracelet report main..HEAD
  tracelet report --html main..HEAD > report.html`,
		Args:              needs("a range, such as main..HEAD", 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var params api.ReportParams
	command.Flags().BoolVar(&params.HTML, "html", false, "write one self-contained page instead of Markdown")
	command.Flags().BoolVar(&params.Brief, "brief", false, "keep the summaries, and leave out the conversations")
	command.RunE = func(_ *cobra.Command, args []string) error {
		params.Where, params.Range = a.where(), args[0]
		report, err := a.service.Report(params)
		if err != nil {
			return err
		}
		a.warn(report.Warnings)
		_, err = a.out.WriteString(report.Text)
		return err
	}
	return command
}
