package core_test

import (
	"strings"
	"testing"
)

// An excerpt of short lines has too little weight to be believed for its content alone.
func TestShortLinesReachATeammateThroughASquash(t *testing.T) {
	p := newProject(t)
	text := strings.Join(strings.Split("abcdefghijklmnopqrstuvwxyz", ""), "\n") + "\n"
	p.write("app.py", text)
	p.commit("List the letters")
	f := newForge(p)
	author := f.clone(p, "writer")
	trunk := author.git("branch", "--show-current")
	author.git("checkout", "--quiet", "-b", "topic")
	author.git("push", "--quiet", "--set-upstream", "origin", "topic")
	text = strings.Replace(text, "f\n", "f\nx = 1\n", 1)
	first := author.ship("s", "Set x", text)
	second := author.ship("s", "Set y", strings.Replace(text, "s\n", "s\ny = 2\n", 1))
	author.sync()
	author.git("checkout", "--quiet", trunk)
	author.git("merge", "--quiet", "--squash", "topic")
	author.commit("Set both")
	author.git("push", "--quiet", "origin", trunk, ":topic")

	reader := f.clone(author, "reader")
	reader.sync()
	p.equal([]string{reader.survival(first), reader.survival(second)}, []string{"1 of 1 app.py:7-7", "1 of 1 app.py:21-21"})
}
