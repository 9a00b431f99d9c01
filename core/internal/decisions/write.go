package decisions

import (
	"cmp"
	"errors"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/publish"
	"github.com/tracelet/tracelet/predicate"
)

// Write sets the fields that are given. Their text counts as hand-written from then on.
func (t Tree) Write(source string, params api.PredicateWriteParams, filter *publish.Filter) error {
	safe := func(text string) string { return filter.Text(strings.TrimSpace(text)) }
	text, err := t.source(source)
	if err != nil {
		return err
	}
	_, err = t.edit(source, text, func(p *predicate.Predicate, _ *stamp) {
		for field, given := range map[*string]*string{
			&p.Author: params.Author, &p.Description: params.Description, &p.OneLiner: params.OneLiner,
			&p.Short: params.Short, &p.Long: params.Long, &p.Format: params.Format,
		} {
			if given != nil {
				*field = safe(*given)
			}
		}
		for field, given := range map[*[]string][]string{
			&p.Frameworks: params.Frameworks, &p.Patterns: params.Patterns, &p.Dependencies: params.Dependencies,
			&p.Alternatives: params.Alternatives, &p.Tradeoffs: params.Tradeoffs, &p.Tags: params.Tags,
		} {
			if given != nil {
				*field = nil
			}
			for _, value := range given {
				*field = append(*field, safe(value))
			}
		}
		if params.Relationships != nil {
			p.Relationships = nil
		}
		for _, r := range params.Relationships {
			// A target is committed, so it must not say where this clone is.
			target := strings.TrimPrefix(strings.TrimSpace(r.Target), t.Repo.Path(""))
			p.Relationships = append(p.Relationships, predicate.Relationship{Target: safe(target), Type: r.Type, Description: safe(r.Description)})
		}
		p.Format = cmp.Or(p.Format, "markdown")
	})
	if invalid, ok := errors.AsType[invalidError](err); ok {
		return &api.Error{Code: api.CodeUsage, Message: invalid.Error()}
	}
	return err
}
