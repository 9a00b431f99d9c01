package effect

import (
	"cmp"
	"maps"
	"path"
	"runtime"
	"slices"

	"github.com/tracelet/tracelet/core/internal/blame"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Version is a file that may be one end of a rename. Read gives nothing if it cannot be read.
type Version struct {
	Path string
	Read func() []byte
}

// Blob is a version that is stored.
func Blob(r objects.Reader, path string, id objects.ID) Version {
	return Version{path, func() []byte {
		data, _ := objects.ReadBlob(r, id) // It is then like no other.
		return data
	}}
}

// OnDisk is a version in the work tree.
func OnDisk(c *catalog.Catalog, path string) Version {
	return Version{path, func() []byte {
		data, _ := c.WorkFile(path, path) // It is then like no other.
		return data
	}}
}

const (
	// commonLine is how many deleted files may share a line before it stops pointing to any of them.
	commonLine = 8
	// compared is how many deleted files are compared with each new one.
	compared = 3
)

// Renames maps old names to new ones, by blame's test of a rename. Git's own sees only files that it tracks.
// A new file is compared with the few that have its content, its name or most of its rare lines, so the cost is linear.
func Renames(gone, made []Version) map[string]string {
	renames := map[string]string{}
	if len(gone) == 0 || len(made) == 0 {
		return renames
	}
	known := indexOf(gone)
	type match struct {
		from, to string
		score    float64
	}
	var matches []match
	for _, version := range made {
		runtime.Gosched()
		data := version.Read()
		text, id := diff.Parse(data).Named(version.Path), objects.Blob(data).ID()
		for _, i := range known.likeliest(version.Path, id, text) {
			m := match{gone[i].Path, version.Path, 2}
			if known.ids[i] != id {
				old := diff.Parse(gone[i].Read())
				if m.score = diff.Overlap(old, text); !blame.IsRenamed(old, text) {
					continue
				}
			}
			if sameName := path.Base(m.from) == path.Base(m.to); sameName {
				m.score += 0.25
			} else if len(data) == 0 { // Empty files are all alike.
				continue
			}
			matches = append(matches, m)
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	taken := map[string]bool{}
	for _, m := range matches {
		if renames[m.from] == "" && !taken[m.to] {
			renames[m.from], taken[m.to] = m.to, true
		}
	}
	return renames
}

// index finds deleted files by their place in a list.
type index struct {
	ids    []objects.ID
	byID   map[objects.ID][]int
	byName map[string][]int
	byMark map[uint32][]int
}

func indexOf(gone []Version) index {
	x := index{byID: map[objects.ID][]int{}, byName: map[string][]int{}, byMark: map[uint32][]int{}}
	for i, version := range gone {
		data, name := version.Read(), path.Base(version.Path)
		id := objects.Blob(data).ID()
		x.ids, x.byID[id], x.byName[name] = append(x.ids, id), append(x.byID[id], i), append(x.byName[name], i)
		for _, mark := range store.AllMarks(diff.Parse(data)) {
			x.byMark[mark] = append(x.byMark[mark], i)
		}
	}
	return x
}

func (x index) likeliest(name string, id objects.ID, text *diff.Text) []int {
	votes := map[int]int{}
	vote := func(files []int) {
		if len(files) <= commonLine {
			for _, i := range files {
				votes[i]++
			}
		}
	}
	for _, mark := range store.AllMarks(text) {
		vote(x.byMark[mark])
	}
	vote(x.byName[path.Base(name)])
	ranked := slices.SortedFunc(maps.Keys(votes), func(a, b int) int { return cmp.Or(votes[b]-votes[a], a-b) })
	return slices.Concat(x.byID[id][:min(len(x.byID[id]), commonLine)], ranked[:min(len(ranked), compared)])
}
