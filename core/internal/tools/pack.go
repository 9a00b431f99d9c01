package tools

import (
	"cmp"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/contextpack"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
)

var packTool = tool{api.Tool{
	Name: "tracelet_pack",
	Description: "Gathers code together with its reasons, in about 4,000 tokens: files, their diffs, the earlier AI sessions that wrote them, " +
		"their predicates and related files. Use it to take over a tasklet, to review commits, or to get your bearings in a file or a small folder. " +
		"What does not fit is listed. It writes nothing.",
	InputSchema: object(nil, map[string]api.Schema{
		"path":       argument("string", "A file or folder, absolute or relative to the working directory"),
		"start_line": argument("integer", "With a file: the first line wanted, counting from 1"),
		"end_line":   argument("integer", "The last line. Defaults to start_line."),
		"tasklet":    argument("string", "The id of a tasklet, for its conversation, changes and files"),
		"range":      argument("string", "Commits, such as main..HEAD, for their diff with the prompts behind each hunk"),
	}),
}, packForAgent}

func packForAgent(c *toolCall) error {
	var args struct {
		Path, Tasklet, Range string
		Start                int `json:"start_line"`
		End                  int `json:"end_line"`
	}
	if err := c.decode(&args); err != nil {
		return err
	}
	params := api.PackParams{Where: c.Where, Path: args.Path, Tasklet: args.Tasklet, Range: args.Range, ByAgent: true}
	if args.Range == "" {
		params.Mode = "explain"
	}
	if args.Start+args.End > 0 {
		params.Path, params.Lines = "", []api.Excerpt{{Path: args.Path, Start: max(args.Start, 1), End: cmp.Or(args.End, args.Start)}}
	}
	// A pack follows a link that it is asked for, so the link's target must pass the test.
	target, err := c.home.Host.Files.Realpath(disk.Abs(c.Dir, gitpath.Unquote(args.Path)))
	if err == nil && target != c.home.Store.Repo.Root {
		err = c.about(target)
	}
	if err != nil {
		return err
	}
	params.MaxTokens = maxRecords / 4
	p, err := contextpack.Gather(c.home.Repositories, params)
	if err != nil {
		return err
	}
	// Escapes make a record longer than its text. Fit fails once the budget is too small.
	for ; ; p.MaxTokens -= p.MaxTokens / 10 {
		if err := p.Fit(); err != nil {
			return err
		}
		if result := p.Result(); c.answer.Add(map[string]string{"pack": result.Text}) {
			c.result.File = ""
			for _, name := range slices.Concat(result.Files, result.Diffs, result.Predicates) {
				c.result.Files = append(c.result.Files, disk.Abs(result.Root, gitpath.Unquote(name)))
			}
			slices.Sort(c.result.Files)
			c.result.Files = slices.Compact(c.result.Files)
			return nil
		}
	}
}
