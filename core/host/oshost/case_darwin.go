package oshost

import (
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// inDiskCase spells a resolved path as the disk does, which git goes by. EvalSymlinks keeps the case that it was given.
func inDiskCase(resolved string) string {
	descriptor, err := unix.Open(resolved, unix.O_EVTONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return resolved
	}
	defer func() { _ = unix.Close(descriptor) }()
	buffer := new([unix.PathMax]byte)
	var pinner runtime.Pinner // The call takes the buffer's address as a number.
	pinner.Pin(buffer)
	defer pinner.Unpin()
	_, err = unix.FcntlInt(uintptr(descriptor), unix.F_GETPATH, int(uintptr(unsafe.Pointer(buffer))))
	// A file with several links can answer to another of its names.
	if spelled := unix.ByteSliceToString(buffer[:]); err == nil && strings.EqualFold(spelled, resolved) {
		return spelled
	}
	return resolved
}
