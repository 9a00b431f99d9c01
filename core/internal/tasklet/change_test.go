package tasklet

import (
	"slices"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/outline"
)

const refunds = `def refund_order(order, reason):
    """Pay a customer back through the gateway, minus shipping and any voucher."""
    amount = order.total - order.shipping - voucher_value(order)
    if amount <= 0 or order.status in ("cancelled", "disputed"):
        raise RefundError("nothing left to refund")
    receipt = gateway.credit(order.card, amount, currency=order.currency, timeout=20)
    ledger.append(receipt, memo=reason)
    mailer.notify(order.customer, template="refund", locale=order.locale)
    return receipt
`

func created(path, text string) outline.File {
	f := outline.Compare(path, "", text)
	f.Created = true
	return f
}

func TestTheDiffJudgesATitle(t *testing.T) {
	code, plan := created("shop/refunds.py", refunds), created("plans/next.md", "# Partial refunds\n\n"+refunds)
	revised := outline.Compare("plans/next.md", "# Partial refunds\n", "# Partial refunds\n"+refunds)
	release := outline.Compare("package.json", `"version": "2.0.0",`, `"version": "2.1.0",`)
	for _, c := range []struct {
		want, text, reply string
		file              outline.File
	}{
		{"Add a refund through the gateway", "ok, go", "Switched the terminal to numbered panes. Added a refund through the gateway.", code},
		{"Add a refund of the order amount", "ok, go", "Added a locale template for the mailer. Added a refund of the order amount.", code},
		{"Add refund_order in refunds.py", "Stop the idle workers on the build machine", "Stopped both idle build workers.", code},
		{"Add refund_order in refunds.py", "hmm, is that all?", "One more thing was missing, and it is in.", code},
		{"Implement partial refunds", "/implement plans/2026-01-31-partial-refunds.md", "Added a receipt memo.", code},
		{"Add plan: Partial refunds", "/plan", "Added a ledger memo for each receipt.", plan},
		{"Revise plan: Partial refunds", "go on", "Removed the voucher from the refund amount.", revised},
		{"Bump the version to 2.1.0", "approved, go", "The build is green and nothing else changed.", release},
	} {
		tasklet := api.Tasklet{Prompts: []api.Prompt{{Text: c.text, Reply: c.reply}}, Files: []string{c.file.Path}}
		if got := TitleWith(tasklet, outline.Of(c.file)); got != c.want {
			t.Errorf("%q: got %q, want %q", c.reply, got, c.want)
		}
	}
}

func TestARequestThatWasPlannedNeedsFewOfTheDiffsWords(t *testing.T) {
	const asked = "Raise when a refund would upset unlucky shoppers"
	prompts := []api.Prompt{{Type: "plan", Text: asked}, {Text: "go ahead", Reply: "Added a receipt memo to the ledger."}}
	if got := TitleWith(api.Tasklet{Prompts: prompts, Files: []string{"refunds.py"}}, outline.Of(created("refunds.py", refunds))); got != asked {
		t.Errorf("got %q", got)
	}
}

func TestASummaryLeavesOutWhatTheDiffIsNotAbout(t *testing.T) {
	said := []string{
		"I kept shipping out of the refund amount because the gateway never credits it.",
		"I kept the nightly backup on the old disk because its cable is too short.",
	}
	prompts := []api.Prompt{{Text: "Add a refund for each order", Reply: strings.Join(said, " ")}}
	if got := Summarise(prompts).Reasons; !slices.Equal(got, said) {
		t.Errorf("without a diff: %q", got)
	}
	c := changeOf([]string{"refunds.py"}, outline.Of(created("refunds.py", refunds)))
	if got := summarise(prompts, c, choose(prompts, c)).Reasons; !slices.Equal(got, said[:1]) {
		t.Errorf("with the diff: %q", got)
	}
}
