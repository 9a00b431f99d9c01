//go:build wasip1

// Command probe is a module for testing hosts. It has the real module's port
// and its export "call", with the conformance suite and some misbehaviour for methods.
package main

import (
	"encoding/json"
	"os"
	"runtime"
	"time"

	"github.com/tracelet/tracelet/wasm/internal/conformance"
	"github.com/tracelet/tracelet/wasm/internal/port"
)

type params struct {
	Name    string
	Setting conformance.Setting
	Path    string
	N       int
}

type node struct {
	next *node
	_    [8]*int
}

var (
	outside = port.New()
	calls   int
	hoard   [][]byte
	live    *node
)

var methods = map[string]func(params) any{
	"cases": func(params) any { return conformance.Names() },
	"case":  func(p params) any { return append([]string{}, conformance.Run(p.Name, outside, p.Setting)...) },
	"echo":  func(p params) any { return p.Name },

	// count tells how many calls this instance has had.
	"count": func(params) any { return calls },
	// await returns once a file exists. It sleeps through WASI.
	"await": func(p params) any {
		for !outside.Files.LstatAll([]string{p.Path})[0].Exists {
			time.Sleep(5 * time.Millisecond)
		}
		return calls
	},
	// leak opens a file and never closes it.
	"leak": func(p params) any {
		_, err := outside.Files.Open(p.Path)
		return err == nil
	},
	// hoard keeps N more megabytes alive.
	"hoard": func(p params) any {
		hoard = append(hoard, make([]byte, p.N<<20))
		return calls
	},
	// churn has the shape of heap under which Go's collector stalls unless it
	// is yielded to. It returns the megabytes that the runtime has taken.
	"churn": func(params) any {
		if live == nil {
			for range 40_000 {
				live = &node{next: live}
			}
		}
		for range 512 {
			hoard = append(hoard[:0], make([]byte, 4<<10))
		}
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return stats.Sys >> 20
	},

	"panic":   func(params) any { panic("on purpose") },
	"exit":    func(params) any { os.Exit(3); return nil },
	"recurse": func(params) any { return recurse(0) },
}

func recurse(depth int) int {
	if depth < 0 {
		return 0
	}
	return 1 + recurse(depth+1)
}

//go:wasmexport call
func call(size uint32) {
	calls++
	args := port.Arguments(size)
	method := methods[args.Text()]
	var p params
	if err := json.Unmarshal(args.Bytes(), &p); err != nil {
		panic(err)
	}
	answer, err := json.Marshal(map[string]any{"result": method(p)})
	if err != nil {
		panic(err)
	}
	port.Answer(answer)
}

// Linters do not count an export as a use.
var _ = call

func main() {}
