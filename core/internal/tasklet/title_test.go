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
		{"Add retries to the uploader", []string{"Hi!\n\nCould you please add retries to the uploader?"}},
		{"persist the carts", []string{"?hey, can you take a look at the cart code? We need to persist the carts", "please go ahead"}},
		{"Take a look at the cart code", []string{"Can you take a look at the cart code?"}},
		{"Take a look at cart.go and fix it. Totals are off", []string{"Take a look at cart.go and fix it. Totals are off"}},
		{"parseDate drops the zone", []string{"Hey, parseDate drops the zone"}},
		{"hello.py needs a main function", []string{"hello.py needs a main function"}},
		{"Hello world program in Go", []string{"Hello world program in Go"}},
		{"Can you not log passwords?", []string{"Can you not log passwords?"}},
		{"Can you do it?", []string{"Can you do it?"}},
		{"I get this error: KeyError: 'price'", []string{"I get this error:\n\n```text\nKeyError: 'price'\n```"}},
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
