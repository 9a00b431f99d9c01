package objects

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// maxPack bounds the memory that Repack needs.
const maxPack = 32 << 20

// Census counts objects by their fate in a Repack.
type Census struct{ Kept, Waiting, Dropped int }

// Sweep says what a Repack is to keep.
type Sweep struct {
	Needed map[ID]bool
	// Grace is how long the rest waits before a later Repack drops it.
	Grace  time.Duration
	DryRun bool
}

// Repack rewrites everything as a few packs.
//
// A recorder may be about to name an object that looks unneeded, having found it
// here. So such objects first move to unused packs, which Read searches and Write
// overlooks, and are dropped only if they are still unneeded a grace period later.
func (f *Folder) Repack(now func() time.Time, sweep Sweep) (Census, error) {
	files, err := f.listLoose(0, 256, math.MaxInt)
	if err != nil {
		return Census{}, err
	}
	if _, err := f.listPacks(); err != nil {
		return Census{}, err
	}
	r := &repacking{Sweep: sweep, now: now, kept: newBuilder(f), waiting: newBuilder(f), fates: map[ID]fate{}}
	packs := slices.SortedStableFunc(slices.Values(f.packs), func(a, b *pack) int { return cmp.Compare(a.path, b.path) })
	var spent []*pack
	for _, p := range packs {
		done, err := r.takePack(p)
		if err != nil {
			return Census{}, err
		}
		if done {
			spent = append(spent, p)
		}
	}
	var loose []ID
	for _, file := range files {
		done, err := r.takeLoose(f, file.id)
		if err != nil {
			return Census{}, err
		}
		if done {
			loose = append(loose, file.id)
		}
	}
	if sweep.DryRun {
		return r.census(), nil
	}
	if err := r.publish(0); err != nil {
		return Census{}, err
	}
	err = f.removeLoose(loose)
	for _, p := range spent {
		err = errors.Join(err, p.remove())
	}
	for first := range 256 {
		_ = f.disk.Remove(fmt.Sprintf("%s/%02x", f.path, first)) // Only an empty folder goes.
	}
	return r.census(), err
}

// fate is what becomes of an object. Of its copies' fates the highest counts.
type fate uint8

const (
	dropped fate = iota + 1
	waiting
	kept
)

type repacking struct {
	Sweep
	now           func() time.Time
	kept, waiting *builder
	fates         map[ID]fate
}

// decide notes an object's fate, and returns the builder that is to take it, if any.
func (r *repacking) decide(id ID, unlessNeeded fate) *builder {
	next, to := unlessNeeded, r.waiting
	if r.Needed[id] {
		next, to = kept, r.kept
	} else if r.Grace == 0 {
		next = dropped
	}
	if next <= r.fates[id] {
		return nil
	}
	if r.fates[id] = next; next == dropped || r.DryRun {
		return nil
	}
	return to
}

// takePack reports whether the pack can go.
func (r *repacking) takePack(p *pack) (bool, error) {
	entries, err := p.contents()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil // Another packer has merged it.
	}
	if err != nil {
		return false, err
	}
	fate, stays := waiting, false
	if p.unused() {
		if stays = r.now().Sub(time.Unix(0, p.disk.Lstat(p.path+".idx").Modified)) < r.Grace; !stays {
			fate = dropped
		}
	}
	for _, entry := range entries {
		if !entry.sound {
			return false, fmt.Errorf("%s.pack is %w", p.path, ErrDamaged)
		}
		if to := r.decide(entry.id, fate); to == r.kept || to != nil && !stays {
			if err := errors.Join(to.transfer(p, entry, func() bool { return true }), r.publish(maxPack)); err != nil {
				return false, err
			}
		}
	}
	return !stays, nil
}

// takeLoose reports whether the file can go.
func (r *repacking) takeLoose(f *Folder, id ID) (bool, error) {
	if r.DryRun {
		r.decide(id, waiting)
		return false, nil
	}
	object, err := f.readLoose(id)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case errors.Is(err, ErrDamaged):
		return r.fates[id] == kept || !r.Needed[id], nil // Otherwise it marks the loss until the content comes again.
	case err != nil:
		return false, err
	}
	if to := r.decide(id, waiting); to != nil {
		to.addLoose(id, object)
	}
	return true, r.publish(maxPack)
}

// publish writes the packs that have reached a size.
func (r *repacking) publish(size int) error {
	var err error
	if len(r.kept.data) >= size {
		err = r.kept.publish(packPrefix, r.now())
	}
	if err == nil && len(r.waiting.data) >= size {
		err = r.waiting.publish(unusedPrefix, r.now())
	}
	return err
}

func (r *repacking) census() Census {
	counts := map[fate]int{}
	for _, fate := range r.fates {
		counts[fate]++
	}
	return Census{counts[kept], counts[waiting], counts[dropped]}
}

// Mark adds an object to a set with all that it leads to in this folder: a
// commit's tree and its parents, unless it is shallow, and a tree's entries.
func (f *Folder) Mark(set, shallow map[ID]bool, root ID) error {
	for queue := []ID{root}; len(queue) > 0; {
		id := queue[len(queue)-1]
		if queue = queue[:len(queue)-1]; id.IsZero() || set[id] {
			continue
		}
		set[id] = true
		object, err := f.Read(id)
		switch {
		case errors.Is(err, ErrNotFound) || errors.Is(err, errEmpty):
			continue // It is borrowed, or known to be lost.
		case err != nil:
		case object.Type == plumbing.CommitObject:
			var commit Commit
			commit, err = ReadCommit(f, id)
			if queue = append(queue, commit.Tree); !shallow[id] {
				queue = append(queue, commit.Parents...)
			}
		case object.Type == plumbing.TreeObject:
			err = scanTree(f, id, func(_ []byte, entry Entry) bool {
				if entry.Mode != filemode.Dir {
					set[entry.ID] = true
				} else if !set[entry.ID] {
					queue = append(queue, entry.ID)
				}
				return true
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Files visits the files below a tree, as far as this folder has the trees. It passes over those in seen, and adds to them.
func (f *Folder) Files(tree ID, prefix string, seen map[ID]bool, visit func(path string, blob ID)) error {
	if seen[tree] || !f.Has(tree) {
		return nil
	}
	seen[tree] = true
	var below error
	err := scanTree(f, tree, func(name []byte, entry Entry) bool {
		if entry.Mode == filemode.Dir {
			below = f.Files(entry.ID, prefix+string(name)+"/", seen, visit)
		} else if !seen[entry.ID] {
			seen[entry.ID] = true
			visit(prefix+string(name), entry.ID)
		}
		return below == nil
	})
	return errors.Join(err, below)
}
