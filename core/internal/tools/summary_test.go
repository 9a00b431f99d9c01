package tools

import "testing"

func TestParseSummary(t *testing.T) {
	for reply, want := range map[string]string{
		`{"intent":"Plain"}`: "Plain",
		"Here {it} is:\n```json\n{\"intent\":\"Fenced\",\"reasons\":null}\n```\nEnjoy {}": "Fenced",
		`<think>{"intent":"Draft"}</think>{"intent":"Final"}`:                             "Final",
		`{"intent":" "}`:                    "",
		`{"intent":"Cut off","decisions":[`: "",
		"I cannot help with that.":          "",
	} {
		if summary, ok := ParseSummary(reply); summary.Intent != want || ok != (want != "") {
			t.Errorf("%q gave %q, %v", reply, summary.Intent, ok)
		}
	}
}
