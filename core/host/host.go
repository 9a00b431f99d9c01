// Package host is the core's one port to the outside. The core opens no file,
// starts no program and reads no clock except through a Host.
//
// Paths are absolute and slash-separated on every system ("C:/work/app" on
// Windows), and are bytes: they need not be UTF-8.
package host

import (
	"errors"
	"io"
	"io/fs"
	"time"

	"github.com/go-git/go-billy/v5"
)

// Host is everything that the core can reach.
type Host struct {
	Files  Files
	System System

	// The streams are unbuffered, and are for the commands. A method that is
	// asked for its progress writes that to Stdout, and nothing else.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Files is the file system. Its errors match fs.ErrNotExist, fs.ErrExist and
// fs.ErrPermission under errors.Is, and name the path and the cause. A path
// that runs through a regular file does not exist.
//
// OpenFile creates no parent folder. It honours O_EXCL, and with O_APPEND each
// Write lands whole at the end of the file, whatever other processes append.
// Rename replaces its target atomically.
type Files interface {
	billy.Basic
	billy.Dir

	// LstatAll describes many paths in one crossing, without following a
	// final symbolic link.
	LstatAll(paths []string) []Info
	Readlink(path string) (string, error)
	// Realpath resolves every symbolic link in a path that exists.
	Realpath(path string) (string, error)
	// SetModTime may round the time down, never up.
	SetModTime(path string, modified time.Time) error
	// Sync returns once a regular file's content would survive a loss of power.
	Sync(path string) error
}

// Info describes one path. It is the zero value when the path cannot be
// reached. Equal values mean that the file did not change, unless it changed
// within one tick of the file system's clock.
type Info struct {
	Exists bool
	Mode   fs.FileMode // Type and permission bits.
	Size   int64
	// Modified and Changed are mtime and ctime, in nanoseconds since 1970.
	Modified, Changed int64
	Inode             uint64
}

// System is the programs, the environment and the clock.
type System interface {
	// Run waits for a program. A non-zero exit is a result, not an error.
	Run(Command) (Output, error)
	Getenv(name string) string
	Now() time.Time
	Sleep(time.Duration)
	// PID identifies the process that holds the core.
	PID() int
	// Alive reports whether a process with this id is running.
	Alive(pid int) bool
}

// Command is a program found on PATH and its arguments. No shell reads them.
type Command struct {
	Args []string
	Dir  string
	// Env changes the inherited environment: "NAME=value" sets a variable and
	// a bare "NAME" removes it.
	Env   []string
	Stdin []byte
	// StdoutFile, unless empty, names a new file that takes the output in place of Output.Stdout.
	// Only the user can read it. The caller removes it, also after an error.
	StdoutFile string
	// Timeout, unless zero, is how long the program may run before it is killed.
	Timeout time.Duration
	// Detached starts the program and does not wait. It has no input, output or time limit, and outlives its starter.
	Detached bool
}

// Output is what a finished program left. A signal makes ExitCode -1.
type Output struct {
	Stdout, Stderr []byte
	ExitCode       int
}

// Errors of System.Run.
var (
	ErrNoProgram = errors.New("program not found on PATH")
	ErrTimeout   = errors.New("program ran out of time")
)
