package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
)

// ErrChanged means that another process changed the file first.
var ErrChanged = errors.New("the file changed meanwhile")

// A lock is held for a few file operations, so the owner of one this old was killed or has stalled.
const staleLock = time.Second

// Swap replaces a file only if it still holds old, which is empty for a file
// that does not exist. Writers take turns by creating NAME.lock, as git does for a ref.
//
// The lock cannot make this safe, since a stalled writer loses it without knowing.
// So a writer drafts the content under a name of its own, removes every other
// draft, and only then compares and renames. Of two that overlap, the one that
// drafted last finds the other's draft or its result, so at most one succeeds.
func (d Disk) Swap(system host.System, name string, old, updated []byte) error {
	for range 3 {
		// The lock has the content too, because a stalled writer of an earlier release may rename it into place.
		if err := d.acquire(system, name+".lock", updated); err != nil {
			return err
		}
		// Git and gc both know that a name with this ending is no ref.
		draft := fmt.Sprintf("%s%s%016x.lock", name, draftInfix, rand.Uint64())
		err := d.publish(draft, name, old, updated)
		if err != nil {
			_ = d.Remove(draft) // The next writer removes one that stays.
		}
		_ = d.Remove(name + ".lock") // One that stays goes stale. Removing another's costs at most an attempt.
		if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return ErrChanged
}

const draftInfix = ".draft-"

// publish fails with fs.ErrNotExist if another writer has removed the draft.
func (d Disk) publish(draft, name string, old, updated []byte) error {
	if err := d.write(draft, os.O_EXCL, updated); err != nil {
		return err
	}
	siblings, err := d.Names(Parent(name))
	for _, sibling := range siblings {
		if strings.HasPrefix(sibling, path.Base(name)+draftInfix) && sibling != path.Base(draft) {
			err = errors.Join(err, d.Delete(Parent(name)+"/"+sibling))
		}
	}
	if err != nil {
		return err
	}
	current, err := d.Read(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if !bytes.Equal(current, old) {
		return ErrChanged
	}
	return d.Rename(draft, name)
}

func (d Disk) acquire(system host.System, lock string, content []byte) error {
	const pause = 5 * time.Millisecond
	for waited := time.Duration(0); ; waited += pause {
		err := d.write(lock, os.O_EXCL, content)
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
		info := d.Lstat(lock)
		if info.Exists && (waited > staleLock || system.Now().Sub(time.Unix(0, info.Modified)) > staleLock) {
			if err := d.Delete(lock); err != nil {
				return err
			}
			continue
		}
		system.Sleep(pause)
	}
}

// Lease takes a file that says some work is under way, unless another process
// took it less than a term ago. It never waits, and now and then two hold it.
func (d Disk) Lease(system host.System, name string, term time.Duration) (release func(), ok bool) {
	if info := d.Lstat(name); info.Exists && system.Now().Sub(time.Unix(0, info.Modified)).Abs() > term {
		_ = d.Remove(name) // If it stays, the lease is not taken.
	}
	return func() { _ = d.Remove(name) }, d.write(name, os.O_EXCL, nil) == nil // One left behind runs out.
}
