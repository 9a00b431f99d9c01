package store

import (
	"bytes"
	"fmt"
	"hash/crc32"

	"github.com/tracelet/tracelet/core/internal/disk"
)

func checksumLine(data []byte) []byte { return fmt.Appendf(nil, "%08x\n", crc32.ChecksumIEEE(data)) }

// WriteCached saves something derived. It reports no failure: a store that is full or read-only still answers.
func WriteCached(d disk.Disk, path string, data []byte) {
	_ = d.Replace(path, append(checksumLine(data), data...))
}

// Cache is WriteCached for a store that may not exist yet.
func (s *Store) Cache(path string, data []byte) {
	if s.Create() == nil {
		WriteCached(s.Disk, path, data)
	}
}

// ReadCached is what WriteCached saved, or nil if that is gone or damaged.
func ReadCached(d disk.Disk, path string) []byte {
	file, _ := d.Read(path)
	if _, data, _ := bytes.Cut(file, []byte("\n")); bytes.HasPrefix(file, checksumLine(data)) {
		return data
	}
	return nil
}
