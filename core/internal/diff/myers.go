package diff

// myersDepth is the most insertions and deletions that one search considers.
const myersDepth = 256

// myers pairs a common subsequence of g by Myers's greedy search, after setting
// aside the elements that only one side has.
//
// The result is a longest one if the rest differs in at most myersDepth places.
// Beyond that the search keeps the path that got furthest and starts again from
// its end, so it takes O(n·myersDepth) where the exact search takes O(n²).
func myers(a, b []uint64, g gap, p pairing) {
	x, xAt := sharedElements(a[g.a0:g.a1], b[g.b0:g.b1])
	y, yAt := sharedElements(b[g.b0:g.b1], x)
	var s myersSearch
	for len(x) > 0 && len(y) > 0 {
		i, j := s.run(x, y, func(i, j int) { p[g.b0+int(yAt[j])] = int32(g.a0) + xAt[i] })
		x, xAt, y, yAt = x[i:], xAt[i:], y[j:], yAt[j:]
		breathe(len(s.reach))
	}
}

// sharedElements returns the elements of own that other has, and their indexes.
func sharedElements(own, other []uint64) (shared []uint64, at []int32) {
	present := make(map[uint64]bool)
	for _, element := range other {
		present[element] = true
	}
	for i, element := range own {
		if present[element] {
			shared, at = append(shared, element), append(at, int32(i))
		}
	}
	return shared, at
}

// myersSearch records, for d differences of which n are deletions, how much of
// the old sequence a path can consume, or none if it would leave the grid.
type myersSearch struct{ reach []int32 }

func (s *myersSearch) at(d, n int) int { return int(s.reach[d*(d+1)/2+n]) }

// step returns where the best path to (d, n) stands after its last difference,
// and how many deletions it had before.
func (s *myersSearch) step(d, n, oldLen, newLen int) (i, before int) {
	if d == 0 {
		return 0, 0
	}
	i = none
	if n < d {
		if from := s.at(d-1, n); from != none && from+d-2*n <= newLen {
			i, before = from, n
		}
	}
	if n > 0 {
		if from := s.at(d-1, n-1); from != none && from < oldLen && from >= i {
			i, before = from+1, n-1
		}
	}
	return i, before
}

// run reports the pairs on the best path and returns where that path ends.
func (s *myersSearch) run(x, y []uint64, report func(i, j int)) (endI, endJ int) {
	s.reach = s.reach[:0]
	bestD, bestN := 0, 0
	for d := 0; d <= myersDepth && endI+endJ < len(x)+len(y); d++ {
		for n := 0; n <= d; n++ {
			i, _ := s.step(d, n, len(x), len(y))
			if i != none {
				j := i + d - 2*n
				for i < len(x) && j < len(y) && x[i] == y[j] {
					i, j = i+1, j+1
				}
				if i+j > endI+endJ {
					endI, endJ, bestD, bestN = i, j, d, n
				}
			}
			s.reach = append(s.reach, int32(i))
		}
	}
	for d, n := bestD, bestN; d >= 0; d-- {
		from, before := s.step(d, n, len(x), len(y))
		for i := from; i < s.at(d, n); i++ {
			report(i, i+d-2*n)
		}
		n = before
	}
	return endI, endJ
}
