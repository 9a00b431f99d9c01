package share_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/coretest"
)

// An excerpt of short lines has too little weight to be believed for its content alone.
func TestShortLinesReachATeammateThroughASquash(t *testing.T) {
	p := coretest.New(t)
	text := ""
	for n := 1; n <= 26; n++ {
		text += fmt.Sprintln(n)
	}
	p.Write("app.py", text)
	p.Commit("List some numbers")
	f := newForge(p)
	author := f.clone(p, "writer")
	trunk := author.Git("branch", "--show-current")
	author.Git("checkout", "--quiet", "-b", "topic")
	author.Git("push", "--quiet", "--set-upstream", "origin", "topic")
	text = strings.Replace(text, "\n6\n", "\n6\nsetup()\n", 1)
	first := ship(author, "s", "Set up", text)
	second := ship(author, "s", "Finish", strings.Replace(text, "\n19\n", "\n19\nfinish()\n", 1))
	syncNow(author)
	author.Git("checkout", "--quiet", trunk)
	author.Git("merge", "--quiet", "--squash", "topic")
	author.Commit("Do both")
	author.Git("push", "--quiet", "origin", trunk, ":topic")

	reader := f.clone(author, "reader")
	syncNow(reader)
	p.Equal([]string{reader.Survival(first), reader.Survival(second)}, []string{"1 of 1 app.py:7-7", "1 of 1 app.py:21-21"})
}
