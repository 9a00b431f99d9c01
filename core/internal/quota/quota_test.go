package quota

import "testing"

func TestASizeReadsAsGitAndPeopleWriteIt(t *testing.T) {
	for text, want := range map[string]int64{
		"4096": 4096, "500m": 500 << 20, "4G": 4 << 30, " 2 GB ": 2 << 30, "1.5GiB": 3 << 29, "1t": 1 << 40, "64kb": 64 << 10,
		"": 0, "0": 0, "2": 0, "-1g": 0, "1,5g": 0, "g": 0, "2gg": 0, "NaN": 0, "1e30": 0, "lots": 0,
	} {
		if got, err := parseSize(text); got != want || (err == nil) != (want > 0) {
			t.Errorf("%q is %d, %v; want %d", text, got, err, want)
		}
	}
}
