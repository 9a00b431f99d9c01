package store

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/tracelet/tracelet/core/internal/disk"
)

// ScanNewest is Scan for the imported tasklets and the count of recorded ones that began last.
func (e *Evidence) ScanNewest(count int, visit func(*Window)) (problems []string, err error) {
	windows, problems, err := e.newest(count)
	if err != nil {
		return nil, err
	}
	imports, importsErr := e.Imports()
	imported, err := e.Windows(imports)
	windows = append(windows, slices.DeleteFunc(imported, func(w *Window) bool { return !w.Imported })...)
	slices.SortFunc(windows, func(a, b *Window) int { return cmp.Compare(a.Position, b.Position) })
	for _, w := range windows {
		visit(w)
	}
	return problems, cmp.Or(importsErr, err)
}

// newest reads back from the journal's end until it has all the windows of so many recorded tasklets.
func (e *Evidence) newest(count int) (windows []*Window, problems []string, err error) {
	end, err := e.Refresh()
	if err != nil {
		return nil, nil, err
	}
	for size := Position(32 << 10); end > 0 && count > 0; size *= 2 {
		from := max(0, end-size)
		data, err := e.read(from, int(end-from))
		if err != nil {
			return nil, nil, err
		}
		if from > 0 { // The first line may be cut off, and is left to the next round.
			cut := bytes.IndexByte(data, '\n') + 1
			from, data = from+Position(cut), data[cut:]
		}
		var starts []Position
		for offset := range disk.Records(data) {
			starts = append(starts, Position(offset))
		}
		for i := len(starts) - 1; i >= 0 && count > 0; i-- {
			line, _, _ := bytes.Cut(data[starts[i]:], []byte("\n"))
			if bytes.HasPrefix(line, []byte(`{"imported":`)) {
				continue
			}
			record, err := e.decode(from+starts[i], line)
			if err != nil {
				problems = append(problems, unreadable(e.Path, int64(from+starts[i]), err))
			}
			if w := record.Window; w != nil && !w.Imported {
				all, err := e.OfTasklet(w.Tasklet)
				if err != nil {
					return nil, nil, err
				}
				if all = slices.DeleteFunc(all, func(w *Window) bool { return w.Imported }); len(all) > 0 && all[0].Position == w.Position {
					windows, count = append(windows, all...), count-1
				}
			}
		}
		end = from
	}
	return windows, problems, nil
}
