//go:build !unix && !windows

package oshost

import "syscall"

func ownSession() *syscall.SysProcAttr { return nil }
