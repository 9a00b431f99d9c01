// Package objects reads and writes git objects.
//
// Modes, deltas, the reading of a pack's entries and the codec of whole
// indexes are go-git's. Its storage layer is not used: that loads every index
// whole, and overlooks the packs of `git maintenance`. Each codec that is written
// here says why, with figures from bench_test.go as WebAssembly under Node.
package objects

import (
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"

	"github.com/go-git/go-git/v5/plumbing"
)

// ID is the SHA-1 of an object. The zero ID stands for no object.
type ID plumbing.Hash

// ParseID reads 40 hexadecimal digits.
func ParseID(text string) (ID, error) {
	var id ID
	err := id.UnmarshalText([]byte(text))
	return id, err
}

// IsZero reports whether the ID stands for no object.
func (id ID) IsZero() bool { return id == ID{} }

// String is the ID in hexadecimal, or empty for the zero ID.
func (id ID) String() string {
	if id.IsZero() {
		return ""
	}
	return hex.EncodeToString(id[:])
}

// MarshalText implements encoding.TextMarshaler.
func (id ID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, id[:]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (id *ID) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(id)) {
		return fmt.Errorf("%.60q is not an object id", text)
	}
	_, err := hex.Decode(id[:], text)
	return err
}

// Object is the type and the content of an object. Data is shared: never change it.
type Object struct {
	Type plumbing.ObjectType
	Data []byte
}

// Blob is the object that holds a file's content.
func Blob(data []byte) Object { return Object{plumbing.BlobObject, data} }

// ID hashes the object.
// Go-git's hash looks for collisions, which makes it half as fast in the module, and blame takes one at each keystroke.
func (o Object) ID() (id ID) {
	h := sha1.New()
	_, _ = fmt.Fprintf(h, "%s %d\x00", o.Type, len(o.Data)) // A hash takes all that it is given.
	_, _ = h.Write(o.Data)
	h.Sum(id[:0])
	return id
}

// Digest names something by its parts, in 40 hexadecimal digits.
func Digest(parts ...string) string {
	var data []byte
	for _, part := range parts {
		data = append(append(data, part...), 0)
	}
	return Blob(data).ID().String()
}

// ErrNotFound means that an object is not there, as opposed to unreadable.
var ErrNotFound = errors.New("object not found")

// ErrDamaged means that the stored bytes are wrong, as opposed to a failure to read them.
var ErrDamaged = errors.New("damaged")

var errEmpty = fmt.Errorf("its file is empty, so it is %w", ErrDamaged)

// asDamage takes any failure of decoding for damage, unless the file system or a limit caused it.
func asDamage(err error) error {
	if _, io := errors.AsType[*fs.PathError](err); err == nil || io || errors.Is(err, ErrTooLarge) || errors.Is(err, ErrDamaged) {
		return err
	}
	return fmt.Errorf("it is %w (%s)", ErrDamaged, err.Error())
}

// Reader finds objects by id.
type Reader interface {
	Read(ID) (Object, error)
}

// ReadWriter also stores them.
type ReadWriter interface {
	Reader
	Write(Object) (ID, error)
}

func readAs(r Reader, id ID, want plumbing.ObjectType) ([]byte, error) {
	object, err := r.Read(id)
	if err == nil && object.Type != want {
		err = fmt.Errorf("object %s is a %s, not a %s", id, object.Type, want)
	}
	return object.Data, err
}

// ReadBlob returns a file's content. The zero ID has none.
func ReadBlob(r Reader, id ID) ([]byte, error) {
	if id.IsZero() {
		return nil, nil
	}
	return readAs(r, id, plumbing.BlobObject)
}

// checksum is the SHA-1 that ends a pack or its index.
func checksum(data []byte) [idSize]byte {
	return sha1.Sum(data)
}
