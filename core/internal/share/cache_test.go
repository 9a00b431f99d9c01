package share_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

// savedMaps tells when each cached line map was written.
func savedMaps(p *coretest.Project) map[string]time.Time {
	files, err := filepath.Glob(p.Dir + "/.git/tracelet/cache/derived/*/maps*")
	p.Check(err)
	written := map[string]time.Time{}
	for _, file := range files {
		info, err := os.Stat(file)
		p.Check(err)
		written[file] = info.ModTime()
	}
	return written
}

func TestOnlyEarlierWorkOutdatesACachedMap(t *testing.T) {
	p := coretest.New(t)
	f := newForge(p)
	author := f.clone(p, "writer")
	first := ship(author, "s", "Add the total", "# by hand\n"+coretest.Total)
	syncNow(author)
	second := ship(author, "s", "Describe items", "# by hand\n"+coretest.Total+coretest.Describe)

	reader := f.clone(author, "reader")
	syncNow(reader)
	p.Equal(reader.BlameAfresh(), []string{first})
	syncNow(author)
	syncNow(reader)
	p.Equal(reader.BlameAfresh(), []string{first, second})

	saved := savedMaps(reader)
	p.Equal(len(saved), 2)
	t.Setenv("GIT_AUTHOR_DATE", time.Now().Add(time.Hour).Format(time.RFC3339))
	t.Setenv("GIT_COMMITTER_DATE", os.Getenv("GIT_AUTHOR_DATE"))
	ship(author, "s", "Count items", "# by hand\n"+coretest.Total+coretest.Describe+"def count(items):\n    return len(list(items))\n")
	syncNow(author)
	p.Equal(syncNow(reader).Received, 1)
	p.Equal(reader.BlameAfresh(), []string{first, second})
	p.Equal(savedMaps(reader), saved)
}

func TestSendingACommitCachesTheMapOfEachOfItsFiles(t *testing.T) {
	const files = 12
	p := coretest.New(t)
	author := newForge(p).clone(p, "writer")
	author.Say("s", "Add the steps", "")
	author.Record("s", api.Event{Event: api.EventToolStart, CallID: "c"})
	for n := range files {
		author.Write(fmt.Sprint("step", n, ".py"), fmt.Sprintf("def step_%d(order):\n    return settle(order, %[1]d)\n", n))
	}
	author.Record("s", api.Event{Event: api.EventToolEnd, CallID: "c"})
	author.Commit("Add the steps")
	author.Git("push", "--quiet")
	p.Equal(syncNow(author).Sent, 1)
	p.Equal(len(savedMaps(author)), files)
}
