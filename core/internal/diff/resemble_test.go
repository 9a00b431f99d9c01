package diff

import "testing"

func TestResemblance(t *testing.T) {
	for _, c := range []struct {
		a, b     string
		from, to float64
	}{
		{"f(a, 'b')", `  f(a,"b");`, 1, 1},
		{"parseHTTPHeader(raw)", "parse_http_header(raw, strict)", 0.75, 0.95},
		{"x = 1", "x = somethingElse", smallChange, smallChange},
		{"import json", "import logging", 0.1, resembling - 0.01},
		{"alpha", "beta", 0, 0},
	} {
		a, b := parse(c.a), parse(c.b)
		if got := Resemblance(a, 0, b, 0); got < c.from || got > c.to || got != Resemblance(b, 0, a, 0) {
			t.Errorf("%q and %q: %v, want %v to %v both ways", c.a, c.b, got, c.from, c.to)
		}
	}
}

func TestOverlap(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want float64
	}{
		{"one\ntwo\n", "  two;\n\none\n", 1},
		{"one\n", "one\none\nsix\nten\n", 0.25},
		{"one\n}\n", "two\n}\n", 0},
		{"", "", 0},
	} {
		if got := Overlap(parse(c.a), parse(c.b)); got != c.want || got != Overlap(parse(c.b), parse(c.a)) {
			t.Errorf("%q and %q: %v, want %v both ways", c.a, c.b, got, c.want)
		}
	}
}
