package objects

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	gitbinary "github.com/go-git/go-git/v5/utils/binary"
)

const (
	packMagic  = "PACK\x00\x00\x00\x02"
	packHeader = len(packMagic) + 4
	// A new delta lies at most newDepth steps from a whole object. Merging
	// hangs one chain from another, and rebuilds what would pass maxDepth.
	newDepth = 12
	maxDepth = 32
)

// builder makes one pack in memory. Go-git's encoder cannot take an entry that
// is compressed already, so merging packs with it takes over thirty times as long.
type builder struct {
	folder  *Folder
	data    []byte
	entries map[ID]placed
	similar likeness
	// The thorough compressor takes longer to start than a small entry takes to write.
	quick, thorough *zlib.Writer
}

// placed is an object in the pack being built.
type placed struct {
	offset int
	crc    uint32
	depth  int
	// root is the whole object at the start of its chain.
	root ID
}

func newBuilder(f *Folder) *builder {
	b := &builder{folder: f}
	b.quick, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed) // The level is valid.
	b.thorough = zlib.NewWriter(nil)
	b.reset()
	return b
}

func (b *builder) reset() {
	b.data = append(append(b.data[:0], packMagic...), 0, 0, 0, 0)
	b.entries, b.similar = map[ID]placed{}, likeness{}
}

func (b *builder) has(id ID) bool {
	_, ok := b.entries[id]
	return ok
}

// add stores an object as a delta if an earlier one is like it. Otherwise it
// is stored whole, from its compressed form if the caller has that.
func (b *builder) add(id ID, object Object, compressed []byte) {
	if object.Type != plumbing.CommitObject { // A commit is mostly ids, which no delta shortens.
		base := b.similar.match(id, object)
		if b.entries[base].depth >= newDepth {
			base = b.entries[base].root
		}
		if delta := b.delta(base, object); delta != nil {
			b.put(id, plumbing.OFSDeltaObject, len(delta), base, b.compress(delta))
			return
		}
	}
	if compressed == nil {
		compressed = b.compress(object.Data)
	}
	b.put(id, object.Type, len(object.Data), ID{}, compressed)
}

// delta is nil unless it halves the object and gives it back exactly.
func (b *builder) delta(base ID, object Object) []byte {
	if base.IsZero() {
		return nil
	}
	old, err := b.folder.Read(base)
	if err != nil || old.Type != object.Type {
		return nil
	}
	delta := packfile.DiffDelta(old.Data, object.Data)
	if len(delta) > len(object.Data)/2 {
		return nil
	}
	if again, err := applyDelta(old.Data, delta); err != nil || !bytes.Equal(again, object.Data) {
		return nil
	}
	return delta
}

func (b *builder) compress(data []byte) []byte {
	writer := b.quick
	if len(data) > 2048 && len(data) < 1<<20 {
		writer = b.thorough
	}
	var out bytes.Buffer
	writer.Reset(&out)
	_, _ = writer.Write(data) // A buffer takes everything.
	_ = writer.Close()
	return out.Bytes()
}

// put appends an entry. The base of a delta must be in the pack already.
func (b *builder) put(id ID, kind plumbing.ObjectType, size int, base ID, compressed []byte) {
	entry := placed{offset: len(b.data), root: id}
	out := bytes.NewBuffer(b.data)
	if first := byte(kind)<<4 | byte(size&15); size < 16 {
		out.WriteByte(first)
	} else {
		out.Write(binary.AppendUvarint([]byte{first | 0x80}, uint64(size>>4)))
	}
	if kind == plumbing.OFSDeltaObject {
		from := b.entries[base]
		entry.depth, entry.root = from.depth+1, from.root
		_ = gitbinary.WriteVariableWidthInt(out, int64(entry.offset-from.offset)) // A buffer takes everything.
	}
	out.Write(compressed)
	b.data = out.Bytes()
	entry.crc = crc32.ChecksumIEEE(b.data[entry.offset:])
	b.entries[id] = entry
}

// publish writes the pack and then its index, which makes it visible, and starts the next.
//
// The name is the time and a random number, where git uses the checksum. No name
// is ever used twice, so two packers cannot each remove what the other relies on.
func (b *builder) publish(prefix string, now time.Time) error {
	if len(b.entries) == 0 {
		return nil
	}
	defer b.reset()
	binary.BigEndian.PutUint32(b.data[len(packMagic):], uint32(len(b.entries)))
	sum := checksum(b.data)
	index, err := b.index(sum)
	if err != nil {
		return err
	}
	d := b.folder.disk
	path := fmt.Sprintf("%s/pack/%s%016x%016x%08x", b.folder.path, prefix, now.UnixNano(), rand.Uint64(), rand.Uint32())
	if err := d.ReplaceDurably(path+".pack", append(b.data, sum[:]...)); err != nil {
		return err
	}
	if err := d.ReplaceDurably(path+".idx", index); err != nil {
		return errors.Join(err, d.Delete(path+".idx"), d.Delete(path+".pack"))
	}
	b.folder.listed = false
	return nil
}

func (b *builder) index(packSum ID) ([]byte, error) {
	var writer idxfile.Writer
	for id, entry := range b.entries {
		writer.Add(plumbing.Hash(id), uint64(entry.offset), entry.crc)
	}
	if err := writer.OnFooter(plumbing.Hash(packSum)); err != nil {
		return nil, err
	}
	index, _ := writer.Index() // OnFooter has made it.
	var data bytes.Buffer
	_, err := idxfile.NewEncoder(&data).Encode(index)
	return data.Bytes(), err
}
