package build

import (
	"bytes"
	"fmt"
	"go/version"
	"slices"
)

// A Go function must be able to resume after any call, so the compiler gives it this shape:
//
//	block                  left to unwind the stack; not in every function
//	  loop
//	    block … block      one for each basic block
//	      local.get 0
//	      br_table         to the end of the block that local 0 names
//	    end code end code …
//	  end
//
// Every jump sets local 0 and goes round the loop. That costs an indirect branch, and V8 counts
// it as a loop's turn, so it soon spends far longer optimising a function than running it.
// Under Node, direct jumps save 15% or more of the time of a blame.

// checkedRelease is the Go whose code is known to have that shape. Another release could keep the shape and change
// its meaning, which no check here would see. To move on, change this and run every test.
const checkedRelease = "go1.26"

// threadJumps makes each forward jump leave its target's block directly, and changes nothing that the module computes.
// If it cannot, it returns the module as it is, and the reason.
func threadJumps(wasm []byte, goVersion string) (out []byte, err error) {
	if version.Lang(goVersion) != checkedRelease {
		return wasm, fmt.Errorf("the step was checked with %s, and this is %s", checkedRelease, goVersion)
	}
	defer func() {
		if cause := recover(); cause != nil {
			out, err = wasm, fmt.Errorf("the linker's output cannot be read: %v", cause)
		}
	}()
	out = []byte(magic)
	for r := reader(wasm[len(magic):]); len(r) > 0; {
		id, section := r.take(1)[0], reader(r.take(r.number()))
		if id == codeSection {
			count := section.number()
			code := unsigned(count)
			for range count {
				code = append(code, sized(threaded(section.take(section.number())))...)
			}
			section = code
		}
		out = append(append(out, id), sized(section)...)
	}
	return out, nil
}

// threaded rewrites one function. One of any other shape, or with an unknown instruction, stays as it is.
func threaded(function reader) []byte {
	r := function
	for range r.number() { // Its locals.
		r.number()
		r.take(1)
	}
	head := function[:len(function)-len(r)]
	var code [][]byte
	for len(r) > 0 {
		next := r.instruction()
		if next == nil {
			return function
		}
		code = append(code, next)
	}
	loop := slices.IndexFunc(code, is(opLoop, void))
	blocks := slices.IndexFunc(code[loop+1:], func(in []byte) bool { return !is(opBlock, void)(in) })
	at := loop + 1 + blocks
	if loop < 0 || blocks == 0 || !is(opLocalGet, 0)(code[at]) || code[at+1][0] != opBrTable {
		return function
	}
	var targets []int
	for table := reader(code[at+1][1:]); len(table) > 0; {
		targets = append(targets, table.number())
	}
	targets = targets[1:] // The first number is the length.

	// Inside the loop, ended counts the dispatch's blocks that have ended, and nested the other blocks that are open.
	out, ended, nested := slices.Clone(code[:at+2]), 0, 0
	for _, in := range code[at+2:] {
		last := len(out) - 1
		switch op := in[0]; {
		case ended > blocks:
		case op == opBlock || op == opLoop || op == opIf:
			nested++
		case op == opEnd && nested == 0:
			ended++
		case op == opEnd:
			nested--
			if is(opIf, void)(out[last-1]) && out[last][0] == opBr && operand(out[last]) > 0 {
				out, in = out[:last-1], append([]byte{opBrIf}, unsigned(operand(out[last])-1)...)
			}
		case op == opBr && operand(in) == nested+blocks-ended && is(opLocalSet, 0)(out[last]) && out[last-1][0] == opConst:
			if target := targets[min(operand(out[last-1]), len(targets)-1)]; target >= ended {
				out, in = out[:last-1], append([]byte{opBr}, unsigned(nested+target-ended)...)
			}
		}
		out = append(out, in)
	}
	return slices.Concat(head, bytes.Join(out, nil))
}

func is(want ...byte) func([]byte) bool {
	return func(in []byte) bool { return bytes.Equal(in, want) }
}

// operand is an instruction's first number, which is not negative.
func operand(in []byte) int {
	r := reader(in[1:])
	return r.number()
}

// instruction takes the next one, or returns nil for one that Go is not known to use.
func (r *reader) instruction() []byte {
	start, numbers := *r, 0
	switch op := r.take(1)[0]; {
	case op <= 0x01 || op == 0x05 || op == opEnd || op == 0x0f || op == 0x1a || op == 0x1b || op >= 0x45 && op <= 0xc4:
	case op >= opBlock && op <= opIf || op == opBr || op == opBrIf || op == 0x10 || op >= 0x20 && op <= 0x24 || op >= 0x3f && op <= 0x42:
		numbers = 1
	case op == 0x11 || op >= 0x28 && op <= 0x3e: // call_indirect, loads and stores
		numbers = 2
	case op == opBrTable:
		numbers = r.number() + 1
	case op == 0x43: // f32.const
		r.take(4)
	case op == 0x44: // f64.const
		r.take(8)
	case op == 0xfc && (*r)[0] <= 7: // Conversions that saturate.
		numbers = 1
	case op == 0xfc && (*r)[0] == 10: // memory.copy
		numbers = 3
	case op == 0xfc && (*r)[0] == 11: // memory.fill
		numbers = 2
	default:
		return nil
	}
	for ; numbers > 0; numbers-- {
		r.take(slices.IndexFunc(*r, func(b byte) bool { return b < 0x80 }) + 1)
	}
	return start[:len(start)-len(*r)]
}
