package build

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// The ids of the sections that Compact reads or writes.
const (
	typeSection     = 1
	importSection   = 2
	functionSection = 3
	exportSection   = 7
	startSection    = 8
	codeSection     = 10
	dataSection     = 11
)

// Go's runtime finds the function at an address through a table with one bucket for
// each 4 KiB of code. In WebAssembly every function spans 64 KiB of addresses.
const bucketSize, bucketsPerFunction = 20, 16

// Compact makes a module from Go's linker about 1 MB smaller, and leaves its memory after instantiation the same.
//
// Bucket i of the runtime's function table holds just the number i/16, and the linker
// spends a data segment on each: near 100,000 of them. Compact replaces them with a start
// function that counts. A module that has no such table, or has a start function, is returned as it is.
func Compact(wasm []byte) []byte {
	const header = 8
	var order []byte
	sections := map[byte][]byte{}
	for r := reader(wasm[header:]); len(r) > 0; {
		id := r.take(1)[0]
		if body := r.take(r.number()); id != 0 { // Custom sections name only the compiler and the build.
			order, sections[id] = append(order, id), body
		}
	}
	memory := image(sections[dataSection])
	base, buckets := findTable(memory)
	if buckets == 0 || sections[startSection] != nil {
		return wasm
	}
	clear(memory[base : base+buckets*bucketSize])

	// Go imports nothing but functions, which are numbered before the module's own.
	sections[startSection] = unsigned(count(sections[importSection]) + count(sections[functionSection]))
	sections[functionSection] = extend(sections[functionSection], unsigned(count(sections[typeSection])))
	sections[typeSection] = extend(sections[typeSection], []byte{0x60, 0, 0}) // No parameters, no results.
	sections[codeSection] = extend(sections[codeSection], sized(fillTable(base, buckets)))
	sections[dataSection] = segments(memory)

	out := slices.Clone(wasm[:header])
	for _, id := range slices.Insert(order, slices.Index(order, exportSection)+1, startSection) {
		out = append(append(out, id), sized(sections[id])...)
	}
	return out
}

// image is the memory that a data section makes.
func image(section []byte) (memory []byte) {
	r := reader(section)
	for range r.number() {
		r.take(2) // Memory 0, i32.const. The offset is positive, so it reads as unsigned.
		offset := r.number()
		r.take(1) // end
		data := r.take(r.number())
		memory = append(memory, make([]byte, max(0, offset+len(data)-len(memory)))...)
		copy(memory[offset:], data)
	}
	return memory
}

func appendBucket(to []byte, i int) []byte {
	return append(binary.LittleEndian.AppendUint32(to, uint32(i/bucketsPerFunction)), make([]byte, bucketSize-4)...)
}

func findTable(memory []byte) (base, buckets int) {
	var table []byte
	for ; buckets < 4*bucketsPerFunction; buckets++ {
		table = appendBucket(table, buckets)
	}
	if base = bytes.Index(memory, table); base < 0 {
		return 0, 0
	}
	for bytes.HasPrefix(memory[base+buckets*bucketSize:], appendBucket(nil, buckets)) {
		buckets++
	}
	return base, buckets
}

// fillTable is the body of a function that writes the table.
func fillTable(base, buckets int) []byte {
	const loop, void, end, brIf, get, tee, store, less, add, mul, div = 0x03, 0x40, 0x0b, 0x0d, 0x20, 0x22, 0x36, 0x49, 0x6a, 0x6c, 0x6e
	return slices.Concat(
		[]byte{1, 1, 0x7f, loop, void}, // One local, i: an i32 that starts at zero.
		[]byte{get, 0}, constant(bucketSize), []byte{mul},
		[]byte{get, 0}, constant(bucketsPerFunction), []byte{div},
		[]byte{store, 0}, unsigned(base), // memory[base + i*bucketSize] = i / bucketsPerFunction
		[]byte{get, 0}, constant(1), []byte{add, tee, 0},
		constant(buckets), []byte{less, brIf, 0, end, end},
	)
}

// segments encodes a memory, and leaves out each run of zeros that is longer than a segment's header.
func segments(memory []byte) []byte {
	var all []byte
	n, gap := 0, make([]byte, 9)
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; n++ {
		data, after, _ := bytes.Cut(rest, gap)
		all = append(all, slices.Concat([]byte{0}, constant(len(memory)-len(rest)), []byte{0x0b}, sized(data))...)
		rest = bytes.TrimLeft(after, "\x00")
	}
	return append(unsigned(n), all...)
}

type reader []byte

func (r *reader) take(n int) (taken []byte) {
	taken, *r = (*r)[:n], (*r)[n:]
	return taken
}

func (r *reader) number() int {
	n, size := binary.Uvarint(*r)
	r.take(size)
	return int(n)
}

func unsigned(n int) []byte { return binary.AppendUvarint(nil, uint64(n)) }

func sized(data []byte) []byte { return append(unsigned(len(data)), data...) }

// constant is the instruction i32.const, for a number that is not negative.
func constant(n int) []byte {
	code := append([]byte{0x41}, unsigned(n)...)
	if last := &code[len(code)-1]; *last&0x40 != 0 { // That bit would be the sign.
		*last |= 0x80
		code = append(code, 0)
	}
	return code
}

func count(vector reader) int { return vector.number() }

func extend(vector reader, item []byte) []byte {
	n := vector.number()
	return slices.Concat(unsigned(n+1), vector, item)
}
