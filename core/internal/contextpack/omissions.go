package contextpack

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/markdown"
)

// omissions lists all that is left out or cut short, by reason and then by path.
func (b *Builder) omissions() []api.Omission {
	all := slices.Collect(maps.Keys(b.omitted))
	for _, p := range b.parts {
		if p.shown == len(p.forms) {
			continue
		}
		reason := "over the token budget"
		if p.shown > 0 {
			reason = p.forms[p.shown-1].shortfall + " for the token budget"
		}
		switch p.section {
		case sectionDiff:
			reason = "diff: " + reason
		case sectionPredicates:
			reason = "predicate: " + reason
		default:
		}
		all = append(all, api.Omission{Path: p.name, Reason: reason})
	}
	slices.SortStableFunc(all, func(x, y api.Omission) int {
		return cmp.Or(cmp.Compare(x.Reason, y.Reason), cmp.Compare(x.Path, y.Path))
	})
	return slices.Compact(all)
}

func (b *Builder) listOmissions() string {
	byReason := map[string][]string{}
	for _, o := range b.omissions() {
		byReason[o.Reason] = append(byReason[o.Reason], o.Path)
	}
	var rows []string
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		for _, g := range gather(byReason[reason], b.listLimit) {
			switch {
			case g.count == 1:
				rows = append(rows, "- "+markdown.Code(b.spell(g.first))+": "+reason)
			case g.folder == "":
				rows = append(rows, fmt.Sprintf("- %d entries: %s", g.count, reason))
			default:
				rows = append(rows, fmt.Sprintf("- %d entries in %s: %s", g.count, markdown.Code(b.spell(g.folder)), reason))
			}
		}
	}
	return strings.Join(rows, "\n")
}

type group struct {
	folder, first string
	count         int
}

// gather puts sorted paths in at most limit groups, by the deepest folders that allow it.
func gather(paths []string, limit int) []group {
	groups := []group{{first: paths[0], count: len(paths)}}
	if len(paths) <= limit {
		groups = nil
		for _, name := range paths {
			groups = append(groups, group{first: name, count: 1})
		}
		return groups
	}
	const deepest = 6
	for depth := 1; depth <= deepest; depth++ {
		var finer []group
		index := map[string]int{}
		for _, name := range paths {
			end := 0
			for range depth {
				end += strings.IndexByte(name[end:], '/') + 1
			}
			i, known := index[name[:end]]
			if !known {
				if len(finer) == limit {
					return groups
				}
				i, index[name[:end]] = len(finer), len(finer)
				finer = append(finer, group{folder: name[:end], first: name})
			}
			finer[i].count++
		}
		groups = finer
	}
	return groups
}
