package order

import (
	"slices"
	"testing"
)

func TestEqualElementsKeepTheirOrder(t *testing.T) {
	got := Collect(slices.Values([]string{"pear", "fig", "plum", "yam"}), func(a, b string) int { return len(a) - len(b) })
	if want := []string{"fig", "yam", "pear", "plum"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
