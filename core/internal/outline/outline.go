// Package outline boils a tasklet's diff down to what a title needs: its words, and the names that it touched. It is pure.
package outline

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/lang"
)

// Outline is the largest changes of a tasklet, the weightiest first.
type Outline []File

// File is the change to one file.
type File struct {
	Path    string `json:"path"`
	Created bool   `json:"created,omitempty"`
	Deleted bool   `json:"deleted,omitempty"`
	// Lines counts those added and removed, and Terms their commonest words, with those of the symbols around them.
	Lines int            `json:"lines"`
	Terms map[string]int `json:"terms"`
	Names
}

// Names is what a title may quote from a file. Lists hold symbols, or a document's headings, those with the most changed lines first.
type Names struct {
	Heading string   `json:"heading,omitempty"`
	Version string   `json:"version,omitempty"`
	Added   []string `json:"added,omitempty"`
	Removed []string `json:"removed,omitempty"`
	Touched []string `json:"touched,omitempty"`
}

const (
	maxTerms = 200
	maxNames = 3
	// maxLine is how much of a line is read. A longer one is data.
	maxLine = 400
)

// Compare outlines the change between two versions of a file.
func Compare(file, before, after string) File {
	old, fresh := strings.Split(before, "\n"), strings.Split(after, "\n")
	removed, added := unmatched(old, fresh)
	f := File{Path: file, Lines: len(removed) + len(added)}
	var changed strings.Builder
	for _, side := range []struct {
		lines []string
		at    []int
	}{{old, removed}, {fresh, added}} {
		for _, i := range side.at {
			changed.WriteString(side.lines[i][:min(len(side.lines[i]), maxLine)] + "\n")
		}
	}
	terms := lang.Terms(changed.String())
	f.Terms = map[string]int{}
	for _, term := range commonest(terms, maxTerms) {
		f.Terms[term] = terms[term]
	}
	f.Names = names(file, version{old, removed}, version{fresh, added})
	for term := range lang.Terms(strings.Join(f.Touched, " ")) {
		f.Terms[term]++
	}
	return f
}

// unmatched compares two versions as bags of lines, and gives the places of those that the other lacks.
func unmatched(old, fresh []string) (removed, added []int) {
	start := 0
	for start < min(len(old), len(fresh)) && old[start] == fresh[start] {
		start++
	}
	for start < min(len(old), len(fresh)) && old[len(old)-1] == fresh[len(fresh)-1] {
		old, fresh = old[:len(old)-1], fresh[:len(fresh)-1]
	}
	beyond := func(lines, others []string) (at []int) {
		spare := map[string]int{}
		for _, line := range others[start:] {
			spare[strings.TrimSpace(line)]++
		}
		for i := start; i < len(lines); i++ {
			line := strings.TrimSpace(lines[i])
			if spare[line]--; spare[line] < 0 && line != "" {
				at = append(at, i)
			}
		}
		return at
	}
	return beyond(old, fresh), beyond(fresh, old)
}

func commonest(counts map[string]int, most int) []string {
	ranked := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return ranked[:min(len(ranked), most)]
}

// Weight is how much a change of some lines says of the whole. Tests and documents mostly go with another change.
func Weight(file string, lines int) float64 {
	weight := math.Sqrt(float64(lines))
	if _, test := lang.Tested(file); test || lang.IsProse(file) {
		return weight / 3
	}
	if strings.Contains(path.Base(file), "lock.") || path.Ext(file) == ".lock" || path.Ext(file) == ".sum" {
		return 0
	}
	return weight
}

// Of orders some files.
func Of(files ...File) Outline {
	slices.SortStableFunc(files, func(a, b File) int { return cmp.Compare(Weight(b.Path, b.Lines), Weight(a.Path, a.Lines)) })
	return files
}

// IsProse reports whether only documents changed.
func (o Outline) IsProse() bool {
	return len(o) > 0 && !slices.ContainsFunc(o, func(f File) bool { return !lang.IsProse(f.Path) })
}

// Vocabulary tells how central each word is to a change, from above 0 to 1.
type Vocabulary map[string]float64

// Vocabulary is nil for a change with too few words to say that a sentence is about something else.
func (o Outline) Vocabulary() Vocabulary {
	const enough = 30
	words, top := Vocabulary{}, 0.0
	for _, f := range o {
		weight, most := Weight(f.Path, f.Lines), 1
		for _, count := range f.Terms {
			most = max(most, count)
		}
		terms := map[string]int{}
		maps.Copy(terms, f.Terms)
		for term := range lang.Terms(f.Path) {
			terms[term] = max(terms[term], most/2+1)
		}
		for term, count := range terms {
			words[term] += weight * math.Log1p(float64(count)) / math.Log1p(float64(most))
			top = max(top, words[term])
		}
	}
	if len(words) < enough || top == 0 {
		return nil
	}
	for term := range words {
		words[term] /= top
	}
	return words
}

// Fit is the share of a text's words that the change has, and how central they are together, up to 1.
func (v Vocabulary) Fit(text string) (share, central float64) {
	terms := slices.Sorted(maps.Keys(lang.Terms(text)))
	for _, term := range terms {
		if v[term] > 0 {
			share, central = share+1, central+v[term]
		}
	}
	const few = 4
	return share / float64(max(len(terms), 1)), central / float64(max(len(terms), few))
}
