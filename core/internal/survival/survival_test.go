package survival_test

import (
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

func TestSurvivalFollowsTheLines(t *testing.T) {
	p := coretest.New(t)
	first := p.Say("s", "Add the cart", "# by hand\n"+coretest.Total+coretest.Describe)
	p.Equal(p.Survival(first), "7 of 7 app.py:2-8")
	p.Commit("Cart")

	discounted := strings.Replace(coretest.Total, "+ shipping_for(items)", "- discount(subtotal)", 1)
	second := p.Say("s", "Apply discounts", "# by hand\n"+discounted+coretest.Describe)
	p.Equal(p.Survival(first), "6 of 7 app.py:2-3 app.py:5-8")
	p.Commit("Discounts")

	p.Git("mv", "app.py", "cart.py")
	p.Equal(p.Survival(second), "1 of 1 cart.py:4-4")
	p.Commit("Rename")

	p.Write("cart.py", "# by hand\n"+discounted)
	p.Write("text.py", coretest.Describe)
	p.Commit("Split")
	p.Equal(p.Survival(first), "6 of 7 text.py:1-4 cart.py:2-3")

	p.Git("rm", "--quiet", "cart.py")
	p.Equal(p.Survival(second), "0 of 1")
	_, failure := coretest.Try[api.Survivals](p, "survival", api.SurvivalParams{Where: p.Where, IDs: []string{"none"}})
	p.Equal(failure.Code, api.CodeNotFound)
}
