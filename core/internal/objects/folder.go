package objects

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"hash/adler32"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/lru"
)

const (
	cacheSize = 12 << 20
	// maxSize guards memory against a huge or damaged object.
	maxSize = 256 << 20
)

// ErrTooLarge means that an object was not read because of its size.
var ErrTooLarge = errors.New("object is too large")

// Folder is one `objects` folder, without its alternates.
type Folder struct {
	disk disk.Disk
	path string

	packs  []*pack
	listed bool
	cache  *lru.Cache[ID, Object]
	bases  *lru.Cache[location, Object]
	// commits is kept only until Release: once git has pruned a commit, history must end there for every process alike.
	commits *lru.Cache[ID, Object]
	// sound is the loose files that keptLoose has passed.
	sound *lru.Cache[ID, host.Info]

	inflater io.ReadCloser
	deflater *zlib.Writer
}

// NewFolder reads nothing until an object is asked for.
func NewFolder(d disk.Disk, path string) *Folder {
	return &Folder{
		disk: d, path: path, sound: lru.New[ID, host.Info](256 << 10),
		cache: lru.New[ID, Object](cacheSize), bases: lru.New[location, Object](cacheSize), commits: lru.New[ID, Object](cacheSize),
	}
}

// Release closes the packs, so that git can delete them between calls.
func (f *Folder) Release() {
	for _, p := range f.packs {
		p.close()
	}
	f.listed, f.commits = false, lru.New[ID, Object](cacheSize)
	f.cache.Rest()
	f.bases.Rest()
}

// Has reports whether the object is here now.
func (f *Folder) Has(id ID) bool {
	// An empty file is what a crash of the whole machine can leave.
	return f.inPack(id, func(*pack) bool { return true }) || f.disk.Lstat(f.loosePath(id)).Size > 0
}

// HadBefore reports whether the object was certainly here before a time, by the file system's clock. Git
// touches a pack or a loose file when it is asked to write the object again, but not the index or the folder.
func (f *Folder) HadBefore(id ID, nanoseconds int64) bool {
	older := func(info host.Info) bool { return info.Exists && info.Modified < nanoseconds }
	if f.inPack(id, func(p *pack) bool { return older(f.disk.Lstat(p.path + ".idx")) }) {
		return true
	}
	loose := f.disk.LstatAll([]string{f.loosePath(id), disk.Parent(f.loosePath(id))})
	return loose[0].Size > 0 && slices.ContainsFunc(loose, older)
}

// Keeps reports whether the object is here to stay: in no file that is cut
// short, and not waiting to be dropped. It may miss one that has just been packed.
func (f *Folder) Keeps(id ID) bool { return f.keptInPack(id) || f.disk.Lstat(f.loosePath(id)).Size > 0 }

func (f *Folder) keptInPack(id ID) bool {
	return f.inPack(id, func(p *pack) bool { return !p.unused() && p.whole() })
}

func (f *Folder) inPack(id ID, counts func(*pack) bool) bool {
	if !f.listed {
		_, _ = f.listPacks() // Then no pack has it.
	}
	return slices.ContainsFunc(f.packs, func(p *pack) bool {
		_, err := p.find(id)
		return err == nil && counts(p)
	})
}

// Read implements Reader.
func (f *Folder) Read(id ID) (Object, error) {
	if object, ok := f.cache.Get(id); ok {
		return object, nil
	}
	if object, ok := f.commits.Get(id); ok {
		return object, nil
	}
	object, err := f.read(id)
	// A packer may have moved the object meanwhile, and may do so again.
	for attempts := 16; err != nil && attempts > 0; attempts-- {
		if changed, listErr := f.listPacks(); listErr != nil || !changed {
			break
		}
		object, err = f.read(id)
	}
	if err != nil {
		return Object{}, fmt.Errorf("reading %s: %w", id, err)
	}
	f.remember(id, object)
	return object, nil
}

func (f *Folder) remember(id ID, object Object) {
	if object.Type == plumbing.CommitObject {
		f.commits.Put(id, object, len(object.Data))
	} else {
		f.cache.Put(id, object, len(object.Data))
	}
}

// read tries every copy of an object. One that cannot be read hides none of the others.
func (f *Folder) read(id ID) (Object, error) {
	if !f.listed {
		if _, err := f.listPacks(); err != nil {
			return Object{}, err
		}
	}
	failure := ErrNotFound
	for _, p := range f.packs {
		offset, err := p.find(id)
		if err == nil {
			var object Object
			if object, err = f.readPacked(location{p, offset}); err == nil {
				return object, nil
			}
		}
		if !errors.Is(err, ErrNotFound) && !errors.Is(err, fs.ErrNotExist) {
			failure = asDamage(err)
		}
	}
	data, err := f.disk.Read(f.loosePath(id))
	if errors.Is(err, fs.ErrNotExist) {
		return Object{}, failure
	}
	if err != nil {
		return Object{}, err
	}
	object, err := f.decodeLoose(data)
	return object, asDamage(err)
}

func (f *Folder) listPacks() (changed bool, err error) {
	names, err := f.disk.Names(f.path + "/pack")
	if err != nil {
		return false, err
	}
	known := map[string]*pack{}
	for _, p := range f.packs {
		known[p.path] = p
	}
	f.packs, f.listed = nil, true
	for _, name := range names {
		stem, ok := strings.CutSuffix(name, ".idx")
		if !ok || strings.HasPrefix(name, ".") {
			continue
		}
		path := f.path + "/pack/" + stem
		p := known[path]
		if p == nil {
			p, changed = &pack{disk: f.disk, path: path}, true
		}
		delete(known, path)
		f.packs = append(f.packs, p)
	}
	for _, gone := range known {
		gone.close()
		changed = true
	}
	return changed, nil
}

func (f *Folder) loosePath(id ID) string {
	text, _ := id.MarshalText()
	return f.path + "/" + string(text[:2]) + "/" + string(text[2:])
}

func (f *Folder) decodeLoose(compressed []byte) (Object, error) {
	if len(compressed) == 0 {
		return Object{}, errEmpty
	}
	stream, err := f.inflate(bytes.NewReader(compressed))
	if err != nil {
		return Object{}, err
	}
	start := make([]byte, 32)
	n, _ := io.ReadFull(stream, start) // A short object ends early; a damaged one fails below.
	header, rest, _ := bytes.Cut(start[:n], []byte{0})
	kindName, sizeText, _ := strings.Cut(string(header), " ")
	kind, kindErr := plumbing.ParseObjectType(kindName)
	size, sizeErr := strconv.ParseInt(sizeText, 10, 64)
	const maxRatio = 1032 // Of deflate.
	if kindErr != nil || sizeErr != nil || kind.IsDelta() || size < 0 || size > maxRatio*int64(len(compressed)) {
		return Object{}, errors.New("the object's header is damaged")
	}
	data, err := readExactly(io.MultiReader(bytes.NewReader(rest), stream), size)
	return Object{kind, data}, err
}

// inflate reuses one decompressor, so a stream is good until the next call.
func (f *Folder) inflate(compressed io.Reader) (io.Reader, error) {
	if reusable, ok := f.inflater.(zlib.Resetter); ok {
		return f.inflater, reusable.Reset(compressed, nil)
	}
	var err error
	f.inflater, err = zlib.NewReader(compressed)
	return f.inflater, err
}

func readExactly(stream io.Reader, size int64) ([]byte, error) {
	if size < 0 || size > maxSize {
		return nil, ErrTooLarge
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(stream, data); err != nil {
		return nil, err
	}
	// Only a read past the end makes the stream compare its checksum.
	if n, err := stream.Read(make([]byte, 1)); n > 0 || errors.Is(err, zlib.ErrChecksum) || errors.Is(err, packfile.ErrInflatedSizeMismatch) {
		return nil, zlib.ErrChecksum
	}
	return data, nil
}

// keptLoose reports whether an object's file is there and ends with the
// checksum of its content, which one that was cut short or zeroed does not.
func (f *Folder) keptLoose(id ID, object Object) bool {
	info := f.disk.Lstat(f.loosePath(id))
	if seen, ok := f.sound.Get(id); info.Size < adler32.Size || ok && seen == info {
		return info.Size >= adler32.Size
	}
	sum := adler32.New()
	_, _ = fmt.Fprintf(sum, "%s %d\x00", object.Type, len(object.Data)) // A hash takes everything.
	_, _ = sum.Write(object.Data)
	if end, _ := f.disk.ReadRange(f.loosePath(id), info.Size-adler32.Size, adler32.Size); !bytes.Equal(end, sum.Sum(nil)) {
		return false
	}
	f.sound.Put(id, info, 128)
	return true
}

// Write stores a loose object unless this very folder keeps it. The object's
// data must not change afterwards.
func (f *Folder) Write(object Object) (ID, error) {
	id := object.ID()
	if f.keptInPack(id) || f.keptLoose(id, object) {
		return id, nil
	}
	var compressed bytes.Buffer
	if f.deflater == nil {
		f.deflater, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed) // The level is valid.
	}
	f.deflater.Reset(&compressed)
	_, headerErr := fmt.Fprintf(f.deflater, "%s %d\x00", object.Type, len(object.Data))
	_, dataErr := f.deflater.Write(object.Data)
	if err := errors.Join(headerErr, dataErr, f.deflater.Close()); err != nil {
		return id, err
	}
	if err := f.disk.Replace(f.loosePath(id), compressed.Bytes()); err != nil {
		return id, err
	}
	f.cache.Put(id, object, len(object.Data))
	return id, nil
}
