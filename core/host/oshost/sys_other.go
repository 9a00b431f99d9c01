//go:build !unix

package oshost

import (
	"errors"
	"io/fs"
	"os"
)

// identity has nothing to add: Windows tells a file's change time and number
// only through an open handle.
func identity(fs.FileInfo) (changed int64, inode uint64) { return 0, 0 }

// alive relies on FindProcess opening the process, as it does on Windows.
func alive(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return errors.Is(err, fs.ErrPermission)
	}
	_ = process.Release()
	return true
}
