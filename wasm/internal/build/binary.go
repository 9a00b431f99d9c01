package build

import (
	"encoding/binary"
	"slices"
)

// The ids of the sections that are read or written.
const (
	typeSection     = 1
	importSection   = 2
	functionSection = 3
	exportSection   = 7
	startSection    = 8
	codeSection     = 10
	dataSection     = 11
)

// The instructions that are read or written.
const (
	opBlock    = 0x02
	opLoop     = 0x03
	opIf       = 0x04
	opEnd      = 0x0b
	opBr       = 0x0c
	opBrIf     = 0x0d
	opBrTable  = 0x0e
	opLocalGet = 0x20
	opLocalSet = 0x21
	opLocalTee = 0x22
	opStore    = 0x36
	opConst    = 0x41
	opLess     = 0x49
	opAdd      = 0x6a
	opMul      = 0x6c
	opDiv      = 0x6e
	// void is the type of a block that has no result.
	void = 0x40
)

const magic = "\x00asm\x01\x00\x00\x00"

type section struct {
	id   byte
	body reader
}

// module is a WebAssembly file's sections, in order.
type module []section

func decode(wasm []byte) (m module) {
	for r := reader(wasm[len(magic):]); len(r) > 0; {
		m = append(m, section{r.take(1)[0], r.take(r.number())})
	}
	return m
}

func (m module) encode() []byte {
	wasm := []byte(magic)
	for _, s := range m {
		wasm = append(append(wasm, s.id), sized(s.body)...)
	}
	return wasm
}

func (m module) index(id byte) int {
	return slices.IndexFunc(m, func(s section) bool { return s.id == id })
}

func (m module) body(id byte) reader { return m[m.index(id)].body }

// count is how many items a section lists.
func (m module) count(id byte) int {
	r := m.body(id)
	return r.number()
}

// add lists one more item in a section, and returns its number.
func (m module) add(id byte, item []byte) int {
	r := m.body(id)
	n := r.number()
	m[m.index(id)].body = slices.Concat(unsigned(n+1), r, item)
	return n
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
	code := append([]byte{opConst}, unsigned(n)...)
	if last := &code[len(code)-1]; *last&0x40 != 0 { // That bit would be the sign.
		*last |= 0x80
		code = append(code, 0)
	}
	return code
}
