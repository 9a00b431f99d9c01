package objects

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sort"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// The layout of a version 2 pack index: a header, 256 running counts by first
// byte, then the sorted ids, their checksums, their offsets and the large offsets.
const (
	indexMagic  = "\xfftOc\x00\x00\x00\x02"
	indexTables = len(indexMagic) + 256*4
	idSize      = len(ID{})
)

// pack is a pack and its index, searched on disk. Go-git decodes an index whole
// first, which for 20,000 objects takes 9 ms; a search takes a few reads.
type pack struct {
	disk        disk.Disk
	path        string // Without .idx or .pack.
	counts      []byte
	index, data billy.File
	scanner     *packfile.Scanner // Of data.

	// intact is the answer of whole for the pack and the index as they were seen. It is checked once between two closes.
	seen            [2]host.Info
	checked, intact bool
}

// location is where an object starts.
type location struct {
	pack   *pack
	offset int64
}

func (p *pack) close() {
	for _, file := range []billy.File{p.index, p.data} {
		if file != nil {
			disk.Close(file)
		}
	}
	p.index, p.data, p.scanner, p.checked = nil, nil, nil, false
}

func (p *pack) readIndex(offset, size int) (data []byte, err error) {
	if p.index == nil {
		if p.index, err = p.disk.Open(p.path + ".idx"); err != nil {
			p.index = nil
			return nil, err
		}
	}
	if data, err = disk.ReadAt(p.index, int64(offset), size); err == nil && len(data) < size {
		err = fmt.Errorf("%s.idx is cut short", p.path)
	}
	return data, err
}

// count is how many ids start with a byte up to first.
func (p *pack) count(first int) int {
	if first < 0 {
		return 0
	}
	return int(binary.BigEndian.Uint32(p.counts[4*first:]))
}

func (p *pack) find(id ID) (int64, error) {
	if p.counts == nil {
		header, err := p.readIndex(0, indexTables)
		if err != nil {
			return 0, err
		}
		counts, ok := bytes.CutPrefix(header, []byte(indexMagic))
		if !ok {
			return 0, fmt.Errorf("%s.idx is not a version 2 index", p.path)
		}
		p.counts = counts
	}
	rank, err := p.search(id)
	if err != nil {
		return 0, err
	}
	total := p.count(255)
	offsets := indexTables + total*(idSize+4)
	field, err := p.readIndex(offsets+4*rank, 4)
	if err != nil {
		return 0, err
	}
	const large = 1 << 31
	offset := binary.BigEndian.Uint32(field)
	if offset < large {
		return int64(offset), nil
	}
	if field, err = p.readIndex(offsets+4*total+8*int(offset-large), 8); err != nil {
		return 0, err
	}
	return int64(binary.BigEndian.Uint64(field)), nil
}

// search bisects on disk until one read can hold the remaining ids.
func (p *pack) search(id ID) (int, error) {
	const oneRead = 256
	low, high := p.count(int(id[0])-1), p.count(int(id[0]))
	for high-low > oneRead {
		middle := (low + high) / 2
		probe, err := p.readIndex(indexTables+middle*idSize, idSize)
		if err != nil {
			return 0, err
		}
		if bytes.Compare(probe, id[:]) <= 0 {
			low = middle
		} else {
			high = middle
		}
	}
	if low >= high {
		return 0, ErrNotFound
	}
	ids, err := p.readIndex(indexTables+low*idSize, (high-low)*idSize)
	if err != nil {
		return 0, err
	}
	rank, found := sort.Find(high-low, func(i int) int { return bytes.Compare(id[:], ids[i*idSize:][:idSize]) })
	if !found {
		return 0, ErrNotFound
	}
	return low + rank, nil
}

// readPacked follows a chain of deltas down to a whole or a cached object, and applies them.
func (f *Folder) readPacked(at location) (Object, error) {
	const maxChain = 10_000 // Git stops at 4,095; a longer chain is a loop.
	type delta struct {
		at   location
		data []byte
	}
	var chain []delta
	object, cached := f.bases.Get(at)
	for !cached {
		entry, base, err := at.pack.readEntry(at.offset)
		if err != nil {
			return Object{}, err
		}
		if !entry.Type.IsDelta() {
			object = entry
			f.bases.Put(at, object, len(object.Data))
			break
		}
		if chain = append(chain, delta{at, entry.Data}); len(chain) > maxChain {
			return Object{}, errors.New("the pack's deltas form a loop")
		}
		at = base
		object, cached = f.bases.Get(at)
	}
	for _, step := range slices.Backward(chain) {
		data, err := applyDelta(object.Data, step.data)
		if err != nil {
			return Object{}, err
		}
		object.Data = data
		f.bases.Put(step.at, object, len(data))
	}
	return object, nil
}

// readEntry returns what is stored at a location and, for a delta, where its base is.
func (p *pack) readEntry(offset int64) (entry Object, base location, err error) {
	if p.data == nil {
		if p.data, err = p.disk.Open(p.path + ".pack"); err != nil {
			p.data = nil
			return entry, base, err
		}
		p.scanner = packfile.NewScanner(io.NewSectionReader(p.data, 0, math.MaxInt64))
	}
	header, err := p.scanner.SeekObjectHeader(offset)
	if err != nil {
		return entry, base, err
	}
	if base = (location{p, header.OffsetReference}); header.Type == plumbing.REFDeltaObject {
		if base.offset, err = p.find(ID(header.Reference)); err != nil {
			return entry, base, err
		}
	}
	inflated, err := p.scanner.ReadObject()
	if err != nil {
		return entry, base, err
	}
	defer disk.Close(inflated)
	data, err := readExactly(inflated, header.Length)
	return Object{header.Type, data}, base, err
}
