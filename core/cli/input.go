package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tracelet/tracelet/core/internal/catalog"
)

// reading lends a file, or stdin for "-".
func (a *app) reading(name string, read func(io.Reader) error) error {
	source := a.host.Stdin
	if name != "-" {
		file, err := a.host.Files.Open(a.absolute(name))
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		source = file
	}
	if err := read(source); err != nil {
		return fmt.Errorf("cannot read %s: %w", name, err)
	}
	return nil
}

// readInput reads all of one. Empty input is not nil.
func (a *app) readInput(name string) (content []byte, err error) {
	err = a.reading(name, func(source io.Reader) (err error) {
		if content, err = io.ReadAll(io.LimitReader(source, catalog.MaxBlamed+1)); len(content) > catalog.MaxBlamed {
			return fmt.Errorf("it is larger than %d MiB", catalog.MaxBlamed>>20)
		}
		return err
	})
	return content, err
}

// readEnd reads about the last size bytes of one, and tells whether there were more. They keep the input's byte order mark.
func (a *app) readEnd(name string, size int) (end []byte, cut bool, err error) {
	err = a.reading(name, func(source io.Reader) error {
		// Only pairs of bytes are passed over, so that UTF-16 stays whole.
		var head [2]byte
		count, err := io.ReadFull(source, head[:])
		if end = slices.Clone(head[:count]); err != nil {
			return unlessEnd(err)
		}
		if info, statErr := a.host.Files.Stat(a.absolute(name)); name != "-" && statErr == nil && info.Mode().IsRegular() && info.Size() > int64(size)+4 {
			if _, err := source.(io.Seeker).Seek((info.Size()-int64(size))&^1, io.SeekStart); err != nil {
				return err
			}
			end, cut = nil, true
		}
		for piece := make([]byte, 64<<10); err == nil; end = append(end, piece[:count]...) {
			if count, err = io.ReadFull(source, piece); len(end) > 2*size {
				end, cut = end[:copy(end, end[(len(end)-size)&^1:])], true
			}
		}
		if excess := (len(end) - size) &^ 1; excess > 4 {
			end, cut = end[excess:], true
		}
		if cut && (head == [2]byte{0xff, 0xfe} || head == [2]byte{0xfe, 0xff}) {
			end = slices.Concat(head[:], end)
		}
		return unlessEnd(err)
	})
	return end, cut, err
}

func unlessEnd(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil
	}
	return err
}
