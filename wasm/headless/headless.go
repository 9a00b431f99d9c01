// Package headless runs tracelet.wasm in a Go program, under wazero.
package headless

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/go-git/go-billy/v5"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/tracelet/tracelet/core/cli"
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/wasm/internal/abi"
)

// Module is the compiled module. It is safe for concurrent use.
type Module struct {
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
}

// Compile turns the bytes of tracelet.wasm into machine code. That takes
// seconds, so the code is kept in cacheDir, unless that is empty.
func Compile(wasm []byte, cacheDir string) (*Module, error) {
	ctx := context.Background()
	config := wazero.NewRuntimeConfig()
	if cacheDir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(cacheDir)
		if err != nil {
			return nil, fmt.Errorf("open the compilation cache: %w", err)
		}
		config = config.WithCompilationCache(cache)
	}
	runtime := wazero.NewRuntimeWithConfig(ctx, config)
	_, wasiErr := wasi_snapshot_preview1.Instantiate(ctx, runtime)
	compiled, compileErr := runtime.CompileModule(ctx, wasm)
	if err := errors.Join(wasiErr, provideImports(ctx, runtime), compileErr); err != nil {
		return nil, errors.Join(fmt.Errorf("compile the module: %w", err), runtime.Close(ctx))
	}
	return &Module{runtime, compiled}, nil
}

// Close releases the machine code. Close the instances first.
func (m *Module) Close() error { return m.runtime.Close(context.Background()) }

// Instance is one core, with memory of its own. It is not safe for concurrent use.
//
// An error from Call or Command is a trap: the module stopped midway, as it
// also does when the Host panics. The Instance is then closed.
type Instance struct {
	module api.Module
	host   host.Host
	files  map[uint32]billy.File
	opened uint32       // The latest handle.
	held   abi.Message  // What the module will take next.
	given  []byte       // What it last gave.
	output bytes.Buffer // What Go's runtime printed.
}

// Start makes an Instance that reaches the outside through h, and nothing else.
func (m *Module) Start(h host.Host) (*Instance, error) {
	in := &Instance{host: h, files: map[uint32]billy.File{}, opened: abi.Stderr}
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize").
		WithArgs("tracelet").WithStderr(&in.output).WithRandSource(rand.Reader).
		WithSysWalltime().WithSysNanotime().WithSysNanosleep()
	var err error
	if in.module, err = m.runtime.InstantiateModule(in.context(), m.compiled, config); err != nil {
		return nil, fmt.Errorf("start the module: %w\n%s", err, &in.output)
	}
	return in, nil
}

// Call runs a method as core.Core.Call does.
func (in *Instance) Call(method string, params []byte) ([]byte, error) {
	if _, err := in.enter("call", abi.Message{}.Text(method).Bytes(params)); err != nil {
		return nil, err
	}
	return in.given, nil
}

// Command runs a command line as cli.Main does.
func (in *Instance) Command(c cli.Invocation) (status int, err error) {
	results, err := in.enter("command", abi.Message{}.Texts(c.Args).Text(c.Dir).Bool(c.Terminal).Uint(uint32(c.Width)).Bool(c.Interactive).Bool(c.Watched).Texts(c.Self))
	if err != nil {
		return 0, err
	}
	return int(api.DecodeI32(results[0])), nil
}

// Close releases the Instance's memory and the files that it holds open.
func (in *Instance) Close() error {
	err := in.module.Close(context.Background())
	for handle, file := range in.files {
		delete(in.files, handle)
		err = errors.Join(err, file.Close())
	}
	return err
}

func (in *Instance) enter(export string, arguments abi.Message) ([]uint64, error) {
	if in.module.IsClosed() {
		return nil, errors.New("the instance is closed")
	}
	function := in.module.ExportedFunction(export)
	if function == nil {
		return nil, fmt.Errorf("the module does not export %q", export)
	}
	in.held = arguments
	results, err := function.Call(in.context(), uint64(len(arguments)))
	if err != nil {
		return nil, errors.Join(fmt.Errorf("the core stopped: %w\n%s", err, &in.output), in.Close())
	}
	return results, nil
}

// The imports are shared by all instances, and find theirs in the context.
type instanceKey struct{}

func (in *Instance) context() context.Context {
	return context.WithValue(context.Background(), instanceKey{}, in)
}
