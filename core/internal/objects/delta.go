package objects

import (
	"encoding/binary"
	"errors"

	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// applyDelta is go-git's, guarded against a damaged delta that claims a huge result.
func applyDelta(base, delta []byte) ([]byte, error) {
	_, skip := binary.Uvarint(delta)
	size, length := binary.Uvarint(delta[max(skip, 0):])
	if skip <= 0 || length <= 0 {
		return nil, errors.New("a delta's header is damaged")
	}
	if size > maxSize {
		return nil, ErrTooLarge
	}
	return packfile.PatchDelta(base, delta)
}
