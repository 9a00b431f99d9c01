package tools

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/browse"
	"github.com/tracelet/tracelet/core/internal/rank"
)

// maxTold is the most tasklets in one answer.
const maxTold = 8

var whyTool = tool{api.Tool{
	Name: "tracelet_why",
	Description: "Tells why lines of a file exist: the requests, answered questions and reasons of the earlier AI sessions that wrote them. " +
		"Use it before you change or remove code whose purpose is not obvious, so that you do not undo a deliberate decision.",
	InputSchema: object([]string{"path"}, map[string]api.Schema{
		"path":       argument("string", "The file, absolute or relative to the working directory"),
		"start_line": argument("integer", "The first line, counting from 1. Leave out both lines for the whole file."),
		"end_line":   argument("integer", "The last line. Defaults to start_line."),
	}),
}, why}

type linesRecord struct {
	Lines     [2]int   `json:"lines"`
	WrittenIn string   `json:"written_in"`
	Edited    bool     `json:"then_edited_by_a_person,omitempty"`
	Replaced  []string `json:"replaced_lines_of,omitempty"`
}

// why quotes no line of the file: the agent has its own tool for that, with its own permissions.
func why(c *toolCall) error {
	var args struct {
		Path  string
		Start int `json:"start_line"`
		End   int `json:"end_line"`
	}
	if err := c.decode(&args); err != nil {
		return err
	}
	if err := c.about(args.Path); err != nil {
		return err
	}
	blame, err := browse.Blame(c.home.Repositories, api.BlameParams{Where: c.Where, Path: args.Path, Start: args.Start, End: cmp.Or(args.End, args.Start)})
	if err != nil {
		return err
	}
	if len(blame.Ranges) == 0 {
		c.answer.Note("No recorded prompt wrote these lines. A person wrote them, or an agent that was not being recorded; git log may know more.")
		return nil
	}
	const maxRanges, maxReplaced = 40, 3
	for _, r := range blame.Ranges[:min(len(blame.Ranges), maxRanges)] {
		c.answer.Add(linesRecord{[2]int{r.Start, r.End}, r.Tasklets[0], r.Origin == api.OriginMixed, r.Tasklets[1:min(len(r.Tasklets), 1+maxReplaced)]})
	}
	if len(blame.Ranges) > maxRanges {
		c.answer.Note("Lines from %d on are not listed. Ask for them by number.", blame.Ranges[maxRanges].Start)
	} else {
		c.answer.Note("Lines that no record lists were written by a person, or not recorded.")
	}
	var tasklets []api.Tasklet
	ids := byLines(blame.Ranges)
	for _, id := range ids[:min(len(ids), maxTold)] {
		tasklets = append(tasklets, c.answer.filter.Tasklet(blame.Tasklets[id]))
	}
	if told := c.tell(tasklets); told < len(ids) {
		c.answer.Note("%d more tasklets are left out. Ask about fewer lines.", len(ids)-told)
	}
	return nil
}

// byLines lists tasklets by how many of the lines they wrote, and so last those whose lines were all replaced.
func byLines(ranges []api.Range) []string {
	var ids []string
	lines := map[string]int{}
	for _, r := range ranges {
		for _, id := range r.Tasklets {
			if _, seen := lines[id]; !seen {
				ids, lines[id] = append(ids, id), 0
			}
		}
		lines[r.Tasklets[0]] += r.End - r.Start + 1
	}
	slices.SortStableFunc(ids, func(a, b string) int { return lines[b] - lines[a] })
	return ids
}

// tell shares the answer's room among tasklets, and counts those that fitted.
func (c *toolCall) tell(tasklets []api.Tasklet) int {
	for i, t := range tasklets {
		if !c.answer.AddTasklet(t, c.answer.Room()/(len(tasklets)-i)) {
			return i
		}
	}
	return len(tasklets)
}

var searchTool = tool{api.Tool{
	Name: "tracelet_search",
	Description: "Searches this repository's earlier AI sessions, best match first. Each result is a tasklet: the prompts and replies that led to one change. " +
		"Use it to learn whether something was already tried, decided or turned down. Search for a tasklet's id to read more of it.",
	InputSchema: object(nil, map[string]api.Schema{
		"query": argument("string", "A question in plain words, a few keywords, or a tasklet's id. Leave it out for the latest tasklets."),
		"path":  argument("string", "Keeps the tasklets that changed this file, or a file in this folder"),
		"skip":  argument("integer", "How many of the first results to pass over"),
	}),
}, search}

func search(c *toolCall) error {
	var args struct {
		Query, Path string
		Skip        int
	}
	if err := c.decode(&args); err != nil {
		return err
	}
	all, err := c.home.All()
	entries, pathErr := browse.Changing(c.home, all, c.Dir, args.Path)
	if err = cmp.Or(err, pathErr); err != nil {
		return err
	}
	query := rank.Parse(strings.ReplaceAll(args.Query, `"`, " "))
	var tasklets []api.Tasklet
	var documents []rank.Document
	for _, e := range entries {
		if strings.TrimSpace(args.Query) == "" && len(tasklets) > args.Skip+maxTold {
			break
		}
		// Ranking the redacted text keeps a query from spelling out a secret; the first look saves redacting everything.
		if t := c.home.Describe(e, false); query.Touches(documentOf(t)) {
			t = c.answer.filter.Tasklet(t)
			tasklets, documents = append(tasklets, t), append(documents, documentOf(t))
		}
	}
	matches := query.Rank(documents, len(entries))
	matches = matches[min(len(matches), args.Skip):]
	if len(matches) == 0 {
		c.answer.Note("None of the %d recorded tasklets matches. Try fewer words, or other ones.", len(all))
		return nil
	}
	page, told := matches[:min(len(matches), maxTold)], 0
	for _, m := range page {
		record := taskletRecord{Partial: m.Partial}
		if m.Score > 0 {
			record.Snippet = query.Snippet(documents[m.Index])
		}
		if !c.answer.addTasklet(record, tasklets[m.Index], c.answer.Room()/(len(page)-told)) {
			break
		}
		told++
	}
	if told < len(matches) {
		c.answer.Note("More tasklets match. Add words, or search again with skip set to %d.", args.Skip+told)
	}
	return nil
}

func documentOf(t api.Tasklet) rank.Document {
	return rank.Document{Title: t.Title, Prompts: t.Prompts, Summary: t.Summary, Paths: t.Files, IDs: []string{t.ID}}
}
