package tools

import (
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/decisions"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/predicate"
)

var sourceArgument = argument("string", "The source file, absolute or relative to the working directory")

var readPredicateTool = tool{api.Tool{
	Name: "tracelet_read_predicate",
	Description: "Reads a source file's predicate: the committed record of its purpose, design decisions, rejected alternatives and related files. " +
		"Use it before you redesign a file.",
	InputSchema: object([]string{"path"}, map[string]api.Schema{"path": sourceArgument}),
}, readPredicate}

// readPredicate makes one record of each part, named as the tool that writes names it, so that a huge part crowds out no other.
func readPredicate(c *toolCall) error {
	var args struct{ Path string }
	if err := c.decode(&args); err != nil {
		return err
	}
	if err := c.about(decisions.SourceOf(args.Path)); err != nil {
		return err
	}
	read, err := decisions.Read(c.home.Repositories, api.PredicateReadParams{Where: c.Where, Path: args.Path})
	if err != nil {
		return err
	}
	p := read.Predicate
	if p == nil {
		c.answer.Note("This file has no predicate. tracelet_why may know its history.")
		return nil
	}
	const maxField, maxList, maxProblems = 2000, 2500, 10
	type record = map[string]any
	c.answer.Add(record{"predicate": read.Path, "last_modified": p.LastModified, "author": c.answer.Clip(p.Author, maxField/10)})
	c.answer.Add(record{"one_liner": c.answer.Clip(p.OneLiner, maxField), "short": c.answer.Clip(p.Short, maxField)})
	whole := true
	for _, list := range []record{
		{"problems": p.Problems[:min(len(p.Problems), maxProblems)]}, {"description": p.Description},
		{"alternatives": p.Alternatives, "tradeoffs": p.Tradeoffs}, {"relationships": written(p.Relationships)},
		{"frameworks": p.Frameworks, "patterns": p.Patterns, "dependencies": p.Dependencies, "tags": p.Tags},
	} {
		whole = c.answer.AddWithin(maxList, list) && whole
	}
	for limit := len(p.Long); !c.answer.Add(record{"format": c.answer.Clip(p.Format, 20), "long": c.answer.Clip(p.Long, limit)}) && limit > 0; {
		limit, whole = min(limit, c.answer.Room())*3/4, false
	}
	if !whole {
		c.answer.Note("Parts are cut or left out. Read the predicate's own file before you replace one of them.")
	}
	if read.Stale != "" {
		c.answer.Note("The source has changed since the predicate was written, so it may be out of date.")
	}
	return nil
}

// written leaves out what only results have, so that a model can send the list back.
func written(relationships []api.Relationship) []api.Relationship {
	for i := range relationships {
		relationships[i].Path, relationships[i].Line = "", 0
	}
	return relationships
}

var writePredicateTool = tool{api.Tool{
	Name: "tracelet_write_predicate",
	Description: "Creates or updates a source file's predicate, the record of its design decisions, which lies beside it and gets committed. " +
		"Use it when you are asked to document decisions, or have changed one that the predicate states. Write only what was really decided. " +
		"A new predicate needs one_liner, short and long. An argument left out keeps its value, and a list replaces the whole list.",
	InputSchema: object([]string{"path"}, map[string]api.Schema{
		"path":         sourceArgument,
		"one_liner":    argument("string", "The file's purpose, in at most 150 characters"),
		"short":        argument("string", "Its key decisions, in at most 500 characters"),
		"long":         argument("string", "The decisions in full, with their reasons"),
		"format":       {Type: "string", Description: "The format of long. A new predicate has markdown.", Enum: []string{"markdown", "plain", "html"}},
		"author":       argument("string", "Who wrote the predicate"),
		"description":  argument("string", "What the file is, in a few words"),
		"frameworks":   list("The frameworks and technologies that it uses"),
		"patterns":     list("The design patterns that it follows"),
		"dependencies": list("The outside packages that it needs"),
		"alternatives": list("Approaches that were considered and not taken"),
		"tradeoffs":    list("What was given up, and for what"),
		"tags":         list("Each has 2 to 30 letters, digits, hyphens or underscores"),
		"relationships": {Type: "array", Items: new(object([]string{"target", "type"}, map[string]api.Schema{
			"target":      argument("string", "The other file, from the root of the repository"),
			"type":        {Type: "string", Enum: predicate.RelationshipTypes()},
			"description": {Type: "string"},
		}))},
	}),
	Writes: true,
}, writePredicate}

func list(description string) api.Schema {
	return api.Schema{Type: "array", Description: description, Items: &api.Schema{Type: "string"}}
}

func writePredicate(c *toolCall) error {
	params := api.PredicateWriteParams{Where: c.Where}
	if err := c.decode(&params); err != nil {
		return err
	}
	if err := c.about(predicate.PathOf(decisions.SourceOf(params.Path))); err != nil {
		return err
	}
	var preview func(old, data []byte)
	if c.Preview {
		preview = func(old, data []byte) { c.result.Diff, _, _ = diff.Unified(diff.Parse(old), diff.Parse(data)) }
	}
	if err := decisions.Write(c.home.Repositories, params, preview); err != nil {
		return err
	}
	if c.Preview {
		c.answer.Note("The predicate would be valid. Nothing is written yet.")
	} else {
		c.answer.Note("The predicate is valid, and saved beside the file.")
	}
	return nil
}
