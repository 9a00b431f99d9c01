package build

import "encoding/binary"

const codeSection = 10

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
	opConst    = 0x41
	// void is the type of a block that has no result.
	void = 0x40
)

const magic = "\x00asm\x01\x00\x00\x00"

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
