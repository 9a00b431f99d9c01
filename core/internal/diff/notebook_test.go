package diff

import (
	"slices"
	"strings"
	"testing"
)

func codeOf(t *Text) (lines []string) {
	for i := range t.Len() {
		lines = append(lines, string(t.code(i)))
	}
	return lines
}

func TestCellsReadTheSameHoweverStored(t *testing.T) {
	want := []string{`say("é\n")`, "", "\tdone", cellEnd}
	for _, cell := range []string{
		`"cell_type": "code", "source": "say(\"é\\n\")\n\n\tdone"`,
		`"source":"say(\"\u00e9\\n\")\r\n\r\n\tdone\r\n","cell_type":"code"`,
		`"cell_type": "code",|"source": [|"say(\"é\\n\")\n",|"\n",|"\tdone"|]`,
		`"cell_type": "code",|"source": [|"say(",|"\"é\\n\")\n\n\tdo",|"ne\n"|]`,
		`"cell_type": "code",|"outputs": [{"source": "no", "cell_type": "no"}],|"metadata": {"source": "no"},|"source": "say(\"é\\n\")\n\n\tdone"`,
		`"cell_type": "code"|"source": [|<<<<<<< HEAD|"say(\"é\\n\")\n"|=======|"\n",|>>>>>>> topic|"\tdone",|]`,
	} {
		text := Parse([]byte(strings.ReplaceAll(`{"cells": [{`+cell+`}]}`, "|", "\n"))).Unfolded()
		if got := codeOf(text); len(got) < len(want) || !slices.Equal(got[:len(want)], want) {
			t.Errorf("%s gives %q", cell, got)
		}
	}
}

func TestUnfoldedSourceHasTheMarkOfAListedLine(t *testing.T) {
	text := Parse([]byte(`{"cells": [{"cell_type": "code", "source": "\tsay('é', \"a\")"}]}`)).Unfolded()
	if got, want := text.Mark(0), Parse([]byte(`  "\tsay('é', \"a\")\n",`)).Mark(0); got != want {
		t.Errorf("the mark is %x, not %x", got, want)
	}
}

func TestOtherJSONIsNotUnfolded(t *testing.T) {
	for _, content := range []string{`{"a": {"cells": [{"cell_type": "code"}]}}`, `{"cells": {"cell_type": 1}}`, `x = {"cells": [{"cell_type": 1}]}`} {
		if Parse([]byte(content)).Unfolded().IsUnfolded() {
			t.Errorf("%s was taken for a notebook", content)
		}
	}
}

func FuzzUnfolded(f *testing.F) {
	f.Add("{\"cells\": [\n{\"cell_type\": \"code\", \"id\": \"a\",\n\"outputs\": [],\n\"source\": [\"a\\n\",\n\"b\"]},\n{\"source\": \"c\\nd\"}\n],\n\"nbformat\": 4}")
	f.Fuzz(func(t *testing.T, content string) {
		stored := Parse([]byte(content))
		for _, text := range []*Text{stored.Unfolded(), stored.UnfoldedExcerpt()} {
			for row := 0; text.IsUnfolded() && row < stored.Len(); row++ {
				if from, to := text.Shown(row); from > to || to > text.Len() {
					t.Fatalf("line %d shows %d to %d of %d", row, from, to, text.Len())
				}
			}
			for i := 0; text.IsUnfolded() && i < text.Len(); i++ {
				if text.Home(i) >= stored.Len() {
					t.Fatalf("line %d came from %d of %d", i, text.Home(i), stored.Len())
				}
			}
			Align(stored.Named("a.ts"), text)
			Align(text, stored.Named("a.ts"))
		}
	})
}
