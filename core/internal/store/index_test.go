package store

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/disk"
)

const sampleWindows = 1200

func openEvidence(t *testing.T, dir string) *Evidence {
	e := newEvidence(disk.Disk{Files: oshost.New().Files}, dir, "evidence")
	t.Cleanup(e.release)
	return e
}

// fill has two processes take turns at a journal, which gets long enough for segments to be merged.
func fill(t *testing.T) (dir string, first *Evidence) {
	dir = filepath.ToSlash(t.TempDir())
	writers := []*Evidence{openEvidence(t, dir), openEvidence(t, dir)}
	for i := range sampleWindows {
		e := writers[i/170%2]
		w := &Window{Tasklet: fmt.Sprint("t", i%10), Session: "s", Prompt: "p", Changes: []Change{{Path: "file", Added: Marks{uint32(i) << 21}}}}
		if err := e.Append(Record{Window: w}); err != nil {
			t.Fatal(err)
		}
		if _, err := e.Refresh(); err != nil {
			t.Fatal(err)
		}
	}
	return dir, writers[0]
}

func findsAll(t *testing.T, e *Evidence) {
	t.Helper()
	if _, err := e.Refresh(); err != nil {
		t.Fatal(err)
	}
	all, err := e.WithPath("file", math.MaxInt64)
	if err != nil || len(all) != sampleWindows {
		t.Fatalf("found %d windows by path, %v", len(all), err)
	}
	for i, at := range all {
		if found, err := e.WithMark(uint32(i)<<21, at+1); err != nil || len(found) != 1 || found[0] != at {
			t.Fatalf("window %d is at %d, and its mark at %v, %v", i, at, found, err)
		}
	}
	if earlier, _ := e.WithPath("file", all[7]); len(earlier) != 7 {
		t.Errorf("%d windows lie before the eighth", len(earlier))
	}
	if windows, err := e.OfTasklet("t3"); err != nil || len(windows) != sampleWindows/10 {
		t.Errorf("a tasklet has %d windows, %v", len(windows), err)
	}
}

func TestTheIndexIsOnlyACache(t *testing.T) {
	for name, damage := range map[string]func(path string, data []byte) error{
		"intact":  func(string, []byte) error { return nil },
		"removed": func(path string, _ []byte) error { return os.Remove(path) },
		"cut":     func(path string, data []byte) error { return os.WriteFile(path, data[:len(data)/2], 0o600) },
		"zeroed":  func(path string, data []byte) error { return os.WriteFile(path, make([]byte, len(data)), 0o600) },
		"one bit": func(path string, data []byte) error {
			data[headerSize+postingSize-1] ^= 1
			return os.WriteFile(path, data, 0o600)
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir, living := fill(t)
			segments, _ := filepath.Glob(dir + "/cache/index/evidence*/*")
			if len(segments) == 0 || len(segments) > 5 {
				t.Fatalf("there are %d segments", len(segments))
			}
			for _, path := range segments {
				data, _ := os.ReadFile(path)
				if err := damage(path, data); err != nil {
					t.Fatal(err)
				}
			}
			findsAll(t, openEvidence(t, dir))
			findsAll(t, living)
		})
	}
}
