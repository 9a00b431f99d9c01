package faults

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/go-git/go-billy/v5"

	"github.com/tracelet/tracelet/core/host"
)

// failing is a file system that asks before each change whether it may happen.
// A write that may not is cut off in the middle.
type failing struct {
	host.Files
	allow func() error
}

func withFault(h host.Host, allow func() error) host.Host {
	h.Files = failing{h.Files, allow}
	return h
}

var errFull = errors.New("no space left on device")

// from fails every change from the nth on. Since nothing can be cleared up
// either, the disk is then as a kill at that moment would leave it.
func from(n int, struck *bool) func() error {
	return func() error {
		if n--; n >= 0 {
			return nil
		}
		*struck = true
		return errFull
	}
}

func (f failing) unless(name string, change func() error) error {
	if err := f.allow(); err != nil {
		return &fs.PathError{Op: "write", Path: name, Err: err}
	}
	return change()
}

func (f failing) OpenFile(name string, flag int, mode fs.FileMode) (file billy.File, err error) {
	if flag&(os.O_WRONLY|os.O_RDWR) == 0 {
		return f.Files.OpenFile(name, flag, mode)
	}
	if err := f.unless(name, func() error { file, err = f.Files.OpenFile(name, flag, mode); return err }); err != nil {
		return nil, err
	}
	return failingFile{file, f}, nil
}

func (f failing) Rename(from, to string) error {
	return f.unless(to, func() error { return f.Files.Rename(from, to) })
}

// Remove does not count a path that is absent, of which gc tries hundreds.
func (f failing) Remove(name string) error {
	if !f.LstatAll([]string{name})[0].Exists {
		return f.Files.Remove(name)
	}
	return f.unless(name, func() error { return f.Files.Remove(name) })
}

func (f failing) MkdirAll(name string, mode fs.FileMode) error {
	return f.unless(name, func() error { return f.Files.MkdirAll(name, mode) })
}

func (f failing) SetModTime(name string, at time.Time) error {
	return f.unless(name, func() error { return f.Files.SetModTime(name, at) })
}

// Sync does nothing: no test cuts the power, and it is slow.
func (failing) Sync(string) error { return nil }

type failingFile struct {
	billy.File
	files failing
}

func (f failingFile) Write(data []byte) (int, error) {
	if err := f.files.unless(f.Name(), func() error { return nil }); err != nil {
		n, _ := f.File.Write(data[:len(data)/2])
		return n, err
	}
	return f.File.Write(data)
}

// system lets a test move the clock, or take git away.
type system struct {
	host.System
	ahead time.Duration
	run   func() error
}

func (s system) Now() time.Time { return s.System.Now().Add(s.ahead) }

func (s system) Run(command host.Command) (host.Output, error) {
	if s.run != nil {
		if err := s.run(); err != nil {
			return host.Output{}, err
		}
	}
	return s.System.Run(command)
}

// later is a new process whose clock is ahead.
func (w *world) later(by time.Duration) *world {
	h := w.Host
	h.System = system{System: h.System, ahead: by}
	return w.with(native(w.t, h))
}
