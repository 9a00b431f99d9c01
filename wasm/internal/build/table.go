package build

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// Go's runtime finds the function at an address through a table with one bucket for
// each 4 KiB of code. In WebAssembly every function spans 64 KiB of addresses.
const bucketSize, bucketsPerFunction = 20, 16

// countTable saves about 1 MB, and leaves the memory after instantiation the same.
//
// Bucket i of the runtime's function table holds just the number i/16, and the linker
// spends a data segment on each: near 100,000 of them. A start function that counts takes
// their place. A module that has no such table, or has a start function, is left as it is.
func countTable(m module) module {
	memory := image(m.body(dataSection))
	base, buckets := findTable(memory)
	if buckets == 0 || m.index(startSection) >= 0 {
		return m
	}
	clear(memory[base : base+buckets*bucketSize])
	m[m.index(dataSection)].body = segments(memory)

	signature := m.add(typeSection, []byte{0x60, 0, 0}) // No parameters, no results.
	// Go imports nothing but functions, which are numbered before the module's own.
	start := m.count(importSection) + m.add(functionSection, unsigned(signature))
	m.add(codeSection, sized(fillTable(base, buckets)))
	return slices.Insert(m, m.index(exportSection)+1, section{startSection, unsigned(start)})
}

// image is the memory that a data section makes.
func image(r reader) (memory []byte) {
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
	return slices.Concat(
		[]byte{1, 1, 0x7f, opLoop, void}, // One local, i: an i32 that starts at zero.
		[]byte{opLocalGet, 0}, constant(bucketSize), []byte{opMul},
		[]byte{opLocalGet, 0}, constant(bucketsPerFunction), []byte{opDiv},
		[]byte{opStore, 0}, unsigned(base), // memory[base + i*bucketSize] = i / bucketsPerFunction
		[]byte{opLocalGet, 0}, constant(1), []byte{opAdd, opLocalTee, 0},
		constant(buckets), []byte{opLess, opBrIf, 0, opEnd, opEnd},
	)
}

// segments encodes a memory, and leaves out each run of zeros that is longer than a segment's header.
func segments(memory []byte) []byte {
	var all []byte
	n, gap := 0, make([]byte, 9)
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; n++ {
		data, after, _ := bytes.Cut(rest, gap)
		all = append(all, slices.Concat([]byte{0}, constant(len(memory)-len(rest)), []byte{opEnd}, sized(data))...)
		rest = bytes.TrimLeft(after, "\x00")
	}
	return append(unsigned(n), all...)
}
