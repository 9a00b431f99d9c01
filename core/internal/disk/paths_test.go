package disk

import "testing"

func TestAbs(t *testing.T) {
	for _, c := range [][3]string{
		{"/work", "a/../b", "/work/b"},
		{"/work", `a\b`, `/work/a\b`},
		{"/work", "c:/a", "/work/c:/a"},
		{"/work", "//etc/a", "/etc/a"},
		{"/", "a/b", "/a/b"},
		{"C:/work", `src\a.py`, "C:/work/src/a.py"},
		{"C:/work", `d:\other\a`, "D:/other/a"},
		{"C:/work", `\other`, "C:/other"},
		{"C:/work", "../../..", "C:/"},
		{"C:/work", `\\server\share\a`, "//server/share/a"},
		{"//server/share/work", "../../a", "//server/share/a"},
		{"//server/share/work", "/a", "//server/share/a"},
		{"//server/share", "c:/a", "C:/a"},
	} {
		if got := Abs(c[0], c[1]); got != c[2] {
			t.Errorf("Abs(%q, %q) = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestParentStopsAtTheRoot(t *testing.T) {
	for _, root := range []string{"/", "C:/", "//server/share/"} {
		for name, want := range map[string]string{root + "a/b": root + "a", root + "a": root, root: root} {
			if got := Parent(name); got != want {
				t.Errorf("Parent(%q) = %q, want %q", name, got, want)
			}
		}
	}
}
