package build

import (
	"bytes"
	"go/version"
	"os"
	"runtime"
	"slices"
	"testing"
)

func TestOnlyForwardJumpsAreThreaded(t *testing.T) {
	jump := func(to, depth byte) []byte { return []byte{opConst, to, opLocalSet, 0, opBr, depth} }
	when := func(then []byte) []byte {
		return slices.Concat([]byte{opLocalGet, 1, opIf, void}, then, []byte{opEnd})
	}
	// Three basic blocks, of which the first has two addresses.
	function := func(first, second, third []byte) []byte {
		return slices.Concat(
			[]byte{1, 1, 0x7f, opLoop, void, opBlock, void, opBlock, void, opBlock, void},
			[]byte{opLocalGet, 0, opBrTable, 3, 0, 0, 1, 2, opEnd},
			first, []byte{opEnd}, second, []byte{opEnd}, third, []byte{opEnd, 0x00, opEnd},
		)
	}
	// The constant's bytes look like the end of a jump.
	decoy := []byte{0x43, opLocalSet, 0, opBr, 1, 0x1a}
	compiled := function(append(when(jump(3, 3)), jump(2, 2)...), append(decoy, when(jump(2, 2))...), jump(1, 0))
	want := function([]byte{opLocalGet, 1, opBrIf, 1, opBr, 0}, append(decoy, when(jump(2, 2))...), jump(1, 0))
	if got := threaded(compiled); !bytes.Equal(got, want) {
		t.Errorf("got  %x\nwant %x", got, want)
	}
	if unknown := function(jump(3, 2), []byte{0xfd, 0x0c}, nil); !bytes.Equal(threaded(unknown), unknown) {
		t.Error("a function with an unknown instruction is changed")
	}
}

func TestWhatCannotBeThreadedStaysAsItIs(t *testing.T) {
	for goVersion, wasm := range map[string]string{"go1.99.0": magic, checkedRelease + ".1": magic + "\x0a\x02\x01\x7f"} {
		if out, err := threadJumps([]byte(wasm), goVersion); err == nil || string(out) != wasm {
			t.Errorf("%s: got %q, %v", goVersion, out, err)
		}
	}
}

func TestTheModulesJumpsAreThreaded(t *testing.T) {
	if version.Lang(runtime.Version()) != checkedRelease {
		t.Skip("this release builds without the step")
	}
	const root, name = "../../..", "probe.wasm"
	wasm, err := Module(root, "./wasm/internal/conformance/probe", ".cache/"+name)
	if err != nil {
		t.Fatal(err)
	}
	// A direct jump is shorter than one through the loop.
	if linked, err := os.ReadFile(root + "/.cache/linked/" + name); err != nil || len(linked)-len(wasm) < len(wasm)/100 {
		t.Errorf("%d bytes became %d: %v", len(linked), len(wasm), err)
	}
}
