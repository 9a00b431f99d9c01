package tasklet

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tracelet/tracelet/core/internal/api"
)

var planned = []api.Prompt{
	{Type: "plan", Text: "Retry the request when the service is flaky", Reply: "It gives up at once. I would:\n\n" +
		"1. Wrap the request in a helper.\n2. Retry **only 5xx** responses, since a 4xx would fail again.\n\nWe could add a cache, because it is cheap."},
	{Type: "plan", Text: "What about our rate limit?", Questions: []api.Question{
		{Text: "How long should it wait?", Options: []string{"Backoff", "A second"}, Answers: []string{"Backoff"}},
		{Text: "Log each retry?", Options: []string{"Yes"}},
	}},
	{Type: "build", Text: "go ahead", Reply: "I'll edit the client and its tests now.\n\n`forecast()` now retries 5xx responses four times. All tests pass."},
}

func TestSummarise(t *testing.T) {
	for name, c := range map[string]struct {
		prompts            []api.Prompt
		intent             string
		decisions, reasons []string
	}{
		"nothing": {},
		"a plan": {
			planned, "Retry the request when the service is flaky",
			[]string{"How long should it wait? → Backoff"},
			[]string{"Retry only 5xx responses, since a 4xx would fail again."},
		},
		"questions that settle nothing": {
			[]api.Prompt{{Text: "<system-reminder>Never log prices.</system-reminder>\nCache the forecast lookups", Questions: []api.Question{
				{Text: "Where should the cache live?", Answers: []string{"You decide"}},
				{Text: "Are we done with the design?", Answers: []string{"Yes"}},
			}}},
			"Cache the forecast lookups", nil, nil,
		},
		"a plan turned down": {
			[]api.Prompt{
				{Type: "plan", Text: "Cache the forecast lookups", Reply: "I chose Redis. It is shared, so every worker gains."},
				{Type: "build", Text: "No, keep it in memory"},
			},
			"Cache the forecast lookups", []string{"No, keep it in memory"}, nil,
		},
		"a wrapped request with rules and code": {
			[]api.Prompt{{Text: "The importer drops rows, e.g. those with\r\na comma. Fix it.\r\n\r\n```\r\nnever because\r\n```\r\n" +
				"- Don't touch `src/**/*.go`\r\n- It has to stream, because files reach 4 GB\r\n> quoted, so skipped"}},
			"The importer drops rows, e.g. those with a comma. Fix it.",
			[]string{"Don't touch `src/**/*.go`"}, []string{"It has to stream, because files reach 4 GB"},
		},
		"cues are whole words": {
			[]api.Prompt{{Text: "Tidy the parser", Reply: "Done, sorted. See `is_chosen`."}}, "Tidy the parser", nil, nil,
		},
		"chat around a request": {
			[]api.Prompt{{
				Text:  "Hi, can you persist the carts? Don't use an ORM.",
				Reply: "I used `pgxpool` instead of `database/sql`:\n- it batches\n\nThe build failed because I forgot an import.",
			}},
			"Persist the carts.", []string{"Don't use an ORM.", "I used `pgxpool` instead of `database/sql`"}, nil,
		},
		"a stack trace without a fence": {
			[]api.Prompt{{Text: "The cart page crashes:\n\nTypeError: items is undefined\n    at Cart (cart.tsx:12:5)\n    at main.js:1:2"}},
			"The cart page crashes: TypeError: items is undefined", nil, nil,
		},
		"a later question settles nothing": {
			[]api.Prompt{{Type: "plan", Text: "Cache the forecast lookups"}, {Type: "plan", Text: "Could you use Redis for it?"}, {Text: "go"}},
			"Cache the forecast lookups", nil, nil,
		},
		"status and narration": {
			[]api.Prompt{{Text: "Retry failed uploads", Reply: "I'm reading the callers, because they hold a lock.\n\nLint is clean, so we are done. " +
				"[net.py](/src/net.py) stops at three attempts, because the gateway gives up."}},
			"Retry failed uploads", nil, []string{"net.py stops at three attempts, because the gateway gives up."},
		},
		"a pasted review and procedure": {
			[]api.Prompt{{Text: "Fix the cart total. The loop only reads the first row.", Questions: []api.Question{{Text: "Open a PR?", Answers: []string{"Yes"}}}}},
			"Fix the cart total.", nil, nil,
		},
		"a list of changes": {
			[]api.Prompt{{Text: "Tidy the cart page", Reply: "The badge now uses grey instead of blue. Changed `size` to read the row instead of the header. " +
				"This keeps the totals aligned, so the page is calmer. The old banner was hidden because its height was zero. " +
				"The `cart` page can't load prices because the key is unset. You may sort by price instead of by name. I chose a grid for the rows."}},
			"Tidy the cart page", []string{"I chose a grid for the rows."}, nil,
		},
		"only code": {[]api.Prompt{{Text: "```\npanic: nil map\n```"}}, "panic: nil map", nil, nil},
		"Japanese": {
			[]api.Prompt{{Text: "合計に税を加える", Reply: "合計に消費税を加えました。他は同じです。"}},
			"合計に税を加える", nil, nil,
		},
		"words around a pasted log": {
			[]api.Prompt{{Text: "Fix this crash:\n```\n" + strings.Repeat("failed because of a fault\n", 40_000) + "```\nNever swallow the error."}},
			"Fix this crash: failed because of a fault", []string{"Never swallow the error."}, nil,
		},
	} {
		want := api.Summary{Intent: c.intent, Decisions: append([]string{}, c.decisions...), Reasons: append([]string{}, c.reasons...)}
		if got := Summarise(c.prompts); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
	}
}

// FuzzSummarise checks that a summary is short, and has no word that the conversation lacks.
func FuzzSummarise(f *testing.F) {
	f.Add(planned[0].Text, planned[0].Reply)
	f.Add(strings.Repeat("é", 1<<19), strings.Repeat("I chose this one, because of that. We went with `x` instead.\n", 500))
	f.Add("Hi, can you take a look at this? Could you fix the totals? They are off:\n1 + 1", "")
	f.Add("\x1b[2J caf\xe9 **", "1.\n- \n\t\n。")
	f.Fuzz(func(t *testing.T, text, reply string) {
		summary := Summarise([]api.Prompt{{Text: text, Reply: reply}})
		if len(summary.Decisions) > maxDecisions || len(summary.Reasons) > maxReasons {
			t.Errorf("too many points: %q", summary)
		}
		said := strings.ToLower(strings.ReplaceAll(strings.ToValidUTF8(text+" "+reply, ""), "*", ""))
		for _, line := range append(append(summary.Decisions, summary.Reasons...), summary.Intent) {
			if !utf8.ValidString(line) || utf8.RuneCountInString(line) > maxQuote || strings.ContainsAny(line, "\n\x1b") {
				t.Errorf("not a short line: %q", line)
			}
			for word := range strings.FieldsSeq(strings.ReplaceAll(line, "*", "")) {
				if !strings.Contains(said, strings.ToLower(strings.TrimRight(word, ".;…"))) {
					t.Errorf("nobody said %q", word)
				}
			}
		}
	})
}

func BenchmarkSummarise(b *testing.B) {
	sentence := "The handler reads the body once and passes it on to the parser. "
	for name, prompts := range map[string][]api.Prompt{
		"planned": planned,
		"2KB":     {{Text: "Tidy the parser", Reply: strings.Repeat(sentence, 32)}},
		"1MB":     {{Text: strings.Repeat(sentence+"\n", 1<<14)}},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Summarise(prompts)
			}
		})
	}
}
