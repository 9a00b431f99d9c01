package catalog

import (
	"iter"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/tracelet/tracelet/core/internal/progress"
)

const (
	// maxHelpers bounds memory, since each keeps texts and objects of its own.
	maxHelpers = 4
	// batchSize is how many items a helper takes at a time. Neighbours share much of what is read for them.
	batchSize = 16
)

// Ahead yields the items of a long stage. Where there are several processors, helpers first run prepare on each, in a
// catalog of their own. All that comes of that is what it leaves in the store's cache, so it can change no answer.
func Ahead[T any](c *Catalog, stage string, items []T, prepare func(*Catalog, T)) iter.Seq2[int, T] {
	each, helpers := progress.Each(c.Store.Progress, stage, items), min(runtime.GOMAXPROCS(0), maxHelpers)
	if helpers == 1 || len(items) < helpers*batchSize {
		return each
	}
	return func(yield func(int, T) bool) {
		batches := make([]chan struct{}, (len(items)+batchSize-1)/batchSize)
		for i := range batches {
			batches[i] = make(chan struct{})
		}
		var taken atomic.Int64
		var running sync.WaitGroup
		defer running.Wait()
		defer taken.Store(int64(len(batches)))
		for range helpers {
			running.Go(func() {
				repos := New(c.Host)
				defer repos.Registry.Release()
				for at := int(taken.Add(1)) - 1; at < len(batches); at = int(taken.Add(1)) - 1 {
					prepareAll(repos, c.Store.Repo.Root, items[at*batchSize:min((at+1)*batchSize, len(items))], prepare)
					close(batches[at])
				}
			})
		}
		for i, item := range each {
			if <-batches[i/batchSize]; !yield(i, item) {
				return
			}
		}
	}
}

// prepareAll keeps quiet about any failure, since the caller meets the same one next.
func prepareAll[T any](repos *Repositories, root string, items []T, prepare func(*Catalog, T)) {
	defer func() { _ = recover() }()
	if own, err := repos.At(root); err == nil {
		for _, item := range items {
			prepare(own, item)
		}
	}
}
