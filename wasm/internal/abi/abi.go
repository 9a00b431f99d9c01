// Package abi is the protocol between the module and its hosts. The other side
// of it is wasm/js/abi.ts, and docs/internals/hosts.md describes both.
//
// A message is a run of values with no tags. An int is 8 bytes, a uint is 4,
// and both are little-endian. Bytes are a uint length and the bytes themselves.
// A list is a uint count and its items.
package abi

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"syscall"

	"github.com/tracelet/tracelet/core/host"
)

// Op is what the module asks for through the import "request".
type Op uint32

// Each comment gives the request, and after the arrow the reply.
const (
	OpOpen       Op = iota // path, uint flags, uint perm → uint handle
	OpClose                // uint handle
	OpSize                 // uint handle → int
	OpTruncate             // uint handle, int size
	OpStat                 // path → info
	OpLstatAll             // list of paths → an info for each
	OpReadDir              // path → list of (name, info), in any order
	OpMkdirAll             // path, uint perm
	OpRename               // from, to
	OpRemove               // path
	OpReadlink             // path → target
	OpRealpath             // path → path
	OpSetModTime           // path, int nanoseconds
	OpRun                  // list of args, dir, list of env, stdin, int timeout, file for stdout, bool detached → stdout, stderr, int exit code
	OpGetenv               // name → value
	OpNow                  // → int nanoseconds
	OpUTCOffset            // → int seconds
	OpSleep                // int nanoseconds
	OpPID                  // → int
	OpAlive                // int pid → uint 0 or 1
	OpSync                 // path
)

// The handles of the streams. OpOpen gives higher ones.
const (
	Stdin = iota
	Stdout
	Stderr
)

// Sequential is the offset that reads or writes at the handle's own position.
const Sequential = -1

// openFlags gives bit i of OpOpen's flags its meaning. Package os numbers them
// differently on each system.
var openFlags = [...]int{os.O_WRONLY, os.O_RDWR, os.O_CREATE, os.O_EXCL, os.O_TRUNC, os.O_APPEND}

// causes numbers the errors that the core tells apart. Zero is any other.
var causes = [...]error{
	1: fs.ErrNotExist,
	2: syscall.ENOTEMPTY, // Before ErrExist, which it also matches.
	3: fs.ErrExist,
	4: fs.ErrPermission,
	5: host.ErrNoProgram,
	6: host.ErrTimeout,
}

// Message is a message being written.
type Message []byte

// Uint appends a uint.
func (m Message) Uint(v uint32) Message { return binary.LittleEndian.AppendUint32(m, v) }

// Int appends an int.
func (m Message) Int(v int64) Message { return binary.LittleEndian.AppendUint64(m, uint64(v)) }

// Bool appends the uint 0 or 1.
func (m Message) Bool(v bool) Message {
	if v {
		return m.Uint(1)
	}
	return m.Uint(0)
}

// Bytes appends bytes.
func (m Message) Bytes(v []byte) Message { return append(m.Uint(uint32(len(v))), v...) }

// Text appends a string as bytes.
func (m Message) Text(v string) Message { return append(m.Uint(uint32(len(v))), v...) }

// Texts appends a list of strings.
func (m Message) Texts(list []string) Message {
	m = m.Uint(uint32(len(list)))
	for _, v := range list {
		m = m.Text(v)
	}
	return m
}

// Flags appends the flags of os.OpenFile.
func (m Message) Flags(flag int) Message {
	var bits uint32
	for i, f := range openFlags {
		if flag&f != 0 {
			bits |= 1 << i
		}
	}
	return m.Uint(bits)
}

// Info appends whether a path exists and, if so, a uint fs.FileMode and the
// ints size, mtime, ctime and inode.
func (m Message) Info(v host.Info) Message {
	if m = m.Bool(v.Exists); !v.Exists {
		return m
	}
	return m.Uint(uint32(v.Mode)).Int(v.Size).Int(v.Modified).Int(v.Changed).Int(int64(v.Inode))
}

// Cause appends an error as a uint cause and a text. The text leaves out the
// path, which the module knows.
func (m Message) Cause(err error) Message {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	for i, cause := range causes {
		if errors.Is(err, cause) {
			return m.Uint(uint32(i)).Text(err.Error())
		}
	}
	return m.Uint(0).Text(err.Error())
}

// Reader takes values from the front of a message. Both sides ship together,
// so a message that ends early is a fault, and panics.
type Reader struct{ rest []byte }

// Read starts reading a message.
func Read(message []byte) *Reader { return &Reader{message} }

func (r *Reader) take(n int) []byte {
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

// Uint takes a uint.
func (r *Reader) Uint() uint32 { return binary.LittleEndian.Uint32(r.take(4)) }

// Int takes an int.
func (r *Reader) Int() int64 { return int64(binary.LittleEndian.Uint64(r.take(8))) }

// Bool takes the uint 0 or 1.
func (r *Reader) Bool() bool { return r.Uint() != 0 }

// Bytes takes bytes, which share the message's memory.
func (r *Reader) Bytes() []byte { return r.take(int(r.Uint())) }

// Text takes bytes as a string.
func (r *Reader) Text() string { return string(r.Bytes()) }

// Texts takes a list of strings.
func (r *Reader) Texts() []string {
	count := r.Uint()
	list := make([]string, 0, min(int(count), len(r.rest)/4))
	for range count {
		list = append(list, r.Text())
	}
	return list
}

// Flags takes the flags of os.OpenFile.
func (r *Reader) Flags() (flag int) {
	bits := r.Uint()
	for i, f := range openFlags {
		if bits&(1<<i) != 0 {
			flag |= f
		}
	}
	return flag
}

// Info takes the description of a path.
func (r *Reader) Info() host.Info {
	if !r.Bool() {
		return host.Info{}
	}
	return host.Info{
		Exists: true, Mode: fs.FileMode(r.Uint()),
		Size: r.Int(), Modified: r.Int(), Changed: r.Int(), Inode: uint64(r.Int()),
	}
}

// Cause takes an error. A known cause comes back as its bare sentinel, because
// go-git asks with os.IsNotExist, which follows no chain of wrapped errors.
func (r *Reader) Cause() error {
	cause, text := r.Uint(), r.Text()
	if cause != 0 {
		return causes[cause]
	}
	return errors.New(text)
}
