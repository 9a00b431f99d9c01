package build_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/tracelet/tracelet/wasm/internal/build"
	"github.com/tracelet/tracelet/wasm/internal/moduletest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// firstMemory is a module's memory before any export has run.
func firstMemory(t *testing.T, wasm []byte) []byte {
	ctx := t.Context()
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter())
	defer func() { _ = runtime.Close(ctx) }()
	module := must(runtime.CompileModule(ctx, wasm))
	hosts := map[string]wazero.HostModuleBuilder{}
	for _, imported := range module.ImportedFunctions() {
		from, name, _ := imported.Import()
		if hosts[from] == nil {
			hosts[from] = runtime.NewHostModuleBuilder(from)
		}
		unused := api.GoFunc(func(context.Context, []uint64) { t.Errorf("instantiating calls %s", name) })
		hosts[from].NewFunctionBuilder().WithGoFunction(unused, imported.ParamTypes(), imported.ResultTypes()).Export(name)
	}
	for _, host := range hosts {
		must(host.Instantiate(ctx))
	}
	memory := must(runtime.InstantiateModule(ctx, module, wazero.NewModuleConfig())).Memory()
	data, _ := memory.Read(0, memory.Size())
	return bytes.Clone(data)
}

func TestTheModule(t *testing.T) {
	root := moduletest.Root(t)
	moduletest.Start(t, moduletest.Host(nil)) // Builds it, and shows that it runs.
	compact := must(os.ReadFile(filepath.Join(root, "dist", "tracelet.wasm")))
	linked := must(os.ReadFile(filepath.Join(root, ".cache", "linked", "tracelet.wasm")))
	if len(compact) >= 12_000_000 {
		t.Errorf("the module has %d bytes, and must stay under 12 MB", len(compact))
	}
	if saved := len(linked) - len(compact); saved < 900_000 {
		t.Errorf("tuning saves only %d bytes", saved)
	}
	if want := firstMemory(t, linked); len(want) == 0 || !bytes.Equal(firstMemory(t, compact), want) {
		t.Error("tuning changes the memory")
	}
	if !bytes.Equal(build.Tune(compact), compact) {
		t.Error("tuning twice changes the module")
	}
}
