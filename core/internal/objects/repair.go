package objects

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"path"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// Damage is a file that does not hold what it should.
type Damage struct {
	Path string
	// Object is set for a loose object.
	Object ID
	// Orphan is a pack without an index, which a killed packer leaves too.
	Orphan bool
}

// Inspect reads every object and checks it against its id.
func (f *Folder) Inspect(now time.Time) ([]Damage, error) {
	var found []Damage
	files, err := f.listLoose(0, 256, math.MaxInt)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if _, err := f.readLoose(file.id); errors.Is(err, ErrDamaged) && !errors.Is(err, errEmpty) {
			found = append(found, Damage{Path: f.loosePath(file.id), Object: file.id})
		}
	}
	listed, err := f.disk.List(f.path + "/pack")
	for _, file := range listed {
		// A packer writes the index within moments of the pack.
		if stem, ok := strings.CutSuffix(file.Path, ".pack"); ok && !f.disk.Lstat(stem+".idx").Exists {
			if now.Sub(time.Unix(0, file.Modified)) > time.Minute {
				found = append(found, Damage{Path: file.Path, Orphan: true})
			}
		}
		// One that is gone afterwards was merged meanwhile.
		if stem, ok := strings.CutSuffix(file.Path, ".idx"); ok && !f.soundPack(stem) && f.disk.Lstat(file.Path).Exists {
			found = append(found, Damage{Path: stem + ".pack"})
		}
	}
	return found, err
}

func (f *Folder) soundPack(stem string) bool {
	p := &pack{disk: f.disk, path: stem}
	defer p.close()
	entries, err := p.contents()
	if errors.Is(err, fs.ErrPermission) {
		return true // Not known to be damaged. The objects will be reported.
	}
	for _, entry := range entries {
		if object, err := f.readPacked(location{p, entry.offset}); !entry.sound || err != nil || object.ID() != entry.id {
			return false
		}
	}
	return err == nil && p.whole()
}

// Salvage copies what can still be read of a damaged file into a new pack, and
// then moves the file into another folder. It tells how many objects it saved.
func (f *Folder) Salvage(damage Damage, aside string, now time.Time) (saved int, err error) {
	moveAside := func(from, name string) error {
		err := f.disk.MakeFolder(aside)
		if err == nil {
			err = f.disk.Rename(from, aside+"/"+name)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}
	if !damage.Object.IsZero() {
		return 0, moveAside(damage.Path, damage.Object.String())
	}
	p, b := &pack{disk: f.disk, path: strings.TrimSuffix(damage.Path, ".pack")}, newBuilder(f)
	offsets, err := f.offsetsIn(p)
	if err != nil {
		return 0, err
	}
	for _, offset := range offsets {
		if object, err := f.readPacked(location{p, offset}); err == nil && !b.has(object.ID()) {
			b.addLoose(object.ID(), object)
		}
	}
	p.close()
	f.Release()
	saved = len(b.entries)
	if err := b.publish(packPrefix, now); err != nil {
		return 0, err
	}
	if damage.Orphan && saved == len(offsets) && f.endsSealed(damage.Path) {
		return saved, f.disk.Delete(damage.Path)
	}
	name := path.Base(p.path)
	return saved, errors.Join(moveAside(p.path+".idx", name+".idx"), moveAside(damage.Path, name+".pack"))
}

func (f *Folder) endsSealed(name string) bool {
	data, err := f.disk.Read(name)
	return err == nil && sealed(data)
}

// offsetsIn finds a pack's entries from its index or, without one, by reading them in turn.
func (f *Folder) offsetsIn(p *pack) (offsets []int64, err error) {
	if entries, err := p.list(); err == nil {
		for _, entry := range entries {
			offsets = append(offsets, entry.offset)
		}
		return offsets, nil
	}
	data, err := f.disk.Read(p.path + ".pack")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	scanner := packfile.NewScanner(bytes.NewReader(data))
	for header, err := scanner.SeekObjectHeader(int64(packHeader)); err == nil; header, err = scanner.NextObjectHeader() {
		if _, _, err := scanner.NextObject(io.Discard); err != nil {
			break
		}
		offsets = append(offsets, header.Offset)
	}
	return offsets, nil
}

// MarkLost leaves an empty file in a lost object's place. Reading it then gives
// ErrDamaged, so nothing derived without it is cached, and Write replaces it.
func (f *Folder) MarkLost(id ID) error {
	return f.disk.Touch(f.loosePath(id))
}
