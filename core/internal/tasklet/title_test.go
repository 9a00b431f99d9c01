package tasklet

import (
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
)

func TestTitle(t *testing.T) {
	// A prompt that starts with "?" is a plan.
	for _, c := range []struct {
		want    string
		prompts []string
	}{
		{"Add retries to the uploader", []string{"Add retries to the uploader"}},
		{"Cache the price list", []string{"?Cache the price list", "go ahead"}},
		{"Cache the price list", []string{"?Cache the price list", "?What about stale entries?", "Yes, option 2 please"}},
		{"Fix typo", []string{"Why does the nightly build fail?", "Fix typo"}},
		{"Rename the billing module to invoices", []string{"?Cache the price list", "Rename the billing module to invoices"}},
		{"ok", []string{"ok"}},
		{"(no prompt text)", []string{" \n"}},
		{"Make this faster", []string{"```\nfor {}\n```\n## Make \x07this faster"}},
		{"给价格表加上缓存功能", []string{"?给价格表加上缓存功能", "好的"}},
		{"Split the parser into two passes", []string{"Split the parser into two passes. The first should only collect the declarations."}},
		{strings.Repeat("é", 71) + "…", []string{strings.Repeat("é", 100)}},
	} {
		var prompts []api.Prompt
		for _, text := range c.prompts {
			text, plan := strings.CutPrefix(text, "?")
			prompts = append(prompts, api.Prompt{Text: text, Type: map[bool]string{true: "plan", false: "build"}[plan]})
		}
		if got := Title(prompts); got != c.want {
			t.Errorf("%q: got %q, want %q", c.prompts, got, c.want)
		}
	}
}
