package interop

import "slices"

// claim is some lines that an entry gives to an agent's Work or, if that is nil, to a person.
type claim struct {
	Span
	work *Work
}

// disjoint cuts one file's claims so that none overlap, and puts them in order. The later of two wins.
// It goes backwards and leaps over what is taken, so a note that claims the same lines many times costs no more than its size.
func disjoint(claims []claim) (cut []claim) {
	var edges []int
	for _, c := range claims {
		edges = append(edges, c.Span[0], c.Span[1]+1)
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)
	// For the lines from each edge to the next: their claim and, once they have one, a later edge to try.
	taken, next := make([]*claim, len(edges)), make([]int, len(edges))
	for n := len(claims) - 1; n >= 0; n-- {
		from, _ := slices.BinarySearch(edges, claims[n].Span[0])
		to, _ := slices.BinarySearch(edges, claims[n].Span[1]+1)
		for i := from; i < to; {
			if taken[i] == nil {
				taken[i], next[i] = &claims[n], i+1
			}
			leap := next[i]
			next[i], i = max(leap, to), leap
		}
	}
	for i, c := range taken {
		if c != nil {
			cut = append(cut, claim{Span{edges[i], edges[i+1] - 1}, c.work})
		}
	}
	return cut
}
