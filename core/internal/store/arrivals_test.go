package store

import (
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/tracelet/tracelet/core/internal/objects"
)

func TestMadeByEndsAfterTheLastWitnessOfItsTime(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(1, 2)), filepath.ToSlash(t.TempDir())
	hour := func(n int) time.Time { return time.Unix(1_700_000_000, 0).Add(time.Duration(n) * time.Hour) }
	writer := openEvidence(t, dir)
	for round := range 40 {
		w := &Witness{Commit: objects.ID{1}, Path: "app.py", Authored: hour(round - random.IntN(9)), Committed: hour(round - random.IntN(3))}
		if err := writer.Append(Record{Witness: w}); err != nil {
			t.Fatal(err)
		}
		// The second starts from what the first has saved.
		for _, journal := range []*Evidence{writer, openEvidence(t, dir)} {
			if _, err := journal.RefreshArrivals(); err != nil {
				t.Fatal(err)
			}
			for n := -10; n <= round; n++ {
				var want Position
				err := journal.Since(0, func(r Record) {
					if !r.Witness.Authored.After(hour(n)) || !r.Witness.Committed.After(hour(n)) {
						want = r.Witness.Position + 1
					}
				})
				if got := journal.MadeBy(hour(n)); err != nil || got != want {
					t.Fatalf("round %d, hour %d: got %d, want %d (%v)", round, n, got, want, err)
				}
			}
		}
	}
}
