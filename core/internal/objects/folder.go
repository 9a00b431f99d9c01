package objects

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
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

	inflater io.ReadCloser
	deflater *zlib.Writer
}

// NewFolder reads nothing until an object is asked for.
func NewFolder(d disk.Disk, path string) *Folder {
	return &Folder{
		disk: d, path: path,
		cache: lru.New[ID, Object](cacheSize), bases: lru.New[location, Object](cacheSize), commits: lru.New[ID, Object](cacheSize),
	}
}

// Release closes the packs, so that git can delete them between calls.
func (f *Folder) Release() {
	for _, p := range f.packs {
		p.close()
	}
	f.listed, f.commits = false, lru.New[ID, Object](cacheSize)
}

// Has reports whether the object is here now.
func (f *Folder) Has(id ID) bool {
	if _, err := f.locate(id); err == nil {
		return true
	}
	// An empty file is what a crash of the whole machine can leave.
	return f.disk.Lstat(f.loosePath(id)).Size > 0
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
	if errors.Is(err, ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		// A repack may have moved the object between the two places.
		if changed, listErr := f.listPacks(); listErr == nil && changed {
			object, err = f.read(id)
		}
	}
	if err != nil {
		return Object{}, fmt.Errorf("reading %s: %w", id, err)
	}
	if object.Type == plumbing.CommitObject {
		f.commits.Put(id, object, len(object.Data))
	} else {
		f.cache.Put(id, object, len(object.Data))
	}
	return object, nil
}

func (f *Folder) read(id ID) (Object, error) {
	at, packErr := f.locate(id)
	if packErr == nil {
		return f.readPacked(at)
	}
	data, err := f.disk.Read(f.loosePath(id))
	if errors.Is(err, fs.ErrNotExist) {
		return Object{}, packErr
	}
	if err != nil {
		return Object{}, err
	}
	return f.decodeLoose(data)
}

// locate searches the packs. One that cannot be read hides none of the others.
func (f *Folder) locate(id ID) (location, error) {
	if !f.listed {
		if _, err := f.listPacks(); err != nil {
			return location{}, err
		}
	}
	failure := ErrNotFound
	for _, p := range f.packs {
		offset, err := p.find(id)
		if err == nil {
			return location{p, offset}, nil
		}
		if !errors.Is(err, ErrNotFound) && !errors.Is(err, fs.ErrNotExist) {
			failure = err
		}
	}
	return location{}, failure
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
	if kindErr != nil || sizeErr != nil {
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
	_, err := io.ReadFull(stream, data)
	return data, err
}

// Write stores a loose object unless this very folder has it. The object's
// data must not change afterwards.
func (f *Folder) Write(object Object) (ID, error) {
	id := object.ID()
	if f.Has(id) {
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
