package entire

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/repo"
)

// chunks are a transcript's files. Entire cuts a long one at line ends, which it drops.
type chunks []repo.StoredFile

func chunksOf(byPath map[string]repo.StoredFile, first string) (c chunks) {
	for file, ok := byPath[first]; ok; file, ok = byPath[fmt.Sprintf("%s.%03d", first, len(c))] {
		c = append(c, file)
	}
	return c
}

// size is -1 if there is no chunk, or one is missing.
func (c chunks) size() int64 {
	size := int64(-1)
	for _, chunk := range c {
		if chunk.Size < 0 {
			return -1
		}
		size += chunk.Size + 1
	}
	return size
}

func (c chunks) file(r objects.Reader) agents.File {
	var ids []string
	for _, chunk := range c {
		ids = append(ids, chunk.ID.String())
	}
	return agents.File{
		Name: Branch + ":" + c[0].Path, Size: max(0, c.size()), Stamp: strings.Join(ids, " "),
		Open: func() (io.ReadCloser, error) {
			var readers []io.Reader
			for _, chunk := range c {
				readers = append(readers, strings.NewReader("\n"), &blob{from: r, id: chunk.ID})
			}
			return io.NopCloser(io.MultiReader(readers[1:]...)), nil
		},
	}
}

// blob is loaded when it is first read, so that one chunk is in memory at a time.
type blob struct {
	from objects.Reader
	id   objects.ID
	rest *bytes.Reader
}

func (b *blob) Read(into []byte) (int, error) {
	if b.rest == nil {
		data, err := objects.ReadBlob(b.from, b.id)
		if err != nil {
			return 0, err
		}
		b.rest = bytes.NewReader(data)
	}
	n, err := b.rest.Read(into)
	if err != nil {
		b.rest.Reset(nil)
	}
	return n, err
}
