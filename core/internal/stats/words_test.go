package stats

import (
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
)

func TestFiguresDoNotMislead(t *testing.T) {
	for _, c := range [][2]string{
		{Percent(0, 0), "–"}, {Percent(0, 9), "0%"}, {Percent(1, 999), "<1%"}, {Percent(2, 3), "67%"}, {Percent(998, 999), ">99%"}, {Percent(9, 9), "100%"},
		{Number(999), "999"}, {Number(1234567), "1,234,567"},
		{Dollars(0), "–"}, {Dollars(0.001), "<$0.01"}, {Dollars(12.5), "$12.50"},
		{costOf(api.Work{CostUnknown: 2}), "unknown"}, {costOf(api.Work{Cost: 1, CostUnknown: 2}), "$1.00 + unknown"},
		{Effort(api.Work{Tasklets: 3, Cost: 1, CostUnknown: 2}), "3 tasklets wrote 0 lines, for $1.00. The cost of 2 tasklets is unknown."},
		{Tokens(api.Tokens{Input: 9000, CacheRead: 999}), "9,999"}, {Tokens(api.Tokens{Output: 999_700}), "1.0M"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}
