package tasklet

import (
	"strings"
	"testing"
	"unicode/utf8"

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

func TestTitleCandidates(t *testing.T) {
	failed := 1
	commit := func(commands ...api.Command) []api.Prompt {
		return []api.Prompt{{Text: "fix it", Reply: "Done.", Commands: commands}}
	}
	turn := func(text, reply string) []api.Prompt { return []api.Prompt{{Text: text, Reply: reply}} }
	const files = "Change cart.go, tax.go"
	for _, c := range []struct {
		want    string
		prompts []api.Prompt
	}{
		{"Retry failed uploads", turn("Implement the following plan:\n\n# Plan: Retry failed uploads\n\n## Context\n\nThey time out.", "Added a backoff helper.")},
		{"Retry failed uploads", []api.Prompt{{Type: "plan", Text: "uploads are so flaky", Reply: "# SHOP-12: Retry failed uploads"}, {Text: "go"}}},
		{"Honour Retry-After on a 429", []api.Prompt{{Type: "plan", Text: "Honour Retry-After on a 429"}, {Text: "go", Reply: "Added a parser of wait times."}}},
		{"Design retry for the uploader", []api.Prompt{{Type: "plan", Text: "where does the badge point?"}, {Type: "plan", Text: "Design retry for the uploader"}, {Text: "yep go"}}},
		{"Cache the price list", turn("ok, can we cache the price list?", "Added a map of prices.")},
		{"retry failed uploads", turn("# Context from my IDE setup:\n\n## Active file: a.py\n\n## My request for Codex:\nretry failed uploads", "")},
		{"The receipt should list each discount by name", turn("[Image #1] the receipt should list each discount by name", "")},
		{"people type lowercase codes", turn("Traceback (most recent call last):\n  File \"a.py\", line 9\n    x = R[c]\nKeyError: 'de'\n\npeople type lowercase codes. fix pls", "Done.")},
		{"Round tax per line", commit(api.Command{Text: `git add -A && git commit -qm "Round tax per line" && git push`})},
		{"Round tax per line", commit(api.Command{Text: "git commit -m \"$(cat <<'EOF'\nRound tax per line\n\nThe law says so.\nEOF\n)\""})},
		{"fix it", commit(api.Command{Text: `git commit -m 'Round tax per line'`, ExitCode: &failed})},
		{"fix it", commit(api.Command{Text: `git commit -m 'Save earlier cart work'`, Stale: true})},
		{"fix it", commit(api.Command{Text: `echo git commit -m 'Round tax per line'`})},
		{"Cap the retry delay", []api.Prompt{{Text: "why is it so slow today?", Reply: "It waits. Want me to cap the retry delay?"}, {Text: "yes"}}},
		{"Add a size limit to uploads", turn("the second one", "All tests pass. I added a regression test for big uploads.\n\nI've added a size limit to uploads.")},
		{"Replace the float totals with cents", turn("/review", "Fixed in `1a2b3c4` - replaced the float totals with cents.")},
		{"cart.go now rejects negative amounts", turn("is that safe?", "[cart.go](/src/cart.go) now rejects negative amounts.")},
		{"Move the rate table into tax.go", turn("hmm, why is it there?", "Let me move the rate table into `tax.go`:\n\nLet me run the tests:")},
		{files, turn("why does it do that?", "The branch is now up to date with main, and all tests pass.")},
		{"Replace the float totals with cents", turn("the nightly run fails", "Fixed by replacing the float totals with cents.")},
		{"The banner will only show on a first visit", turn("it nags me", "Done! Now the banner will only show on a first visit.")},
		{"Fix: maxRows hid the oldest orders", turn("that is wrong", "The issue was `maxRows`, which hid the oldest orders.")},
		{"Fix: Refunds skip the tax table", turn("Refunds skip the tax table\n\nHigh Severity\n\nThe loop ends early.", "Done.")},
		{"Round each line before summing", turn("hm?", "The fix: round each line before summing.")},
		{"Use cents for the totals", turn("and the third?", "Fixed issue #3 - use cents for the totals.")},
		{"Remove the coupon cache in cart.go", turn("why?", "Removed the coupon cache in `cart.go:12-40` (lines 12-40).")},
		{"Add a refund policy page", turn("why?", "I added a refund policy page that explains:\n\n```\nx\n```")},
		{"Move the rate table into tax.go", turn("why?", "Let me move the rate table into tax.go and run the checks:")},
		{"Reject negative cart amounts", turn("is that safe?", "It now rejects negative cart amounts.")},
		{"Add a refund rule for gift cards", turn("can you read the policy and then add a refund rule for gift cards?", "Added a helper.")},
		{"Build the price table at startup", turn("no, ignore this part, back to the slow price table", "I built the price table at startup.")},
		{"Cache the price list", turn("<system_instruction>\nUse one branch for each task.\n</system_instruction>\n\nCache the price list", "")},
		{"Retry failed uploads", turn("<system-reminder>x</system-reminder>Implement the following plan:\n\n# Retry failed uploads", "")},
		{"Fix: refunds skip the tax table", turn("**Bug: refunds skip the tax table**\n\nSee the last order.", "Let me create the tasks and start.")},
		{"Round the refund totals in tax.go", turn("why?", "Updated the rounding advice in NOTES.md. Rounded the refund totals in tax.go.")},
		{"Round tax per line", []api.Prompt{{Text: "Fix the failing CI actions. The logs are attached.", Commands: []api.Command{{Text: "git commit -m 'Round tax per line'"}}}}},
		{files, turn("", "")},
		{"Añade un límite al carrito", turn("Añade un límite al carrito", "Listo. He añadido el límite y las pruebas pasan.")},
		{"Warum fehlt die Steuer im Warenkorb?", turn("Warum fehlt die Steuer im Warenkorb?", "Ich habe die Steuer ergänzt.")},
		{"Move the rate table into rates.go", turn("Move the rate table into internal/billing/rates.go (the new one), so that every report can share a single copy", "")},
		{"prompt 18", turn("prompt 18", "Done.")},
		{"Do task A", turn("Do task A", "Done.")},
		{"Delegate it", turn("Delegate it", "Done.")},
		{"Add up the cart", turn("Add up the cart", "I added a function that sums prices.")},
		{"Apply discounts", turn("Apply discounts", "Done.")},
		{"Add tax", turn("Add tax", "Done.")},
	} {
		if got := TitleOf(api.Tasklet{Prompts: c.prompts, Files: []string{"shop/cart.go", "shop/tax.go"}}); got != c.want {
			t.Errorf("%q: got %q, want %q", c.prompts[0].Text, got, c.want)
		}
	}
}

func TestAShortStatementSaysWhere(t *testing.T) {
	prompts := []api.Prompt{{Text: "why so late?", Reply: "I simplified the retry loop."}}
	for want, files := range map[string][]string{
		"Simplify the retry loop in send.go": {"net/send.go", "net/send_test.go"},
		"Simplify the retry loop":            {"net/send.go", "net/queue.go"},
	} {
		if got := TitleOf(api.Tasklet{Prompts: prompts, Files: files}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTitleFromTheSession(t *testing.T) {
	events := []api.Event{
		{Event: api.EventPrompt, PromptID: "a", Text: "Cache the price list"}, {Event: Changed, PromptID: "a"},
		{Event: api.EventPrompt, PromptID: "b", Text: "keep going"}, {Event: Changed, PromptID: "b"},
		{Event: api.EventPrompt, PromptID: "c", Text: "continue"},
	}
	for want, last := range map[string]api.Event{
		"Cache the price list":  {Event: Changed, PromptID: "c"},
		"continue":              {Event: Forgotten, PromptID: "a"},
		"Keep prices in memory": {Event: api.EventSummary, PromptID: "c", Model: "m", Text: "Keep prices in memory. They change daily."},
	} {
		if got := describe("c", append(events, last)...).Title; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzTitle(f *testing.F) {
	f.Add("Implement the plan:\n# \n", "Done: - \n\nLet me", `git commit -m "`)
	f.Add("[Image \xff](", "I added "+strings.Repeat("é, ", 90), "git commit --message=")
	f.Fuzz(func(t *testing.T, text, reply, command string) {
		title := Title([]api.Prompt{{Type: "plan", Text: reply, Reply: text}, {Text: text, Reply: reply, Commands: []api.Command{{Text: command}}}})
		if title == "" || !utf8.ValidString(title) || utf8.RuneCountInString(title) > maxTitle || strings.ContainsAny(title, "\n\x1b") {
			t.Errorf("not a short line: %q", title)
		}
	})
}
