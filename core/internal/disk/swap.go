package disk

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/tracelet/tracelet/core/host"
)

// ErrChanged means that another process changed the file first.
var ErrChanged = errors.New("the file changed meanwhile")

// A lock is held for one read and one rename, so one this old has lost its owner.
const staleLock = time.Second

// Swap replaces a file only if it still holds old, which is empty for a file
// that does not exist. It follows git's protocol for refs: create NAME.lock
// exclusively, then rename it over NAME.
func (d Disk) Swap(system host.System, name string, old, updated []byte) error {
	lock := name + ".lock"
	if err := d.acquire(system, lock, updated); err != nil {
		return err
	}
	current, err := d.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if err == nil && !bytes.Equal(current, old) {
		err = ErrChanged
	}
	if err != nil {
		return errors.Join(err, d.Delete(lock))
	}
	if err = d.Rename(lock, name); errors.Is(err, fs.ErrNotExist) {
		return ErrChanged // The lock was taken over.
	}
	return err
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
