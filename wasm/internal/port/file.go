//go:build wasip1

package port

import (
	"io"
	"io/fs"

	"github.com/tracelet/tracelet/wasm/internal/abi"
)

// file keeps its own position, because Node cannot seek. Until the first Seek
// it leaves the offsets to the host, so that pipes work as well.
type file struct {
	name     string
	handle   uint32
	appends  bool
	position int64
	sought   bool
	atEnd    bool // An append has moved the position to wherever the file ends.
	closed   bool // The handle may be another file's by now.
}

func (f *file) Name() string { return f.name }

func (f *file) offset() int64 {
	if f.sought {
		return f.position
	}
	return abi.Sequential
}

func (f *file) Read(p []byte) (int, error) {
	if f.atEnd {
		if _, err := f.Seek(0, io.SeekEnd); err != nil {
			return 0, err
		}
	}
	n, err := f.read(p, f.offset())
	f.position += int64(n)
	return n, err
}

func (f *file) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, named("read", f.name, fs.ErrInvalid)
	}
	for n < len(p) && err == nil {
		var more int
		more, err = f.read(p[n:], offset+int64(n))
		n += more
	}
	return n, err
}

func (f *file) read(p []byte, offset int64) (int, error) {
	if f.closed {
		return 0, named("read", f.name, fs.ErrClosed)
	}
	if len(p) == 0 {
		return 0, nil
	}
	n, err := transfer(hostRead, f.handle, p, offset)
	if n == 0 && err == nil {
		return 0, io.EOF
	}
	return n, named("read", f.name, err)
}

func (f *file) Write(p []byte) (n int, err error) {
	if f.closed {
		return 0, named("write", f.name, fs.ErrClosed)
	}
	for n < len(p) && err == nil {
		offset := f.offset()
		if f.appends {
			offset, f.atEnd = abi.Sequential, true
		}
		var more int
		more, err = transfer(hostWrite, f.handle, p[n:], offset)
		if more == 0 && err == nil {
			err = io.ErrShortWrite
		}
		n += more
		f.position += int64(more)
	}
	return n, named("write", f.name, err)
}

func (f *file) Seek(offset int64, whence int) (int64, error) {
	switch {
	case f.closed:
		return 0, named("seek", f.name, fs.ErrClosed)
	case whence == io.SeekEnd, whence == io.SeekCurrent && f.atEnd:
		reply, err := request(abi.OpSize, message().Uint(f.handle))
		if err != nil {
			return 0, named("seek", f.name, err)
		}
		offset += reply.Int()
	case whence == io.SeekCurrent:
		offset += f.position
	}
	if offset < 0 {
		return 0, named("seek", f.name, fs.ErrInvalid)
	}
	f.position, f.sought, f.atEnd = offset, true, false
	return offset, nil
}

func (f *file) Truncate(size int64) error {
	if f.closed {
		return named("truncate", f.name, fs.ErrClosed)
	}
	_, err := request(abi.OpTruncate, message().Uint(f.handle).Int(size))
	return named("truncate", f.name, err)
}

func (f *file) Close() error {
	if f.closed {
		return named("close", f.name, fs.ErrClosed)
	}
	f.closed = true
	_, err := request(abi.OpClose, message().Uint(f.handle))
	return named("close", f.name, err)
}

// Node has no locks to offer, so the core cannot rely on any.

func (*file) Lock() error   { return nil }
func (*file) Unlock() error { return nil }
