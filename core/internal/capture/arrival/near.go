package arrival

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// overlap is how many lines a change shares with a file, how many it has left to explain, and how many that file has.
type overlap struct {
	shared, open, original int
	created                bool
}

// renamed is the belief in a file that git removed in the call.
func renamed(o overlap) bool { return o.created && 2*o.shared >= o.original }

// named is the belief in a file that the command line names, or whose folder it does.
func named(o overlap) bool {
	return renamed(o) || o.shared >= minCopied && (o.created || 2*o.shared >= o.open || float64(o.shared) >= nearCopy*float64(o.original))
}

// unnamed is the belief in any other. Files of one kind share boilerplate.
func unnamed(o overlap) bool {
	return o.shared >= minNearCopied && mostly(o)
}

// namesake is the belief in one that has the new file's name, in another folder.
func namesake(o overlap) bool { return o.created && o.shared >= minCopied && mostly(o) }

func mostly(o overlap) bool {
	return float64(o.shared) >= nearCopy*float64(o.open) || float64(o.shared) >= nearCopy*float64(o.original) && 2*o.shared >= o.open
}

// findNear finds the files that were copied in part, or copied and then changed.
func (c *copySearch) findNear(changes []*Pending) error {
	var files []string
	for _, name := range c.window.Git.Files {
		files = append(files, string(name))
	}
	misses, known := 0, len(c.folders)
	for _, p := range changes {
		c.compare(p, c.removed, renamed)
		c.compare(p, slices.Concat(files, c.inFolders(string(p.Path))), named)
		if fewest := map[bool]int{false: minCopied, true: minNearCopied}[p.Before.Exists()]; len(p.untyped) < fewest || 2*len(p.untyped) < len(p.Added) {
			continue
		}
		if misses < maxMisses {
			if !c.byContent(p) {
				misses++
			}
		} else if !p.Before.Exists() {
			if err := c.list(true); err != nil {
				return err
			}
			namesakes := c.byName[path.Base(string(p.Path))]
			c.compareLikeliest(p, namesakes, namesake)
		}
	}
	if len(c.folders) > known { // A short file can be told only by the company that it was copied in.
		for _, p := range changes {
			c.compare(p, c.inFolders(string(p.Path)), named)
		}
	}
	return nil
}

// inFolders lists what a file would be called in the folders that it may have come from.
func (c *copySearch) inFolders(name string) (names []string) {
	for ok := true; ok; _, name, ok = strings.Cut(name, "/") {
		for _, folder := range c.folders {
			names = append(names, path.Join(folder, name))
		}
	}
	return names
}

// byContent has git search the work tree for some of a change's lines, and reports whether that found its original.
func (c *copySearch) byContent(p *Pending) bool {
	text, err := c.store.Text(p.After.ID)
	if err != nil {
		return false
	}
	search := c.store.Repo.SearchUntil(c.deadline)
	counts := search.Holding(sample(text, p.untyped), string(p.Path))
	p.Unknown = p.Unknown || search.Cut
	maps.DeleteFunc(counts, func(name string, count int) bool {
		entry, err := objects.Lookup(c.store, c.window.Tree, name)
		return count < minSampled || err != nil || !entry.Exists()
	})
	holders := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	namesakes := slices.DeleteFunc(slices.Clone(holders), func(name string) bool { return path.Base(name) != path.Base(string(p.Path)) })
	return c.compare(p, namesakes[:min(len(namesakes), maxHolders)], namesake) || c.compareLikeliest(p, holders, unnamed)
}

// sample takes the heaviest of some lines from each part of a text.
func sample(text *diff.Text, among store.Marks) (texts []string) {
	const longest = 400 // A longer line is data, which costs much to search for.
	var lines []int
	for i := range text.Len() {
		if text.Weight(i) > 0 && among.Has(text.Mark(i)) {
			lines = append(lines, i)
		}
	}
	for part := range slices.Chunk(lines, max(1, (len(lines)+sampled-1)/sampled)) {
		line := bytes.TrimSpace(text.Line(slices.MaxFunc(part, func(a, b int) int { return text.Weight(a) - text.Weight(b) })))
		texts = append(texts, string(line[:min(len(line), longest)]))
	}
	return texts
}

// compareLikeliest is compare for a list that may be long. If its start has no original, the change is unknown.
func (c *copySearch) compareLikeliest(p *Pending, names []string, believed func(overlap) bool) bool {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == string(p.Path) })
	found := c.compare(p, names[:min(len(names), maxHolders)], believed)
	p.Unknown = p.Unknown || !found && len(names) > maxHolders
	return found
}

// compare takes as sources those of some files that a change is believed to have copied, the best first.
func (c *copySearch) compare(p *Pending, names []string, believed func(overlap) bool) (found bool) {
	for len(p.untyped) > 0 {
		var best original
		most := 0
		for _, name := range names {
			if c.late() {
				p.Unknown = true
				return found
			}
			entry, err := objects.Lookup(c.store, c.window.Tree, name)
			if err != nil || !entry.Exists() || name == string(p.Path) {
				continue
			}
			file := c.read(name, entry.ID)
			if o := (overlap{p.untyped.Shared(file.lines), len(p.untyped), len(file.lines), !p.Before.Exists()}); o.shared > most && believed(o) {
				best, most = file, o.shared
			}
		}
		if most == 0 {
			break
		}
		c.take(p, best.Source)
		p.untyped, found = slices.DeleteFunc(p.untyped, best.lines.Has), true
	}
	return found
}

// original is a file as the work tree held it before the call. It has all its marks: a few lines may be copied out of many.
type original struct {
	store.Source
	lines store.Marks
}

// read gives no lines for a file that cannot be read.
func (c *copySearch) read(name string, blob objects.ID) original {
	if file, known := c.files[name]; known {
		return file
	}
	if sealed, _ := c.store.Repo.IsSealed(name); sealed && c.store.Repo.Has(blob) {
		if plain, err := c.store.Repo.CheckedOut(blob, name); err == nil {
			blob, _ = c.store.Write(objects.Blob(plain))
		}
	}
	text, _ := c.store.Text(blob)
	c.files[name] = original{store.Source{Path: gitpath.Path(name), Blob: blob}, store.AllMarks(text)}
	return c.files[name]
}
