package capture

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/gitpath"
)

// What one checkpoint takes of untracked files. More is a dependency or build folder that nobody has ignored yet.
const (
	maxUntracked      = 5000
	maxUntrackedBytes = 128 << 20
)

var errCrowded = fmt.Errorf("the work tree has more than %d untracked files or %d MiB of them; ignore or commit these",
	maxUntracked, maxUntrackedBytes>>20)

// limitUntracked drops the heaviest folders until the rest is within the limits.
func limitUntracked(paths []string, lstat func([]string) []host.Info) (kept, dropped []string) {
	kept, dropped = shed(paths, maxUntracked, func(string) int64 { return 1 })
	sizes := map[string]int64{}
	for i, info := range lstat(kept) {
		if info.Size <= maxFileSize {
			sizes[kept[i]] = info.Size
		}
	}
	kept, more := shed(kept, maxUntrackedBytes, func(path string) int64 { return sizes[path] })
	return kept, append(dropped, more...)
}

func shed(paths []string, limit int64, weigh func(string) int64) (kept, dropped []string) {
	const maxFolders = 16
	for kept = slices.Clone(paths); ; {
		total := int64(0)
		for _, path := range kept {
			total += weigh(path)
		}
		if total <= limit {
			return kept, dropped
		}
		if len(dropped) == maxFolders {
			return nil, []string{""}
		}
		folder := heaviest(kept, weigh)
		dropped = append(dropped, folder)
		kept = slices.DeleteFunc(kept, func(path string) bool { return gitpath.Within(path, folder) })
	}
}

// heaviest goes into the heaviest folder, and on down while one subfolder holds nearly all of it.
func heaviest(paths []string, weigh func(string) int64) string {
	folder, weight := "", int64(0)
	for prefix := ""; ; prefix = folder + "/" {
		weights, best := map[string]int64{}, ""
		for _, path := range paths {
			if rest, inside := strings.CutPrefix(path, prefix); inside {
				if child, _, nested := strings.Cut(rest, "/"); nested {
					if weights[child] += weigh(path); weights[child] > weights[best] {
						best = child
					}
				}
			}
		}
		if best == "" || weights[best]*10 < weight*9 {
			return folder
		}
		folder, weight = prefix+best, weights[best]
	}
}
