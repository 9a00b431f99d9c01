package share

import (
	"strings"
	"testing"
)

func FuzzRemote(f *testing.F) {
	for _, seed := range []string{"example.com/a.git", "me@example.com:a", `C:\a`, "file:///a", "remote.a.url\nb\x00c"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		listed := parseSettings(strings.Split(text, "\x00"))
		if name := place(listed.expand(text), "C:/work"); len(name) != 16 {
			t.Errorf("the mirror is named %q", name)
		}
		plain, secret := "https://"+text, "https://me:secret@"+text
		if place(secret, "/work") != place(plain, "/work") || (remote{url: secret}).String() != (remote{url: plain}).String() {
			t.Errorf("the credentials in %q show", secret)
		}
	})
}
