package agents

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/tracelet/tracelet/core/host"
)

// MaxRecord is the longest line of a transcript that is read. Longer ones hold pictures.
const MaxRecord = 32 << 20

// FileAt describes a file on disk.
func FileAt(h host.Host, path string, info host.Info) File {
	return File{
		Name: path, Path: path, Size: info.Size, Stamp: fmt.Sprint(info.Size, " ", info.Modified),
		Open: func() (io.ReadCloser, error) { return h.Files.Open(path) },
	}
}

// EachLine visits a file's lines that are not blank, until visit fails. A line is good only during its visit.
func (f File) EachLine(skip func(what string), visit func(line []byte) error) error {
	file, err := f.Open()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // It was only read.
	reader := bufio.NewReaderSize(file, int(min(f.Size+1, 256<<10)))
	for line := []byte(nil); ; {
		piece, err := reader.ReadSlice('\n')
		if len(line) <= MaxRecord {
			line = append(line, piece...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if len(line) > MaxRecord {
			skip(fmt.Sprintf("a record of more than %d MiB", MaxRecord>>20))
		} else if record := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(record) > 0 {
			if err := visit(record); err != nil {
				return err
			}
		}
		if line = line[:0]; err != nil {
			return nil
		}
		runtime.Gosched()
	}
}

// ReadHunks takes the hunks out of one file's unified diff.
func ReadHunks(patch string) (hunks []Hunk) {
	for line := range strings.Lines(patch) {
		line = strings.TrimSuffix(line, "\n")
		if header, ok := strings.CutPrefix(line, "@@"); ok {
			old, _, _ := strings.Cut(strings.TrimPrefix(header, " -"), " ")
			first, count, _ := strings.Cut(old, ",")
			number, err := strconv.Atoi(first)
			if err == nil && count == "0" { // An empty range names the line above it.
				number++
			}
			hunks = append(hunks, Hunk{Line: number})
		} else if last := len(hunks) - 1; last >= 0 && line == "" {
			hunks[last].Lines = append(hunks[last].Lines, " ")
		} else if last >= 0 && strings.ContainsRune(" -+", rune(line[0])) {
			hunks[last].Lines = append(hunks[last].Lines, line)
		}
	}
	return hunks
}

// Applied gives the lines that hunks make of a text, if each fits at its line number. Those that the hunks hold have no line ends.
func Applied(text string, hunks []Hunk) (result []string, fits bool) {
	lines, at := slices.Collect(strings.Lines(text)), 0
	for _, hunk := range hunks {
		if hunk.Line <= at || hunk.Line > len(lines)+1 {
			return nil, false
		}
		result, at = append(result, lines[at:hunk.Line-1]...), hunk.Line-1
		for _, line := range hunk.Lines {
			if line[0] != '+' {
				if at == len(lines) || !SameLine(lines[at], line[1:]) {
					return nil, false
				}
				at++
			}
			if line[0] != '-' {
				result = append(result, line[1:])
			}
		}
	}
	return append(result, lines[at:]...), len(hunks) > 0
}

// SameLine compares two lines, indentation and line ends aside.
func SameLine(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }

// AddedBy gives the lines that hunks add. It is never nil.
func AddedBy(hunks []Hunk) []string {
	added := []string{}
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			if text, ok := strings.CutPrefix(line, "+"); ok {
				added = append(added, strings.TrimSuffix(text, "\r"))
			}
		}
	}
	return added
}
