package core_test

import (
	"fmt"
	"strings"
	"testing"
)

// An excerpt of short lines has too little weight to be believed for its content alone.
func TestShortLinesReachATeammateThroughASquash(t *testing.T) {
	p := newProject(t)
	text := ""
	for n := 1; n <= 26; n++ {
		text += fmt.Sprintln(n)
	}
	p.write("app.py", text)
	p.commit("List some numbers")
	f := newForge(p)
	author := f.clone(p, "writer")
	trunk := author.git("branch", "--show-current")
	author.git("checkout", "--quiet", "-b", "topic")
	author.git("push", "--quiet", "--set-upstream", "origin", "topic")
	text = strings.Replace(text, "\n6\n", "\n6\nsetup()\n", 1)
	first := author.ship("s", "Set up", text)
	second := author.ship("s", "Finish", strings.Replace(text, "\n19\n", "\n19\nfinish()\n", 1))
	author.sync()
	author.git("checkout", "--quiet", trunk)
	author.git("merge", "--quiet", "--squash", "topic")
	author.commit("Do both")
	author.git("push", "--quiet", "origin", trunk, ":topic")

	reader := f.clone(author, "reader")
	reader.sync()
	p.equal([]string{reader.survival(first), reader.survival(second)}, []string{"1 of 1 app.py:7-7", "1 of 1 app.py:21-21"})
}
