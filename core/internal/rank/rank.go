package rank

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
)

// Document is a turn or a tasklet.
type Document struct {
	Title   string
	Prompts []api.Prompt
	Summary api.Summary
	Paths   []string
	// IDs are found by their first eight characters or more.
	IDs []string
}

// A field's words count by its weight, and for less as it grows beyond its usual length in bytes.
type field struct {
	text          string
	weight, usual float64
}

// fields has first those that make the better snippet.
func (d Document) fields() []field {
	var typed, asked, replies, commands []string
	for _, p := range d.Prompts {
		typed, replies = append(typed, p.Text), append(replies, p.Reply)
		for _, q := range p.Questions {
			asked = slices.Concat(asked, []string{q.Text}, q.Options, q.Answers)
		}
		for _, c := range p.Commands {
			commands = append(commands, c.Text)
		}
	}
	join := func(texts []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" }), " · ")
	}
	return []field{
		{join(typed), 2, 300},
		{join(asked), 1.5, 300},
		{join(replies), 1, 1000},
		{join(slices.Concat([]string{d.Summary.Intent}, d.Summary.Decisions, d.Summary.Reasons)), 1, 300},
		{d.Title, 2, 60},
		{join(d.Paths), 1.5, 150},
		{join(commands), 0.4, 500},
	}
}

// Match is a document that answers a query.
type Match struct {
	// Index is its place among the documents.
	Index int
	// Partial says that some of the words are missing.
	Partial bool
	Score   float64

	counts []float64
	found  int
	phrase bool
}

func (q *Query) match(d Document) Match {
	const lengthBias, shortestID, named = 0.75, 8, 100
	m := Match{counts: make([]float64, len(q.terms))}
	for _, f := range d.fields() {
		text := strings.ToLower(f.text)
		m.phrase = m.phrase || strings.Contains(text, q.phrase)
		for i, t := range q.terms {
			count, _ := q.find(t, text)
			m.counts[i] += f.weight * count / (1 - lengthBias + lengthBias*float64(len(text))/f.usual)
		}
	}
	for i, t := range q.terms {
		if len(t.text) >= shortestID && slices.ContainsFunc(d.IDs, func(id string) bool { return strings.HasPrefix(strings.ToLower(id), t.text) }) {
			m.counts[i] += named
		}
		if m.counts[i] > 0 {
			m.found++
		}
	}
	m.Partial = m.found < len(q.terms)
	return m
}

// Touches reports whether a document has any of the words. One that has none adds nothing to a ranking but to its total.
func (q *Query) Touches(d Document) bool { return len(q.terms) == 0 || q.match(d).found > 0 }

// Rank scores documents by BM25F, as some of total. Those with every word come first, and equals keep their order.
// The others need one word, since an answer seldom has the words of its question. Only two bare keywords must both be there.
func (q *Query) Rank(documents []Document, total int) []Match {
	const saturation, together = 1.2, 1.5
	matches, having := make([]Match, len(documents)), make([]float64, len(q.terms))
	for i, d := range documents {
		runtime.Gosched()
		matches[i] = q.match(d)
		matches[i].Index = i
		for j, count := range matches[i].counts {
			if count > 0 {
				having[j]++
			}
		}
	}
	needed := len(q.terms)
	if q.question || needed > 2 {
		needed = 1
	}
	matches = slices.DeleteFunc(matches, func(m Match) bool { return m.found < needed })
	for i := range matches {
		m := &matches[i]
		for j, count := range m.counts {
			m.Score += math.Log(1+(float64(total)-having[j]+0.5)/(having[j]+0.5)) * count / (count + saturation)
		}
		if m.phrase {
			m.Score *= together
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int {
		switch {
		case a.Partial == b.Partial:
			return cmp.Compare(b.Score, a.Score)
		case a.Partial:
			return 1
		}
		return -1
	})
	return matches
}
