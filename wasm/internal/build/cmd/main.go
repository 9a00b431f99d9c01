// Usage, from the project's root: go run ./wasm/internal/build/cmd PACKAGE OUTPUT
package main

import (
	"log"
	"os"

	"github.com/tracelet/tracelet/wasm/internal/build"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: go run ./wasm/internal/build/cmd PACKAGE OUTPUT")
	}
	if _, err := build.Module(".", os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}
