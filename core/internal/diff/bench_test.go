package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// program returns lines of code, half of them boilerplate.
func program(name string, size int) (lines []string) {
	for n := 0; len(lines) < size; n++ {
		lines = append(lines,
			fmt.Sprintf("// %s%d reads one record and checks it against the index.", name, n),
			fmt.Sprintf("func %s%d(store *Store, id string) (*Record, error) {", name, n),
			fmt.Sprintf("\trecord, err := store.Read(id, %sOptions[%d])", name, n),
			"\tif err != nil {", "\t\treturn nil, err", "\t}",
			fmt.Sprintf("\treturn record.Check(%s, %d), nil", name, n),
			"}", "")
	}
	return lines[:size]
}

type workload struct {
	name     string
	old, new []byte
	kept     int // the least number of new lines that must be linked
}

func workloads() []workload {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(lines []string) []byte { return []byte(strings.Join(lines, "\n") + "\n") }
	repeat := func(text string, count int) []byte { return []byte(strings.Repeat(text, count)) }
	drawn := func(size int, from ...string) []byte {
		lines := make([]string, size)
		for i := range lines {
			lines[i] = from[random.IntN(len(from))]
		}
		return join(lines)
	}

	edited := program("load", 3000)
	edited[101] = strings.Replace(edited[101], "id", "key", 1)
	edited = slices.Insert(edited, 1503, program("save", 9)...)
	edited = slices.Delete(edited, 2892, 2895)
	large := program("load", 10_000)
	shuffled := slices.Clone(large)
	random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	var prose []string
	for range 10_000 {
		prose = append(prose, fmt.Sprintf("%x, %x (%x)", random.Uint32(), random.Uint32(), random.Uint32()))
	}
	minified := strings.Repeat("function(a,b){return a['x']+b*2};", 64_000)

	return []workload{
		{"few edits in 3,000 lines", join(program("load", 3000)), join(edited), 2997},
		{"10,000 shuffled", join(large), join(shuffled), 4400},
		{"10,000 rewritten", join(large), join(prose), 0},
		{"10,000 renamed", join(large), join(program("fetch", 10_000)), 10_000},
		{"10,000 re-wrapped", join(large), []byte(strings.NewReplacer(", ", ",\n", "{\n", "{ ").Replace(string(join(large)))), 12_000},
		{"100,000 identical", repeat("same()\n", 100_000), slices.Concat([]byte("a\n"), repeat("same()\n", 99_000), []byte("b\n")), 99_000},
		{"100,000 of two kinds", drawn(100_000, "yes", "no"), drawn(100_000, "yes", "no"), 75_000},
		{"100,000 weightless", drawn(100_000, "{", "\t[", "}", ""), drawn(100_000, "{", "\t[", "}", ""), 50_000},
		{"2 MB on one line", []byte(minified), []byte(strings.Replace(minified, "2", "3", 1)), 1},
	}
}

// The caps on cost must not cost the answer.
func TestLargeInputs(t *testing.T) {
	for _, w := range workloads() {
		linked := 0
		for _, link := range Align(Parse(w.old), Parse(w.new)).Links {
			if link.Kind != New {
				linked++
			}
		}
		if linked < w.kept || w.kept == 0 && linked > 0 {
			t.Errorf("%s: %d lines are linked, want %d", w.name, linked, w.kept)
		}
	}
}

func BenchmarkParseAndAlign(b *testing.B) {
	for _, w := range workloads() {
		b.Run(w.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Align(Parse(w.old), Parse(w.new))
			}
		})
	}
}
