package core_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
)

// blameAfresh blames app.py at HEAD as a new process would, and lists each range's newest tasklet.
func (p *project) blameAfresh() (tasklets []string) {
	p.core.Close()
	for _, r := range call[api.Blame](p, "blame", api.BlameParams{Where: p.Where, Path: "app.py", Rev: "HEAD"}).Ranges {
		tasklets = append(tasklets, r.Tasklets[0])
	}
	return tasklets
}

// savedMaps tells when each cached line map was written.
func (p *project) savedMaps() map[string]time.Time {
	files, err := filepath.Glob(p.Dir + "/.git/tracelet/cache/derived/*/maps*")
	p.check(err)
	written := map[string]time.Time{}
	for _, file := range files {
		info, err := os.Stat(file)
		p.check(err)
		written[file] = info.ModTime()
	}
	return written
}

func TestOnlyEarlierWorkOutdatesACachedMap(t *testing.T) {
	p := newProject(t)
	f := newForge(p)
	author := f.clone(p, "writer")
	first := author.ship("s", "Add the total", "# by hand\n"+total)
	author.sync()
	second := author.ship("s", "Describe items", "# by hand\n"+total+describe)

	reader := f.clone(author, "reader")
	reader.sync()
	p.equal(reader.blameAfresh(), []string{first})
	author.sync()
	reader.sync()
	p.equal(reader.blameAfresh(), []string{first, second})

	saved := reader.savedMaps()
	p.equal(len(saved), 2)
	t.Setenv("GIT_AUTHOR_DATE", time.Now().Add(time.Hour).Format(time.RFC3339))
	t.Setenv("GIT_COMMITTER_DATE", os.Getenv("GIT_AUTHOR_DATE"))
	author.ship("s", "Count items", "# by hand\n"+total+describe+"def count(items):\n    return len(list(items))\n")
	author.sync()
	p.equal(reader.sync().Received, 1)
	p.equal(reader.blameAfresh(), []string{first, second})
	p.equal(reader.savedMaps(), saved)
}

func TestSendingACommitCachesTheMapOfEachOfItsFiles(t *testing.T) {
	const files = 12
	p := newProject(t)
	author := newForge(p).clone(p, "writer")
	author.say("s", "Add the steps", "")
	author.record("s", api.Event{Event: api.EventToolStart, CallID: "c"})
	for n := range files {
		author.write(fmt.Sprint("step", n, ".py"), fmt.Sprintf("def step_%d(order):\n    return settle(order, %[1]d)\n", n))
	}
	author.record("s", api.Event{Event: api.EventToolEnd, CallID: "c"})
	author.commit("Add the steps")
	author.git("push", "--quiet")
	p.equal(author.sync().Sent, 1)
	p.equal(len(author.savedMaps()), files)
}
