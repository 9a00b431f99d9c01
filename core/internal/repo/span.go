package repo

import (
	"cmp"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// Span is the commits under review.
type Span struct {
	// Base is where they left the other side's history. It is zero if they share none.
	Base, Tip objects.ID
	// Commits is newest first.
	Commits []objects.ID
}

// Span reads A..B or A...B as the commits of B that A lacks, and a lone revision as what it adds to its first parent.
func (r *Repo) Span(text string) (span Span, err error) {
	if text == "" {
		return span, api.Errorf(api.CodeUsage, "the range is missing")
	}
	from, to, ranged := strings.Cut(text, "..")
	if to = strings.TrimPrefix(to, "."); !ranged {
		to = from
	}
	if span.Tip, err = r.Resolve(cmp.Or(to, "HEAD")); err != nil {
		return span, err
	}
	var other objects.ID
	if ranged {
		other, err = r.Resolve(cmp.Or(from, "HEAD"))
	} else {
		var tip objects.Commit
		tip, err = objects.ReadCommit(r, span.Tip)
		other = cmp.Or(tip.Parents...)
	}
	if err != nil {
		return span, err
	}
	if span.Base, err = r.MergeBase(span.Tip, []objects.ID{other}); err != nil {
		return span, err
	}
	out, err := r.revList([]objects.ID{span.Tip}, []objects.ID{other}, "--topo-order")
	span.Commits = parseIDs(out)
	return span, err
}
