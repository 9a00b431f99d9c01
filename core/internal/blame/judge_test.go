package blame

import (
	"slices"
	"testing"

	"github.com/tracelet/tracelet/core/internal/diff"
)

func TestJudge(t *testing.T) {
	for _, test := range []struct {
		name                     string
		parent, witness, version string
		latest                   bool
		want                     []verdict
	}{
		{"a short line beside its old neighbour", "top end", "top ret=A end", "top ret mine end", false, []verdict{believed}},
		{"a short line between other lines", "top end", "top ret=A end", "top mine ret yours end", false, []verdict{doubted}},
		{"the same, from the latest witness", "top end", "top ret=A end", "top mine ret yours end", true, []verdict{believed}},
		{"one long line between other lines", "top end", "top sum=A end", "top mine sum yours end", false, []verdict{doubted}},
		{"two long lines anywhere", "top end", "top sum=A send=A end", "top mine sum send yours end", false, []verdict{believed}},
		{"one side of a conflict", "top end", "top ret=A end", "top ours ret split end", false, []verdict{believed}},
		{"a third of a hunk", "top end", "top sum=A send=A save=A end", "top sum end", false, []verdict{doubted}},
		{"a third of the latest, and nothing else", "top end", "top sum=A send=A save=A end", "top sum end", true, []verdict{believed}},
		{"a third of the latest, among a person's lines", "top end", "top sum=A send=A save=A end", "top sum mine yours end", true, []verdict{doubted}},
		{"a short remainder of the latest", "top end", "top ret=A sum=A end", "top ret end", true, []verdict{doubted}},
		{"a close edit in place", "top end", "top sum=A end", "top sum2 end", false, []verdict{believed}},
		{"a blank line between its old neighbours", "top end", "top blank=A end", "top blank end", true, []verdict{believed}},
		{"the same, when nothing else fits", "top end", "top blank=A end", "top blank end", false, []verdict{doubted}},
		{"a copy of what the parent has, between new lines", "save sum=A send=A end", "top sum=A send=A warn", "top sum send warn save sum send end", false, []verdict{believed, duplicate, believed}},
		{"each author apart", "top end", "top sum=A send=A ret=B save=B warn=B end", "top sum send ret end", false, []verdict{believed, doubted}},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := comparison{old: parse(test.witness), text: parse(test.version).text, parents: []blamed{parse(test.parent)}, latest: test.latest}
			c.links = diff.Align(c.old.text, c.text).Links
			for _, link := range diff.Align(c.parents[0].text, c.text).Links {
				c.open, c.inherited = append(c.open, !link.Kept()), append(c.inherited, link.Kept())
			}
			var got []verdict
			for _, k := range c.hunks() {
				got = append(got, judge(&c, k))
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %v, want %v (%d doubted, %d believed, %d duplicate)", got, test.want, doubted, believed, duplicate)
			}
		})
	}
}

// The hunk is one line with none of its old neighbours, so only its weights count.
func TestJudgeAtItsThresholds(t *testing.T) {
	for _, test := range []struct {
		name   string
		hunk   hunk
		latest bool
		want   verdict
	}{
		{"a run of 50 in a large hunk", hunk{total: 500, kept: 50, longest: 50}, false, believed},
		{"a run of 49 in a large hunk", hunk{total: 500, kept: 49, longest: 49}, false, doubted},
		{"50 of 100", hunk{total: 100, kept: 50}, false, believed},
		{"50 of 101", hunk{total: 101, kept: 50}, false, doubted},
		{"all of 49", hunk{total: 49, kept: 49}, false, doubted},
		{"50 kept and 40 edited of 160", hunk{total: 160, kept: 50, edited: 40}, false, believed},
		{"50 kept and 39 edited of 160", hunk{total: 160, kept: 50, edited: 39}, false, doubted},
		{"20 of the latest 30", hunk{total: 30, kept: 20}, true, believed},
		{"19 of the latest 30", hunk{total: 30, kept: 19}, true, doubted},
		{"all of the latest, edited", hunk{total: 30, edited: 30}, true, believed},
		{"all of an older one, edited", hunk{total: 30, edited: 30}, false, doubted},
	} {
		c := comparison{
			old: parse("top sum=A end"), text: parse("mine sum yours").text, links: []diff.Link{{}, {Kind: diff.Same, From: 1, To: 2}, {}},
			open: []bool{true, true, true}, inherited: make([]bool, 3), latest: test.latest,
		}
		test.hunk.from, test.hunk.to, test.hunk.lines = 1, 2, []int{1}
		if got := judge(&c, &test.hunk); got != test.want {
			t.Errorf("%s: got %d, want %d", test.name, got, test.want)
		}
	}
}
