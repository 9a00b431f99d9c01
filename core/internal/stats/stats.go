// Package stats counts lines and tasklets, and adds them up by model, author, folder and variable.
package stats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// Tasklet is a tasklet with its counted lines. It has Work if the commits
// brought it in, and none if they only moved or re-indented its lines.
type Tasklet struct {
	api.Tasklet
	api.Tally
	// Removed counts the lines of the base that it removed or replaced. Only a report counts them.
	Removed int
}

// File is a file with its counted lines.
type File struct {
	Path      string
	Generated bool
	api.Tally
}

// Sum groups tasklets, and files by the first depth levels of their folder.
func Sum(tasklets []Tasklet, files []File, depth int) api.Stats {
	by := func(name func(Tasklet) string) []api.Group {
		found := groups{}
		for _, t := range tasklets {
			found.add(name(t), t.Tally)
		}
		return found.sorted()
	}
	stats := api.Stats{
		Total:   api.Tally{Work: &api.Work{}},
		Models:  by(func(t Tasklet) string { return t.Model }),
		Authors: by(func(t Tasklet) string { return t.Author }),
		Vars:    map[string][]api.Group{},
	}
	for _, t := range tasklets {
		add(&stats.Total, api.Tally{Work: t.Work})
		for name := range t.Vars {
			if stats.Vars[name] == nil {
				stats.Vars[name] = by(func(t Tasklet) string { return t.Vars[name] })
			}
		}
	}
	folders := groups{}
	for _, file := range files {
		switch {
		case Lines(file.Tally) == 0:
		case file.Generated:
			stats.Generated = cmp.Or(stats.Generated, &api.Generated{})
			stats.Generated.Files++
			add(&stats.Generated.Tally, file.Tally)
		default:
			stats.Files++
			add(&stats.Total, file.Tally)
			folders.add(folderOf(file.Path, depth), file.Tally)
		}
	}
	stats.Folders = folders.sorted()
	return stats
}

// Lines counts a tally's lines of every origin.
func Lines(t api.Tally) int { return t.Agent + t.Mixed + t.Untraced }

func folderOf(path string, depth int) string {
	parts := strings.Split(path, "/")
	return cmp.Or(gitpath.Quote(strings.Join(parts[:min(depth, len(parts)-1)], "/")), ".")
}

func add(sum *api.Tally, t api.Tally) {
	sum.Agent, sum.Mixed, sum.Untraced = sum.Agent+t.Agent, sum.Mixed+t.Mixed, sum.Untraced+t.Untraced
	if t.Work == nil {
		return
	}
	was := cmp.Or(sum.Work, &api.Work{})
	sum.Work = &api.Work{
		Tasklets: was.Tasklets + t.Work.Tasklets, Written: was.Written + t.Work.Written, Remaining: was.Remaining + t.Work.Remaining,
		Tokens: tasklet.AddTokens(was.Tokens, t.Work.Tokens), Cost: was.Cost + t.Work.Cost, CostUnknown: was.CostUnknown + t.Work.CostUnknown,
	}
}

type groups map[string]api.Group

func (g groups) add(name string, t api.Tally) {
	group := api.Group{Name: name, Tally: g[name].Tally}
	add(&group.Tally, t)
	g[name] = group
}

func (g groups) sorted() []api.Group {
	list := []api.Group{}
	for _, group := range g {
		list = append(list, group)
	}
	return Ranked(list)
}

// Ranked sorts groups in place, the most traced lines first.
func Ranked(list []api.Group) []api.Group {
	slices.SortStableFunc(list, func(a, b api.Group) int {
		return cmp.Or(b.Agent+b.Mixed-a.Agent-a.Mixed, b.Untraced-a.Untraced, strings.Compare(a.Name, b.Name))
	})
	return list
}

// WithLine counts one more line. No origin means untraced.
func WithLine(t api.Tally, origin api.Origin) api.Tally {
	switch origin {
	case api.OriginAgent:
		t.Agent++
	case api.OriginMixed:
		t.Mixed++
	default:
		t.Untraced++
	}
	return t
}

// RangeAt finds the range that holds a line, counted from 1.
func RangeAt(ranges []api.Range, line int) (api.Range, bool) {
	at, _ := slices.BinarySearchFunc(ranges, line, func(r api.Range, line int) int { return cmp.Compare(r.End, line) })
	if at == len(ranges) || ranges[at].Start > line {
		return api.Range{}, false
	}
	return ranges[at], true
}
