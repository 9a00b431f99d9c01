//go:build unix

package main

import (
	"io"
	"os"
	"syscall"
)

// followLauncher ends this process with the npm command that started it. That one holds the
// other end of descriptor 3, which closes however it dies: it could not pass on a SIGKILL.
func followLauncher() {
	const variable, descriptor = "TRACELET_LIFELINE", 3
	if os.Getenv(variable) == "" {
		return
	}
	_ = os.Unsetenv(variable) // An agent that this command starts may run it again.
	syscall.CloseOnExec(descriptor)
	go func() {
		_, _ = io.Copy(io.Discard, os.NewFile(descriptor, "lifeline"))
		os.Exit(1)
	}()
}
