package objects

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/tracelet/tracelet/core/host"
)

// looseFile is an object in a file of its own.
type looseFile struct {
	id       ID
	modified time.Time
}

// listLoose lists the loose objects, oldest first. It starts at some first byte, and stops once it has enough.
func (f *Folder) listLoose(start byte, folders, enough int) ([]looseFile, error) {
	var files []looseFile
	for i := 0; i < folders && len(files) < enough; i++ {
		prefix := fmt.Sprintf("%02x", start+byte(i))
		entries, err := f.disk.ReadDir(f.path + "/" + prefix)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, entry := range entries {
			if id, err := ParseID(prefix + entry.Name()); err == nil {
				files = append(files, looseFile{id, entry.ModTime()})
			}
		}
	}
	slices.SortStableFunc(files, func(a, b looseFile) int { return a.modified.Compare(b.modified) })
	return files, nil
}

// readLoose reads the loose copy of an object, and checks it against its id.
func (f *Folder) readLoose(id ID) (Object, error) {
	data, err := f.disk.Read(f.loosePath(id))
	if err != nil {
		return Object{}, err
	}
	object, err := f.decodeLoose(data)
	if errors.Is(err, errEmpty) {
		return Object{}, err
	}
	if err != nil || object.ID() != id {
		return Object{}, fmt.Errorf("object %s is %w", id, ErrDamaged)
	}
	return object, nil
}

// packEntry is an object as a pack stores it.
type packEntry struct {
	id     ID
	offset int64
	crc    uint32

	// The rest is set only if the entry's bytes have the index's checksum.
	sound      bool
	kind       plumbing.ObjectType
	size       int
	base       ID
	compressed []byte
}

// list reads a whole index, in the pack's order.
func (p *pack) list() ([]packEntry, error) {
	data, err := p.disk.Read(p.path + ".idx")
	if err != nil {
		return nil, err
	}
	index := idxfile.NewMemoryIndex()
	// The seal comes first, because the decoder allocates whatever a damaged count asks for.
	if !sealed(data) || idxfile.NewDecoder(bytes.NewReader(data)).Decode(index) != nil {
		return nil, fmt.Errorf("%s.idx is %w", p.path, ErrDamaged)
	}
	rows, err := index.EntriesByOffset()
	if err != nil {
		return nil, asDamage(err)
	}
	var entries []packEntry
	for row, err := rows.Next(); err == nil; row, err = rows.Next() {
		entries = append(entries, packEntry{id: ID(row.Hash), offset: int64(row.Offset), crc: row.CRC32})
	}
	return entries, nil
}

// contents is list with each entry's bytes.
func (p *pack) contents() ([]packEntry, error) {
	entries, err := p.list()
	if err != nil {
		return nil, err
	}
	data, err := p.disk.Read(p.path + ".pack")
	if err != nil {
		return nil, err
	}
	scanner := packfile.NewScanner(bytes.NewReader(data))
	for i := range entries {
		entry, end := &entries[i], int64(len(data)-idSize)
		if i+1 < len(entries) {
			end = entries[i+1].offset
		}
		if entry.offset >= end || end > int64(len(data)) || crc32.ChecksumIEEE(data[entry.offset:end]) != entry.crc {
			continue
		}
		header, err := scanner.SeekObjectHeader(entry.offset)
		start, _ := scanner.SeekFromStart(0) // It tells where the header ended, and memory cannot fail.
		if err != nil || start > end {
			continue
		}
		entry.sound, entry.kind, entry.size, entry.compressed = true, header.Type, int(header.Length), data[start:end]
		at, found := slices.BinarySearchFunc(entries, header.OffsetReference, func(e packEntry, offset int64) int { return cmp.Compare(e.offset, offset) })
		if found {
			entry.base = entries[at].id
		}
	}
	return entries, nil
}

// unused reports whether the pack holds objects that are waiting to be dropped.
func (p *pack) unused() bool {
	return strings.HasPrefix(p.path[strings.LastIndexByte(p.path, '/')+1:], unusedPrefix)
}

// remove takes the index first, so that no reader finds an index without its pack.
func (p *pack) remove() error {
	p.close()
	if err := p.disk.Delete(p.path + ".idx"); err != nil {
		return err
	}
	return p.disk.Delete(p.path + ".pack")
}

// whole reports whether the pack ends with the checksum that its index expects, which one that was cut short does not.
func (p *pack) whole() bool {
	if p.checked {
		return p.intact
	}
	infos := p.disk.LstatAll([]string{p.path + ".pack", p.path + ".idx"})
	if seen := [2]host.Info(infos); seen != p.seen {
		got, _ := p.disk.ReadRange(p.path+".pack", max(0, infos[0].Size-int64(idSize)), idSize) // A failed read differs too.
		want, _ := p.disk.ReadRange(p.path+".idx", max(0, infos[1].Size-2*int64(idSize)), idSize)
		p.seen, p.intact = seen, len(got) == idSize && bytes.Equal(got, want)
	}
	p.checked = true
	return p.intact
}

// sealed reports whether a file ends with the SHA-1 of the rest, as packs and indexes do.
func sealed(data []byte) bool {
	if len(data) < idSize {
		return false
	}
	sum := checksum(data[:len(data)-idSize])
	return bytes.HasSuffix(data, sum[:])
}
