package objects

import (
	"cmp"
	"errors"
	"io/fs"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// Packing keeps one rule: a file is removed only after a newer pack that holds
// its objects has been published. So it needs no lock, and may be killed anywhere.
const (
	packPrefix   = "pack-"
	unusedPrefix = "unused-"

	// Packing is due once a few of the 256 folders suggest some 300 loose objects.
	sampledFolders, dueInSample = 4, 5
	// A slice takes at least minSlice objects whatever the time, so it gains on an agent even on a slow machine.
	minSlice, maxSlice = 96, 2048
	minSliceBytes      = 2 << 20
	// maxMerge bounds the time and the memory of a merge. Packs of that size are left to Repack.
	maxMerge = 8 << 20
	// mergeTime is how long a merge looks for new deltas before it only copies.
	mergeTime = 250 * time.Millisecond
)

// Untidy reports, from a few small reads, whether there are enough loose objects for Tidy.
func (f *Folder) Untidy() bool {
	sample, _ := f.listLoose(0x17, sampledFolders, dueInSample) // An unreadable folder cannot be packed.
	return len(sample) >= dueInSample
}

// Tidy packs the oldest loose objects for about as long as the budget. It then
// merges the smallest packs, so that each is at least twice as large as all smaller ones.
func (f *Folder) Tidy(now func() time.Time, budget time.Duration) error {
	files, err := f.listLoose(byte(rand.Uint32()), 256, maxSlice)
	if err != nil {
		return err
	}
	b, deadline := newBuilder(f), now().Add(budget)
	var packed []ID
	read := 0
	for _, file := range files {
		if len(b.data) > maxMerge/2 || (len(packed) >= minSlice || read > minSliceBytes) && now().After(deadline) {
			break
		}
		object, err := f.readLoose(file.id)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrDamaged) {
			continue // Another packer has it, or it waits to be repaired.
		}
		if err != nil {
			return err
		}
		b.addLoose(file.id, object)
		packed, read = append(packed, file.id), read+len(object.Data)
	}
	if err := b.publish(packPrefix, now()); err != nil {
		return err
	}
	return errors.Join(f.removeLoose(packed), f.merge(b, now))
}

func (b *builder) addLoose(id ID, object Object) {
	b.folder.remember(id, object) // It may be the next one's base.
	b.add(id, object, nil)
	runtime.Gosched()
}

func (f *Folder) removeLoose(ids []ID) error {
	for _, id := range ids {
		if err := f.disk.Delete(f.loosePath(id)); err != nil {
			return err
		}
	}
	return nil
}

func (f *Folder) merge(b *builder, now func() time.Time) error {
	packs, err := f.mergeable()
	if err != nil || len(packs) < 2 {
		return err
	}
	deadline := now().Add(mergeTime)
	var merged []*pack
	for _, p := range packs {
		entries, err := p.contents()
		if err != nil || slices.ContainsFunc(entries, func(entry packEntry) bool { return !entry.sound }) {
			continue // Another packer has it, or it waits to be repaired.
		}
		for _, entry := range entries {
			if err := b.transfer(p, entry, func() bool { return now().Before(deadline) }); err != nil {
				return err
			}
		}
		merged = append(merged, p)
	}
	if len(merged) < 2 {
		return nil
	}
	if err := b.publish(packPrefix, now()); err != nil {
		return err
	}
	for _, p := range merged {
		err = errors.Join(err, p.remove())
	}
	return err
}

// mergeable picks the packs to merge, oldest first.
func (f *Folder) mergeable() ([]*pack, error) {
	if _, err := f.listPacks(); err != nil {
		return nil, err
	}
	packs := slices.DeleteFunc(slices.Clone(f.packs), func(p *pack) bool { return p.unused() || !p.whole() })
	size := func(p *pack) int64 { return p.seen[0].Size + p.seen[1].Size }
	slices.SortStableFunc(packs, func(a, b *pack) int { return cmp.Compare(size(a), size(b)) })
	count, total := 0, int64(0)
	for i, p := range packs {
		if total+size(p) > maxMerge {
			break
		}
		if size(p) < 2*total {
			count = i + 1
		}
		total += size(p)
	}
	slices.SortStableFunc(packs[:count], func(a, b *pack) int { return cmp.Compare(a.path, b.path) })
	return packs[:count], nil
}

// transfer takes over a sound entry of another pack, without inflating it where
// it can. While there is time, a whole object gets another chance to become a delta.
func (b *builder) transfer(from *pack, entry packEntry, inTime func() bool) error {
	base, hasBase := b.entries[entry.base]
	switch {
	case b.has(entry.id):
	case hasBase && base.depth < maxDepth:
		b.put(entry.id, plumbing.OFSDeltaObject, entry.size, entry.base, entry.compressed)
	case entry.kind == plumbing.CommitObject || !entry.kind.IsDelta() && !inTime():
		b.put(entry.id, entry.kind, entry.size, ID{}, entry.compressed)
	default:
		object, err := b.folder.readPacked(location{from, entry.offset})
		if err != nil {
			return err
		}
		if entry.kind.IsDelta() {
			entry.compressed = nil
		}
		b.folder.remember(entry.id, object)
		b.add(entry.id, object, entry.compressed)
		runtime.Gosched()
	}
	return nil
}
