package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/markdown"
	"github.com/tracelet/tracelet/core/internal/stats"
	"github.com/tracelet/tracelet/core/internal/story"
	"github.com/tracelet/tracelet/core/internal/term"
)

//go:embed page.css
var style string

// colours is how many of the classes c0, c1… page.css has.
const colours = 8

type page struct {
	strings.Builder
	Report
	// places holds each tasklet's index, which gives its number, anchor and colour.
	places map[string]int
	// anchors leads from each name of a changed file to its last.
	anchors map[string]string
}

// put formats markup. Every string among its arguments is escaped, so no text can be forgotten.
func (p *page) put(markup string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = html.EscapeString(strings.Join(term.Lines(text), "\n"))
		}
	}
	_, _ = fmt.Fprintf(p, markup, args...) // A Builder cannot fail.
}

// HTML is one page that has no script and loads nothing.
func (r Report) HTML() string {
	p := &page{Report: r, places: map[string]int{}, anchors: map[string]string{}}
	for _, file := range r.Files {
		p.anchors[cmp.Or(file.From, file.Path)] = file.Path
	}
	for _, file := range r.Files {
		p.anchors[file.Path] = file.Path
	}
	for i, t := range r.Tasklets {
		p.places[t.ID] = i
	}
	p.put(`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Prompts behind %s</title>
<style>%s</style></head><body><main>
`, r.Range, []byte(style))
	p.overview()
	if len(r.Tasklets) > 0 {
		p.put("<h2 id=\"tasklets\">Tasklets</h2>\n")
	}
	for i, t := range r.Tasklets {
		p.tasklet(i, t)
	}
	if len(r.Files) > 0 {
		p.put("<h2 id=\"changes\">Changes</h2>\n")
	}
	for _, generated := range []bool{false, true} {
		for _, file := range r.Files {
			if file.Generated == generated {
				p.file(file)
			}
		}
	}
	p.put("<footer>Written by Tracelet %s for commit <code>%s</code>, with secrets redacted. "+
		"A mixed line is an agent's that a person edited. An untraced line is a person's, or was not recorded.</footer>\n</main></body></html>\n", api.Version, short(r.Stats.Tip))
	return p.String()
}

func (p *page) overview() {
	total := p.Stats.Total
	p.put("<h1>Prompts behind <code>%s</code></h1>\n<p>%s<br>%s</p>\n", p.Range, p.scope(), stats.Effort(*total.Work))
	if stats.Lines(total) > 0 {
		p.put(`<div class="total">`)
		p.bar(total, stats.Lines(total))
		p.put(`<p class="legend"><i class="agent"></i>Agent <i class="mixed"></i>Mixed <i class="untraced"></i>Untraced</p></div>`)
	}
	p.put(`<div class="charts">`)
	for _, table := range stats.Tables(p.Stats) {
		p.put(`<section><table><tr><th scope="col" colspan="2">%s</th>`, table.Title)
		for _, column := range table.Columns {
			p.put(`<th scope="col">%s</th>`, column)
		}
		for _, row := range table.Rows {
			p.put("</tr>\n"+`<tr><th scope="row">%s</th><td class="plot">`, row.Name)
			p.bar(row.Tally, table.Longest)
			for _, cell := range row.Cells {
				p.put("</td><td>%s", cell)
			}
			p.put("</td>")
		}
		p.put("</tr></table></section>\n")
	}
	p.put("</div>\n")
}

func (p *page) bar(t api.Tally, longest int) {
	p.put(`<span class="bar" role="img" aria-label="%s">`, stats.Origins(t))
	for i, lines := range []int{t.Agent, t.Mixed, t.Untraced} {
		if lines > 0 {
			p.put(`<i class="%s" style="width:%.2f%%"></i>`, []string{"agent", "mixed", "untraced"}[i], 100*float64(lines)/float64(longest))
		}
	}
	p.put("</span>")
}

func (p *page) tasklet(place int, t stats.Tasklet) {
	facts := []string{t.Author, t.Model, t.Timestamp[:min(len(t.Timestamp), len("2006-01-02"))], outcome(t)}
	if t.Cost > 0 {
		facts = append(facts, stats.Dollars(t.Cost))
	}
	for _, name := range slices.Sorted(maps.Keys(t.Vars)) {
		facts = append(facts, name+"="+t.Vars[name])
	}
	facts = slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
	p.put(`<article id="t%d" class="c%d"><h3><b>%[1]d</b> %[3]s</h3><p class="facts"><code>%s</code> · %s</p>`,
		place+1, place%colours, t.Title, short(t.ID), strings.Join(facts, " · "))
	for _, line := range markdown.Gist(t.Tasklet) {
		p.put(`<p><span class="label">%s</span> %s</p>`, line[0], line[1])
	}
	if tests := p.Tests[t.ID]; tests != nil {
		p.put(`<p><span class="label">Tests</span> <span class="%s">%s</span>`, string(tests.Outcome), tests.Text)
		if tests.Command != "" {
			p.put(": <code>%s</code>", story.Brief(tests.Command))
		}
		p.put("</p>")
	}
	p.put(`<p><span class="label">Files</span>`)
	for _, path := range t.Files {
		if anchor, shown := p.anchors[path]; shown {
			p.put(` <a href="#f%x"><code>%s</code></a>`, []byte(anchor), path)
		} else {
			p.put(` <code>%s</code>`, path)
		}
	}
	p.put("</p>")
	if len(t.Prompts) > 0 {
		p.put("<details><summary>%s</summary>", stats.Count(len(t.Prompts), "prompt"))
		for _, prompt := range t.Prompts {
			p.prompt(prompt)
		}
		p.put("</details>")
	}
	p.put("</article>\n")
}

func (p *page) prompt(prompt api.Prompt) {
	p.put(`<h4>%s <time>%s</time></h4><div class="said prompt">%s</div>`, prompt.Type, prompt.Timestamp, prompt.Text)
	for _, q := range prompt.Questions {
		answer := "(dismissed)"
		if len(q.Answers) > 0 {
			answer = strings.Join(q.Answers, "; ")
		}
		p.put(`<p><span class="label">Question</span> %s</p><p><span class="label">Answer</span> %s</p>`, q.Text, answer)
	}
	if heading, notable := story.Listing(prompt.Commands); len(notable) > 0 {
		p.put("<h4>%s</h4>", heading)
		for _, command := range notable {
			p.put(`<p><span class="label">%s</span> <code>%s</code><span class="facts">%s</span></p>`,
				story.Outcome(command), story.Brief(command.Text), story.Timing(command))
		}
	}
	if prompt.Reply != "" {
		p.put(`<h4>Reply</h4><div class="said">%s</div>`, prompt.Reply)
	}
}

func (p *page) file(f File) {
	open := " open"
	if f.Generated {
		open, f.Status = "", strings.TrimSuffix("generated, "+f.Status, ", ")
	}
	p.put(`<details class="file" id="f%x"%s><summary><code>%s</code> <span class="facts">%s`, []byte(f.Path), open, f.Path, f.Status)
	if !f.Binary {
		p.put(" +%s −%s", stats.Number(f.Added), stats.Number(f.Removed))
	}
	p.put("</span>")
	if lines := stats.Lines(f.Tally); lines > 0 {
		p.bar(f.Tally, lines)
	}
	p.put("</summary>")
	switch {
	case f.Binary:
		p.put("<p>Git does not compare this file as text.</p>")
	case f.After == nil:
		p.put("<p>This diff is too long for the page.</p>")
	case len(f.Hunks) == 0:
		p.put("<p>No line's text changed.</p>")
	default:
		p.put(`<table class="diff"><colgroup><col class="who"><col class="n"><col class="n"><col></colgroup>`)
		for _, hunk := range f.Hunks {
			p.hunk(f, hunk)
		}
		p.put("</table>")
	}
	p.put("</details>\n")
}

// hunk names a tasklet beside the first of each run of lines that it added or removed.
func (p *page) hunk(f File, hunk diff.Hunk) {
	p.put(`<tr class="hunk"><td colspan="3"></td><td>%s</td></tr>`+"\n", hunk.Header)
	var above credit
	for _, row := range hunk.Rows {
		switch row.Sign {
		case ' ':
			p.put("<tr><td></td><td>%d</td><td>%d</td><td>%s</td></tr>\n", row.Old+1, row.New+1, lineOf(f.After, row.New))
			above = credit{}
		case '-':
			by := credit{class: "del", origin: api.OriginAgent}
			if row.Old < len(f.Removers) {
				by.tasklet = f.Removers[row.Old]
			}
			above = p.credit(by, above)
			p.put("<td>%d</td><td></td><td>%s</td></tr>\n", row.Old+1, lineOf(f.Before, row.Old))
		default:
			by := credit{class: "add"}
			if r, traced := stats.RangeAt(f.Ranges, row.New+1); traced {
				by.tasklet, by.origin = r.Tasklets[0], r.Origin
			}
			above = p.credit(by, above)
			p.put("<td></td><td>%d</td><td>%s</td></tr>\n", row.New+1, lineOf(f.After, row.New))
		}
	}
}

// credit is who added or removed a line.
type credit struct {
	class, tasklet string
	origin         api.Origin
}

// credit starts a changed line's row.
func (p *page) credit(by, above credit) credit {
	if by.tasklet == "" {
		p.put(`<tr class="%s"><td></td>`, by.class)
		return by
	}
	place := p.places[by.tasklet]
	p.put(`<tr class="%s by-%s c%d"><td>`, by.class, string(by.origin), place%colours)
	if title := p.Tasklets[place].Title; by != above {
		hint, mark := title, ""
		if by.class == "del" {
			hint, mark = "Removed by: "+title, "− "
		} else if by.origin == api.OriginMixed {
			hint, mark = "Edited by a person: "+title, "✎ "
		}
		p.put(`<a href="#t%d" title="%s"><b>%[1]d</b> %[3]s%s</a>`, place+1, hint, mark, title)
	}
	p.put("</td>")
	return by
}

// lineOf cuts a minified line short. A last line that redaction emptied is no longer in the text.
func lineOf(text *diff.Text, i int) string {
	const longest = 2000
	if i >= text.Len() {
		return ""
	}
	line := string(text.Line(i))
	if len(line) > longest {
		return strings.ToValidUTF8(line[:longest], "") + "…"
	}
	return line
}
