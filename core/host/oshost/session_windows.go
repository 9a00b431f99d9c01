package oshost

import "syscall"

// ownSession gives a program a hidden console of its own, which the programs that it starts share.
func ownSession() *syscall.SysProcAttr {
	const noWindow = 0x08000000
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP | noWindow}
}
