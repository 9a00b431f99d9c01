package repo

import (
	"strings"
	"testing"
)

func FuzzParseBlame(f *testing.F) {
	commit, parent := strings.Repeat("a", 40), strings.Repeat("b", 40)
	entry := commit + " 3 5 2\nsummary filename x\nprevious " + parent + ` "old\tn\303\251\"` + "\xff\"\nfilename new name\n"
	runs := parseBlame([]byte(entry))
	if r := runs[0]; len(runs) != 1 || r.Path != "new name" || r.ParentPath != "old\tné\"\xff" || r.Parent.String() != parent || [3]int{r.From, r.At, r.Count} != [3]int{2, 4, 2} {
		f.Errorf("got %+v", runs)
	}
	f.Add([]byte(entry))
	f.Fuzz(func(t *testing.T, out []byte) {
		for _, run := range parseBlame(out) {
			if run.Commit.IsZero() || run.From < 0 || run.At < 0 {
				t.Errorf("got %+v", run)
			}
		}
	})
}
