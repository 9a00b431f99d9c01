package gitpath

import (
	"testing"
	"unicode/utf8"
)

func FuzzQuote(f *testing.F) {
	for _, seed := range []string{"a b", `"a\303"`, "\xff\\\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if quoted := Quote(name); !utf8.ValidString(quoted) || Unquote(quoted) != name {
			t.Errorf("%q becomes %q, and comes back as %q", name, quoted, Unquote(quoted))
		}
		if plain := Unquote(name); plain != name && Quote(plain) != name {
			t.Errorf("%q is a second spelling of %q", name, plain)
		}
	})
}
