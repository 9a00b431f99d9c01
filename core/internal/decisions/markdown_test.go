package decisions

import (
	"reflect"
	"testing"
)

func TestEscapeKeepsTextAsText(t *testing.T) {
	for line, want := range map[string]string{
		"Use `Vec<u8>` for <b>":  "Use `Vec<u8>` for \\<b>",
		"![x](pixel.png) \\<i>":  "![x]\\(pixel.png) \\\\\\<i>",
		"# One ` tick and <img>": "\\# One \\` tick and \\<img>",
	} {
		if got := escape(line); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSectionsEndAtACreditOrAHeading(t *testing.T) {
	got := sections("Mine.\n\nMore.\n\n## A\n\nText.\n\nFrom tasklet 0123abcd, 2026-03-31.\n\nA note.")
	if want := []string{"Mine.\n\nMore.", "## A\n\nText.\n\nFrom tasklet 0123abcd, 2026-03-31.", "A note."}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}
