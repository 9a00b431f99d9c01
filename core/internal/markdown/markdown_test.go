package markdown

import (
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
)

func TestTextStaysText(t *testing.T) {
	for _, c := range [][2]string{
		{Inline("Plain words, and more."), "Plain words, and more."},
		{Inline("<b>\n![a](http://x) WWW.y"), `\<b\> \!\[a\](http\://x) WWW\.y`},
		{Inline("1. one"), `1\. one`},
		{Inline("- a\u202eb"), `\- a b`},
		{Code("a.py"), "`a.py`"},
		{Code("`a\nb"), "`` `a b ``"},
		{Block("````\r\n# out\x1b\n"), "`````text\n````\n# out\ufffd\n`````"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestTasklet(t *testing.T) {
	got := Tasklet(api.Tasklet{
		ID: "9f2c", Title: "Round *all* prices", Model: "local/coder", Cost: 0.25, Files: []string{"a.py", "b.py"},
		Summary: api.Summary{Intent: "Round *all* prices.", Decisions: []string{"Halves go to <even>"}, Reasons: []string{"It has no bias"}},
		Prompts: []api.Prompt{
			{Type: "plan", Timestamp: "2026-03-01T09:30:00Z", Text: "Round them", Questions: []api.Question{
				{Text: "Halves?", Options: []string{"Up", "To even"}, Answers: []string{"To even"}},
				{Text: "Tests?"},
			}},
			{Type: "build", Text: "go", Reply: "<i>Done</i>"},
		},
	}, nil, 2)
	want := strings.ReplaceAll(`## Round \*all\* prices

> **Summary**
>
> - Decision: Halves go to \<even\>
> - Reason: It has no bias

- Tasklet: '9f2c'
- Model: 'local/coder'
- Cost: $0.25
- Files: 'a.py', 'b.py'

### Plan '2026-03-01T09:30:00Z'

'''text
Round them
'''

Question: Halves?

- [x] To even
- [ ] Up

Question: Tests? (dismissed)

### Build

'''text
go
'''

Reply:

'''text
<i>Done</i>
'''
`, "'", "`")
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
