package conformance_test

import (
	"os"
	"runtime"
	"testing"

	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/wasm/internal/conformance"
	"github.com/tracelet/tracelet/wasm/internal/moduletest"
)

// wasm/js/client.test.ts runs the same cases in Node and Bun.
func TestHosts(t *testing.T) {
	t.Setenv(conformance.Variable, "inherited")
	h := oshost.New()
	instance := moduletest.StartProbe(t, h)
	hosts := map[string]func(*testing.T, string, conformance.Setting) []string{
		"oshost": func(_ *testing.T, name string, setting conformance.Setting) []string {
			return conformance.Run(name, h, setting)
		},
		"wazero": func(t *testing.T, name string, setting conformance.Setting) (failures []string) {
			if err := moduletest.Call(t, instance, "case", map[string]any{"name": name, "setting": setting}, &failures); err != nil {
				t.Fatal(err)
			}
			return failures
		},
	}
	for hostName, run := range hosts {
		for _, name := range conformance.Names() {
			t.Run(hostName+"/"+name, func(t *testing.T) {
				setting := conformance.Setting{Dir: moduletest.TempDir(t), OS: runtime.GOOS, PID: os.Getpid()}
				for _, failure := range run(t, name, setting) {
					t.Error(failure)
				}
			})
		}
	}
}
