package outline

import (
	"reflect"
	"strings"
	"testing"
)

func TestNames(t *testing.T) {
	const cart = "def total(cart):\n    return sum(cart)\n\ndef empty(cart):\n    return not cart\n"
	const guide = "# Shop guide\n\n## Setup\n\nRun it.\n"
	for _, c := range []struct {
		path, before, after string
		want                Names
	}{
		{"cart.py", cart, cart + "\ndef refund(cart):\n    return -total(cart)\n", Names{Added: []string{"refund"}}},
		{"cart.py", cart, strings.Replace(cart, "not cart", "len(cart) == 0", 1), Names{Touched: []string{"empty"}}},
		{"cart.py", cart, "def total(cart):\n    return sum(cart)\n", Names{Removed: []string{"empty"}}},
		{"guide.md", guide, guide + "\n## Refunds\n\n```sh\n# no heading\n```\n", Names{Heading: "Shop guide", Added: []string{"Refunds"}}},
		{"guide.md", "", strings.ReplaceAll(guide, "\n", "\r\n"), Names{Heading: "Shop guide", Added: []string{"Setup"}}},
		{"package.json", "{\n  \"version\": \"1.0.0\",\n}", "{\n  \"version\": \"1.1.0\",\n}", Names{Version: "1.1.0"}},
		{"package.json", "{\n  \"token\": \"a\",\n}", "{\n  \"token\": \"b\",\n}", Names{}},
	} {
		if got := Compare(c.path, c.before, c.after).Names; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%q: got %+v, want %+v", c.after, got, c.want)
		}
	}
}

func TestCodeWeighsMoreThanWhatGoesWithIt(t *testing.T) {
	got := Of(File{Path: "package-lock.json", Lines: 9000}, File{Path: "cart_test.go", Lines: 60}, File{Path: "cart.go", Lines: 20})
	if got[0].Path != "cart.go" || got[2].Path != "package-lock.json" {
		t.Errorf("got %+v", got)
	}
}

func FuzzCompare(f *testing.F) {
	f.Add("a.md", "# \n```\n", "## x\n# y")
	f.Add("a.go", "func (\n", "\tfunc a() {\n")
	f.Fuzz(func(t *testing.T, path, before, after string) {
		if same := Compare(path, after, after); same.Lines != 0 {
			t.Errorf("%d lines changed between equal texts", same.Lines)
		}
		if share, central := Of(Compare(path, before, after)).Vocabulary().Fit(after); share > 1 || central > 1 {
			t.Errorf("a fit of %v and %v", share, central)
		}
	})
}
