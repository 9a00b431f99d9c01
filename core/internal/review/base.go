package review

import (
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/repo"
)

// usualBases is the branches that others start from. Of two that are as near, the first names the base.
var usualBases = []string{"main", "master", "trunk", "develop", "origin/main", "origin/master", "origin/trunk", "origin/develop", "origin/HEAD", "upstream/HEAD"}

// baseOf gives the commit at which the review starts, and the name by which it was found.
func baseOf(r *repo.Repo, params api.ReviewParams) (name string, commit objects.ID, err error) {
	head, err := r.Head()
	if err != nil || !params.Branch && params.Base == "" {
		return "HEAD", head, err
	}
	if head.IsZero() {
		return "", head, api.Errorf(api.CodeNotFound, "there is no commit yet, so the branch has no base")
	}
	if from, to, ranged := strings.Cut(params.Base, ".."); ranged {
		if to = strings.TrimPrefix(to, "."); to != "" && to != "HEAD" {
			return "", head, api.Errorf(api.CodeUsage, "a review ends at the work tree, so name only its base; 'tracelet report %s' takes other commits", params.Base)
		}
		params.Base = from
	}
	if params.Base != "" {
		span, err := r.Span(params.Base + "..HEAD")
		if err == nil && span.Base.IsZero() {
			err = api.Errorf(api.CodeNotFound, "%s and this branch have no commit in common", params.Base)
		}
		return params.Base, span.Base, err
	}
	branch, err := r.Branch()
	if err != nil {
		return "", commit, err
	}
	names := slices.DeleteFunc(slices.Clone(usualBases), func(name string) bool { return name == branch })
	tips := r.Lookup(names)
	if commit, err = r.MergeBase(head, tips); err != nil {
		return "", commit, err
	}
	for i, tip := range tips {
		if own, err := r.MergeBase(head, []objects.ID{tip}); err != nil || own == commit && !own.IsZero() {
			return names[i], commit, err
		}
	}
	return "", commit, api.Errorf(api.CodeNotFound, "no branch such as main or origin/HEAD shares history with this one, so its base must be named")
}
