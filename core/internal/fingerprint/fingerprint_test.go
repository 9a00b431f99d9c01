package fingerprint

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/diff"
)

func of(source string) Lines {
	var lines Lines
	text := diff.Parse([]byte(source))
	for i := range text.Len() {
		lines = lines.Append(text, i)
	}
	return lines
}

func TestAlignsWithoutTheText(t *testing.T) {
	for _, c := range []struct {
		name, sent, ours string
		want             []diff.Kind
	}{
		{"same", "if ready {\n\tsend(batch)\n}\n\n", "if ready {\n\tsend(batch)\n}\n\n", []diff.Kind{diff.Same, diff.Same, diff.Same, diff.Same}},
		{"indented", "send(batch)\n", "    send(batch)\n", []diff.Kind{diff.Reformatted}},
		{"wrapped", "send(batch, \"a.b c\")\n", "send(\n\tbatch,\n\t\"a.b c\",\n)\n", slices.Repeat([]diff.Kind{diff.Reformatted}, 4)},
		{"edited", "limit := window.size(300)\n", "limit := window.size(450)\n", []diff.Kind{diff.Edited}},
		{"unrelated", "limit := window.size(300)\n", "return errors.New(reason)\n", []diff.Kind{diff.New}},
		{"too long for tokens", strings.Repeat("a+", 400) + "\n", strings.Repeat("a+", 400) + "\n", []diff.Kind{diff.Same}},
	} {
		ours := diff.Parse([]byte(c.ours))
		theirs := of(c.sent).Text(NewVocabulary(ours, slices.Repeat([]bool{true}, ours.Len())))
		var got []diff.Kind
		for _, link := range diff.Align(theirs, ours).Links {
			got = append(got, link.Kind)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestHoldsNoWord(t *testing.T) {
	lines := of("password = lookup(tenant)\n")
	rebuilt := lines.Text(NewVocabulary(diff.Parse(nil), nil)).Line(0)
	for _, word := range []string{"password", "lookup", "tenant"} {
		if bytes.Contains(lines, []byte(word)) || bytes.Contains(rebuilt, []byte(word)) {
			t.Errorf("%q can be read", word)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add([]byte(of("one(two)\n\n").AppendGap()))
	f.Fuzz(func(t *testing.T, data []byte) {
		count, _ := Lines(data).Count()
		if got := Lines(data).Text(NewVocabulary(diff.Parse(nil), nil)).Len(); got != count {
			t.Errorf("%d lines were rebuilt from %d", got, count)
		}
	})
}
