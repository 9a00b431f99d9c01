package disk

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"os"
)

// Append adds records to a journal, one line of JSON each, in a single write.
// The write starts with a line end of its own, so a record that an earlier
// process left unfinished cannot swallow these.
func Append[T any](d Disk, name string, records ...T) error {
	lines := []byte("\n")
	for _, record := range records {
		line, err := Line(record)
		if err != nil {
			return err
		}
		lines = append(lines, line...)
	}
	return d.write(name, os.O_APPEND, lines)
}

// Line encodes a record, with its line end.
func Line(record any) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(record)
	return line.Bytes(), err
}

// Overwrite changes bytes inside a file, which other processes may be appending to.
func (d Disk) Overwrite(name string, offset int64, data []byte) error {
	file, err := d.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if _, err = file.Seek(offset, io.SeekStart); err == nil {
		_, err = file.Write(data)
	}
	return errors.Join(err, file.Close())
}

// Erase overwrites a record with line ends, which readers skip. The others keep their positions, and appends go on meanwhile.
func (d Disk) Erase(name string, offset int64, size int) error {
	return d.Overwrite(name, offset, bytes.Repeat([]byte("\n"), size))
}

// Finished cuts off a last line that has no end yet: its writer may still be at work.
func Finished(data []byte) []byte { return data[:bytes.LastIndexByte(data, '\n')+1] }

// Records yields the finished, non-empty lines of a journal with their offsets.
func Records(data []byte) iter.Seq2[int64, []byte] {
	return func(yield func(int64, []byte) bool) {
		offset := int64(0)
		for line := range bytes.Lines(Finished(data)) {
			if len(line) > 1 && !yield(offset, line) {
				return
			}
			offset += int64(len(line))
		}
	}
}

// ReadJSON decodes a whole file.
func (d Disk) ReadJSON(name string, into any) error {
	data, err := d.Read(name)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// ReplaceJSON is Replace for a value.
func (d Disk) ReplaceJSON(name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return d.Replace(name, data)
}
