// Package order sorts as package slices does, with far less code. The compiler
// copies all of slices' sorting for each element type, which adds about 30 KB
// to the module every time. Sort with slices only where speed matters.
package order

import (
	"iter"
	"slices"
	"sort"
)

// By sorts in place, and keeps equal elements in their order.
func By[S ~[]E, E any](s S, compare func(a, b E) int) {
	if len(s) > 1 {
		sort.SliceStable(s, func(i, j int) bool { return compare(s[i], s[j]) < 0 })
	}
}

// Collect is By for a sequence.
func Collect[E any](seq iter.Seq[E], compare func(a, b E) int) []E {
	s := slices.Collect(seq)
	By(s, compare)
	return s
}
