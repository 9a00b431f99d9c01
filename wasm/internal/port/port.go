//go:build wasip1

// Package port is the core's port inside the module, over the host's imports.
package port

import (
	"runtime"
	"sync"
	"unsafe"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/wasm/internal/abi"
)

// The host cannot allocate in linear memory, so it holds a reply and returns
// its length, and take copies it. A negative length is that of an error.

//go:wasmimport tracelet request
func hostRequest(op uint32, message *byte, size uint32) int32

//go:wasmimport tracelet take
func hostTake(into *byte)

//go:wasmimport tracelet give
func hostGive(message *byte, size uint32)

// Offsets are floats because an i64 costs JavaScript a BigInt.

//go:wasmimport tracelet read
func hostRead(handle uint32, into *byte, size uint32, offset float64) int32

//go:wasmimport tracelet write
func hostWrite(handle uint32, from *byte, size uint32, offset float64) int32

// crossing keeps another goroutine from coming between a request and its take.
var crossing sync.Mutex

// New returns the port.
func New() host.Host {
	return host.Host{
		Files:  files{},
		System: system{},
		Stdin:  &file{name: "stdin", handle: abi.Stdin},
		Stdout: &file{name: "stdout", handle: abi.Stdout},
		Stderr: &file{name: "stderr", handle: abi.Stderr},
	}
}

// Arguments starts an export: it fetches the message that the host holds for it.
func Arguments(size uint32) *abi.Reader {
	message := take(int32(size))
	yield()
	return abi.Read(message)
}

// Answer hands the host an export's result.
func Answer(result []byte) { hostGive(unsafe.SliceData(result), uint32(len(result))) }

// yield lets the collector run. Nothing preempts a goroutine in WebAssembly,
// so without it a collection may never finish while memory grows by gigabytes.
func yield() { runtime.Gosched() }

func take(size int32) []byte {
	if size == 0 {
		return nil
	}
	message := make([]byte, size)
	hostTake(unsafe.SliceData(message))
	return message
}

func message() abi.Message { return make(abi.Message, 0, 256) }

func request(op abi.Op, m abi.Message) (*abi.Reader, error) {
	yield()
	crossing.Lock()
	defer crossing.Unlock()
	size := hostRequest(uint32(op), unsafe.SliceData(m), uint32(len(m)))
	if size < 0 {
		return nil, abi.Read(take(-size)).Cause()
	}
	return abi.Read(take(size)), nil
}

// ask is request for an operation that the port gives no way to fail.
func ask(op abi.Op, m abi.Message) *abi.Reader {
	reply, err := request(op, m)
	if err != nil {
		panic(err)
	}
	return reply
}

// transfer makes one read or write, straight on p's memory.
func transfer(move func(uint32, *byte, uint32, float64) int32, handle uint32, p []byte, offset int64) (int, error) {
	crossing.Lock()
	defer crossing.Unlock()
	n := move(handle, unsafe.SliceData(p), uint32(min(len(p), 1<<30)), float64(offset))
	if n < 0 {
		return 0, abi.Read(take(-n)).Cause()
	}
	return int(n), nil
}
