package shell

import (
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/disk"
)

func TestTouched(t *testing.T) {
	for line, want := range map[string]string{
		"ls -l ../x; cat ../x/f | head 2>&1":              "",
		"cd ../x && git log && git -C ../y status":        "",
		"sed -n 1p ../x/f; find ../x -name f":             "",
		"source ~/.nvm/nvm.sh":                            "",
		"cd .. && cd x; echo hi >sub/f":                   "/w/x/sub/f",
		"cat <../x/in >>../y/out":                         "/w/y/out",
		"cd ../x && make":                                 "/w/x",
		"cd; make":                                        "/home/u",
		`git -C "../my tree" add .`:                       "/w/repo|/w/my tree|/w/repo/add",
		`make --directory=../my\ tree`:                    "/w/repo|/w/my tree",
		"cd /tmp; cd -; touch ../x/f ../x/f '/":           "/w/x/f|/",
		"sed -i.bak \\\n -- ../x/f":                       "/w/x/f",
		"rm ~/x/f $HOME/y":                                "/home/u/x/f|/home/u/y",
		"PATH=/opt/brew/bin /opt/brew/bin/node":           "/w/repo",
		"../x/generate.sh":                                "/w/repo|/w/x/generate.sh",
		"D=../x; if true; then echo a > $D/f; fi":         "/w/x|/w/repo/$D/f",
		"sh -c 'cd ../x; make'; touch f":                  "/w/repo|/w/x|/w/repo/f",
		`python -c "open('../x/f', 'w').write('')"`:       "/w/repo|/w/x/f|/w/repo/w",
		"# Let's go\necho a#b >>../x/f # it's done":       "/w/x/f",
		"cat >f <<-'END'\nit's ../y\n\tEND\necho >../x/f": "/w/repo/f|/w/x/f",
		"python - <<E\n# it's\nx = 'a\nopen('../x/f')\nE": "/w/repo|/w/repo/a\n|/w/x/f",
		"cat <<<it; echo it\\'s \"\\\"\" >../x/f":         "/w/x/f",
		"(cd ../x && make); (cd ../y; (cd z); make)":      "/w/x|/w/y",
		"cp -r ../x/f copy; date; awk 1 ../y/f":           "/w/repo/copy",
		"cp -t ../x f":                                    "/w/x|/w/repo/f",
		"echo >$PWD/../x/f":                               "/w/x/f",
	} {
		if got := strings.Join(Touched(line, "/w/repo", "/home/u"), "|"); got != want {
			t.Errorf("%s touches %q, want %q", line, got, want)
		}
	}
}

func TestTouchedOnWindows(t *testing.T) {
	got := strings.Join(Touched(`del ..\x\f; cd /d/tree; make -C "c:\my tree"`, "C:/w/repo", ""), "|")
	if want := "C:/w/repo|C:/w/x/f|D:/tree|C:/my tree"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzTouched(f *testing.F) {
	f.Add(`cd ../x && sh -c "sed -i s/a/b/ 'f' 2>&1 >~/log"`)
	f.Fuzz(func(t *testing.T, line string) {
		for _, dir := range []string{"/work", "C:/work", "//server/share/work"} {
			for _, path := range Touched(line, dir, dir+"/home") {
				if !disk.IsAbs(path) {
					t.Errorf("in %s, %q is not absolute", dir, path)
				}
			}
		}
	})
}
