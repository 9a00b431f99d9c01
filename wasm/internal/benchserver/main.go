// Command benchserver answers the benchmark's calls from the native core or,
// given the module's path, from the module under wazero. scripts/bench/runtimes.ts has the protocol.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/tracelet/tracelet/core"
	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/wasm/headless"
)

func main() {
	if err := serve(os.Args[1:]); !errors.Is(err, io.EOF) {
		log.Fatal(err)
	}
}

func serve(args []string) error {
	native := core.New(oshost.New())
	call := func(method string, params []byte) ([]byte, error) { return native.Call(method, params), nil }
	if len(args) > 0 {
		instance, err := start(args[0])
		if err != nil {
			return err
		}
		call = instance.Call
	}
	for requests := json.NewDecoder(os.Stdin); ; {
		var request struct {
			Method string
			Params json.RawMessage
		}
		if err := requests.Decode(&request); err != nil {
			return err
		}
		began := time.Now()
		answer, err := call(request.Method, request.Params)
		if err != nil {
			return err
		}
		fmt.Printf(`{"ms":%f,"answer":%s}`+"\n", time.Since(began).Seconds()*1000, answer)
	}
}

func start(path string) (*headless.Instance, error) {
	wasm, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	module, err := headless.Compile(wasm, filepath.Join(filepath.Dir(path), "..", ".cache", "bench", "wazero"))
	if err != nil {
		return nil, err
	}
	return module.Start(oshost.New())
}
