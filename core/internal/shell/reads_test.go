package shell

import (
	"slices"
	"testing"
)

func TestReadsHistory(t *testing.T) {
	for line, want := range map[string]bool{
		"sed -i s/a/b/ f && git add -A && git commit -m 'checkout the cart'": false,
		"make fmt; git diff --stat | tail -3; git log 2>/dev/null || true":   false,
		"git checkout -b topic; git stash; make; git stash pop":              false,
		"echo digit >>.gitignore; jj commit -m x; jj log":                    false,
		"git checkout v1.0 -- f":                                             true,
		"git -C sub -c a=b restore --source=v1 f":                            true,
		"git cat-file -p $(git rev-parse v1:f) >g":                           true,
		"git show v1:f >g":                              true,
		"git diff v1 v2 | grep -v x | patch":            true,
		`echo "$(git show v1:f)" >f`:                    true,
		"echo `git show v1:f` >f":                       true,
		"sh -c 'git cherry-pick -n v1'":                 true,
		"ls | xargs /usr/bin/git co v1 --":              true,
		"python - <<E\nrun(['git', 'show', 'v1:f'])\nE": true,
		"git stash apply stash@{40}":                    true,
		"git merge --squash topic":                      true,
		"jj edit xyz":                                   true,
	} {
		if got := Reads(line, "/w", "").History; got != want {
			t.Errorf("%s reads history: %v, want %v", line, got, want)
		}
	}
}

func TestReadsPaths(t *testing.T) {
	paths := Reads("cd src && cp -r v1 v2; tr a b <../in >out; FROM=~/x make", "/w", "/home").Paths
	for _, want := range []string{"/w/src/v1", "/w/in", "/home/x"} {
		if !slices.Contains(paths, want) {
			t.Errorf("%s is not among %q", want, paths)
		}
	}
	if slices.Contains(paths, "/w/src/out") {
		t.Errorf("an output is among %q", paths)
	}
}
