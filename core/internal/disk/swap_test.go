package disk

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/go-git/go-billy/v5"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/host/oshost"
)

// writer is a Swap that stalls before each of its file operations until it is let go on.
type writer struct {
	host.Files
	host.System
	stalled, resume chan struct{}
	done            bool
	err             error
}

func startWriter(d Disk, name, updated string) *writer {
	w := &writer{Files: d.Files, System: oshost.New().System, stalled: make(chan struct{}), resume: make(chan struct{})}
	go func() {
		w.err = Disk{w}.Swap(w, name, []byte("old"), []byte(updated))
		w.done = true
		w.stalled <- struct{}{}
	}()
	<-w.stalled
	return w
}

func (w *writer) run(operations int) {
	for ; operations > 0 && !w.done; operations-- {
		w.resume <- struct{}{}
		<-w.stalled
	}
}

func (w *writer) stall() {
	w.stalled <- struct{}{}
	<-w.resume
}

// Now makes every lock look stale.
func (w *writer) Now() time.Time { return time.Now().Add(time.Hour) }

func (w *writer) Open(name string) (billy.File, error) {
	w.stall()
	return w.Files.Open(name)
}

func (w *writer) OpenFile(name string, flag int, mode fs.FileMode) (billy.File, error) {
	w.stall()
	return w.Files.OpenFile(name, flag, mode)
}

func (w *writer) ReadDir(name string) ([]fs.FileInfo, error) {
	w.stall()
	return w.Files.ReadDir(name)
}

func (w *writer) Rename(from, to string) error {
	w.stall()
	return w.Files.Rename(from, to)
}

func (w *writer) Remove(name string) error {
	w.stall()
	return w.Files.Remove(name)
}

// A swap that takes a lock over has fewer operations than this.
const swapOperations = 10

func TestOfTwoStalledWritersOneWins(t *testing.T) {
	d, name := sample(t)
	for n := range swapOperations * swapOperations * swapOperations {
		turns := []int{n % swapOperations, n / swapOperations % swapOperations, n / swapOperations / swapOperations, 1000, 1000}
		check(t, d.Replace(name, []byte("old")))
		writers := map[string]*writer{"a": startWriter(d, name, "a"), "b": startWriter(d, name, "b")}
		for i, operations := range turns {
			writers[string("ab"[i%2])].run(operations)
		}
		data, _ := d.Read(name)
		for updated, w := range writers {
			if won := string(data) == updated; won && w.err != nil || !won && !errors.Is(w.err, ErrChanged) || string(data) == "old" {
				t.Fatalf("after turns of %v the file holds %q, and writer %s got %v", turns, data, updated, w.err)
			}
		}
		if names, _ := d.Names(filepath.Dir(name)); !slices.Equal(names, []string{"file"}) {
			t.Fatalf("after turns of %v the folder holds %q", turns, names)
		}
	}
}

func TestAKilledWriterLeavesOnlyLocks(t *testing.T) {
	for operations := range swapOperations {
		d, name := sample(t)
		check(t, d.Replace(name, []byte("old")))
		killed := startWriter(d, name, "a")
		killed.run(operations)
		names, _ := d.Names(filepath.Dir(name))
		if slices.ContainsFunc(names, func(n string) bool { return n != "file" && filepath.Ext(n) != ".lock" }) {
			t.Errorf("after %d operations git would take one of %q for a ref", operations, names)
		}
		check(t, d.Replace(name, []byte("old")))
		next := startWriter(d, name, "b")
		next.run(1000)
		if names, _ = d.Names(filepath.Dir(name)); next.err != nil || len(names) != 1 {
			t.Errorf("after %d operations the next writer got %v, and left %q", operations, next.err, names)
		}
		killed.run(1000)
	}
}
