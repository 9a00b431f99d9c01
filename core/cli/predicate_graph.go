package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/term"
)

type graph struct {
	Nodes []graphNode `json:"nodes"`
	Edges []graphEdge `json:"edges"`
	index map[string]int
}

type graphNode struct {
	Path     string   `json:"path"`
	OneLiner string   `json:"one_liner,omitempty"`
	Tags     []string `json:"tags,omitempty"`
	Missing  bool     `json:"missing,omitempty"`
}

type graphEdge struct {
	Source      string `json:"source"`
	Target      string `json:"target"`
	Type        string `json:"type"`
	Description string `json:"description,omitempty"`
}

func graphOf(predicates []api.Predicate) *graph {
	g := &graph{Nodes: []graphNode{}, Edges: []graphEdge{}, index: map[string]int{}}
	add := func(node graphNode) {
		if _, known := g.index[node.Path]; !known {
			g.index[node.Path], g.Nodes = len(g.Nodes), append(g.Nodes, node)
		}
	}
	for _, p := range predicates {
		add(graphNode{Path: p.Source, OneLiner: p.OneLiner, Tags: p.Tags})
	}
	for _, p := range predicates {
		for _, r := range p.Relationships {
			if target := cmp.Or(r.Path, r.Target); target != "" && r.Type != "" {
				add(graphNode{Path: target, Missing: r.Path == ""})
				g.Edges = append(g.Edges, graphEdge{p.Source, target, r.Type, r.Description})
			}
		}
	}
	return g
}

func (a *app) predicateGraphCommand() *cobra.Command {
	formats := []string{"mermaid", "dot", "json"}
	command := &cobra.Command{
		Use:     "graph [--format FORMAT] [--tag TAG]... [PATH...]",
		Short:   "Print the relationships between files as a graph",
		Long:    "Print the relationships between files as a graph. A target that does not exist is dashed.",
		Example: "  tracelet predicate graph --format dot | dot -Tsvg > files.svg",
	}
	format := command.Flags().String("format", formats[0], "print this `FORMAT`: mermaid, dot or json")
	completeFlag(command, "format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	tags := tagFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		if !slices.Contains(formats, *format) {
			return usagef("--format takes mermaid, dot or json, not %q", *format)
		}
		list, err := a.listPredicates(args, *tags)
		if err != nil {
			return err
		}
		switch g := graphOf(list.Predicates); *format {
		case "mermaid":
			a.printMermaid(g)
		case "dot":
			a.printDot(g)
		default:
			return a.printJSON(g)
		}
		return nil
	}
	return command
}

func (a *app) printMermaid(g *graph) {
	// Mermaid reads HTML and Markdown in labels, so any mark that a path does not need is an entity.
	label := func(text string) string {
		var safe strings.Builder
		for _, r := range term.Line(text) {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("/._- ", r) {
				safe.WriteRune(r)
			} else {
				fmt.Fprintf(&safe, "#%d;", r)
			}
		}
		return strings.ReplaceAll(safe.String(), "__", "#95;#95;")
	}
	a.println("flowchart LR")
	for i, node := range g.Nodes {
		a.println(fmt.Sprintf(`  n%d["%s"]`, i, label(node.Path)))
		if node.Missing {
			a.println(fmt.Sprintf("  style n%d stroke-dasharray: 4", i))
		}
	}
	for _, edge := range g.Edges {
		a.println(fmt.Sprintf("  n%d -->|%s| n%d", g.index[edge.Source], label(edge.Type), g.index[edge.Target]))
	}
}

func (a *app) printDot(g *graph) {
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	quote := func(text string) string { return `"` + escaper.Replace(term.Line(text)) + `"` }
	a.println("digraph predicates {\n  rankdir=LR;\n  node [shape=box];")
	for _, node := range g.Nodes {
		style := ""
		if node.Missing {
			style = " [style=dashed]"
		}
		a.println("  ", quote(node.Path), style, ";")
	}
	for _, edge := range g.Edges {
		a.println("  ", quote(edge.Source), " -> ", quote(edge.Target), " [label=", quote(edge.Type), "];")
	}
	a.println("}")
}
