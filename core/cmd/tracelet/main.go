// Tracelet is the native build of the tracelet command. The npm package ships
// it: hooks run it directly, and the npm command hands over to it.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/term"

	"github.com/tracelet/tracelet/core/cli"
	"github.com/tracelet/tracelet/core/host/oshost"
)

func main() {
	followLauncher()
	dir, err := os.Getwd()
	if err == nil {
		// Getwd trusts $PWD, but ".." in a typed path means the real parent.
		dir, err = filepath.EvalSymlinks(dir)
	}
	// A hook must not fail, and works in the folder that its payload names.
	if err != nil && (len(os.Args) < 2 || os.Args[1] != "hook") {
		fmt.Fprintln(os.Stderr, "tracelet: cannot find the current folder:", err)
		os.Exit(1)
	}
	stdout := int(os.Stdout.Fd())
	width, _, _ := term.GetSize(stdout)
	var self []string
	if program, err := os.Executable(); err == nil {
		self = []string{program}
	}
	os.Exit(cli.Main(oshost.New(), cli.Invocation{
		Args:     os.Args[1:],
		Dir:      filepath.ToSlash(dir),
		Terminal: term.IsTerminal(stdout),
		Width:    width,

		Interactive: term.IsTerminal(int(os.Stdin.Fd())),
		Watched:     term.IsTerminal(int(os.Stderr.Fd())),
		Self:        self,
	}))
}
