//go:build unix

package oshost

import (
	"errors"
	"io/fs"
	"math"
	"syscall"
)

// identity returns a file's ctime and inode.
func identity(info fs.FileInfo) (changed int64, inode uint64) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return 0, 0
	}
	return ctime(stat), stat.Ino
}

func alive(pid int) bool {
	if pid > math.MaxInt32 {
		return false
	}
	err := syscall.Kill(pid, 0)
	return err == nil || errors.Is(err, syscall.EPERM)
}

// ownSession keeps the signals of the starter's terminal and process group from a program.
func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
