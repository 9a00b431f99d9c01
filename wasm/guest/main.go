//go:build wasip1

// Command guest is tracelet.wasm: the core's methods and commands as exports.
// docs/internals/hosts.md describes how a host calls them.
package main

import (
	"fmt"
	"runtime/debug"
	"time"

	"github.com/tracelet/tracelet/core"
	"github.com/tracelet/tracelet/core/cli"
	"github.com/tracelet/tracelet/wasm/internal/port"
)

var (
	outside = port.New()
	methods = core.New(outside)
)

// call takes a method's name and parameters, and gives its answer. The core
// turns a method's panic into an answer.
//
//go:wasmexport call
func call(size uint32) {
	defer func() {
		if recover() != nil {
			port.Answer([]byte(`{"error":{"code":"internal","message":"internal error around a call"}}`))
		}
	}()
	args := port.Arguments(size)
	port.Answer(methods.Call(args.Text(), args.Bytes()))
}

// command takes a command line, runs it, and returns its exit status.
//
//go:wasmexport command
func command(size uint32) (status int32) {
	defer func() {
		if fault := recover(); fault != nil {
			_, _ = fmt.Fprintf(outside.Stderr, "tracelet: internal error: %v\n%s", fault, debug.Stack())
			status = 1
		}
	}()
	args := port.Arguments(size)
	invocation := cli.Invocation{Args: args.Texts(), Dir: args.Text(), Terminal: args.Bool(), Width: int(args.Uint()), Interactive: args.Bool(), Watched: args.Bool(), Self: args.Texts()}
	time.Local = port.LocalZone()
	return int32(cli.Main(outside, invocation))
}

// Linters do not count an export as a use.
var _, _ = call, command

func main() {}
