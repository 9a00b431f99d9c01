// Package lru is a cache bounded by the total size of its values, not their number.
package lru

// Cache keeps two generations: when the newer is half the limit it becomes the
// older, and a hit in the older moves the value up. That approximates
// least-recently-used order without a list to maintain.
type Cache[K comparable, V any] struct {
	limit, size  int
	newer, older map[K]sized[V]
}

type sized[V any] struct {
	value V
	size  int
}

// New returns a cache that holds about limit bytes.
func New[K comparable, V any](limit int) *Cache[K, V] {
	return &Cache[K, V]{limit: limit, newer: map[K]sized[V]{}}
}

// Get finds a value.
func (c *Cache[K, V]) Get(key K) (V, bool) {
	entry, ok := c.newer[key]
	if !ok {
		if entry, ok = c.older[key]; ok {
			c.Put(key, entry.value, entry.size)
		}
	}
	return entry.value, ok
}

// Put keeps a value that takes up size bytes.
func (c *Cache[K, V]) Put(key K, value V, size int) {
	const overhead = 100
	c.turnAbove(c.limit / 2)
	c.newer[key] = sized[V]{value, size}
	c.size += size + overhead
}

// Delete drops a value.
func (c *Cache[K, V]) Delete(key K) {
	delete(c.newer, key)
	delete(c.older, key)
}

// Rest is for the end of a call. The limit is set for one long walk, and a process that
// makes many short calls would fill it with what it never reads again. So this
// keeps what the last calls used, and lets go of the rest at a much smaller size.
func (c *Cache[K, V]) Rest() { c.turnAbove(c.limit / 16) }

func (c *Cache[K, V]) turnAbove(size int) {
	if c.size > size {
		c.older, c.newer, c.size = c.newer, map[K]sized[V]{}, 0
	}
}
