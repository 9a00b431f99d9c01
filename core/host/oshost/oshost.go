// Package oshost is the core's port on the real operating system.
package oshost

import (
	"os"

	"github.com/tracelet/tracelet/core/host"
)

// New returns the files, programs, environment and streams of this process.
func New() host.Host {
	return host.Host{Files: files{}, System: system{}, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
}
