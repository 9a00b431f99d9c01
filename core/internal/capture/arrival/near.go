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

// findNear finds the files that were copied in part, or copied and then changed.
func (c *copySearch) findNear(changes []*Pending) error {
	var files []string
	for _, name := range c.window.Git.Files {
		files = append(files, string(name))
	}
	misses, known := 0, len(c.folders)
	for _, p := range changes {
		c.compare(p, c.inTree(p, c.removed), renamed)
		c.compare(p, c.inTree(p, slices.Concat(files, c.inFolders(string(p.Path)))), named)
		if slices.Contains(files, string(p.Path)) && p.Before.Exists() {
			c.compare(p, []store.Source{{Path: p.Path, Blob: p.Before.ID}}, doubled)
		}
		if err := c.compareIgnored(p, files); err != nil {
			return err
		}
		fewest := minCopied
		if p.Before.Exists() && !c.readsHistory() {
			fewest = minWholeCopied
		}
		open := func() bool { return len(p.untyped) >= fewest }
		if !open() || 2*len(p.untyped) < len(p.Added) && !c.readsHistory() {
			continue
		}
		if misses >= maxMisses && !c.readsHistory() {
			if err := c.byName(p); err != nil {
				return err
			}
			continue
		}
		found := false
		for open() && (c.inWorkTree(p) || c.readsHistory() && c.inHistory(p)) {
			found = true
		}
		if !found {
			misses++
		}
	}
	if len(c.folders) > known { // A short file can be told only by the company that it was copied in.
		for _, p := range changes {
			c.compare(p, c.inTree(p, c.inFolders(string(p.Path))), named)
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

// inTree gives those of some other files that the work tree had before the call.
func (c *copySearch) inTree(p *Pending, names []string) (sources []store.Source) {
	for _, name := range names {
		if len(p.untyped) == 0 || name == string(p.Path) {
			continue
		}
		if entry, err := objects.Lookup(c.store, c.window.Tree, name); err == nil && entry.Exists() {
			sources = append(sources, store.Source{Path: gitpath.Path(name), Blob: entry.ID})
		}
	}
	return sources
}

// compareIgnored finds a copy of a file that git ignores, which is never stored. Its lines then stand as their own source.
func (c *copySearch) compareIgnored(p *Pending, files []string) error {
	for _, name := range files {
		if len(p.untyped) < minCopied || c.changed[name] || len(c.inTree(p, []string{name})) > 0 {
			continue
		}
		lines, known := c.ignored[name]
		if info := c.store.Disk.Lstat(c.store.Repo.Path(name)); !known && info.Mode.IsRegular() && info.Size <= maxIgnored && info.Modified < c.window.Opened {
			data, _ := c.store.Disk.Read(c.store.Repo.Path(name)) // Nor could the call have read it.
			lines = store.AllMarks(diff.Parse(data))
		}
		c.ignored[name] = lines
		if o := (overlap{shared: p.untyped.Shared(lines), original: len(lines)}); o.shared >= minCopied && whole(o) {
			p.untyped = slices.DeleteFunc(p.untyped, lines.Has)
			if err := c.disown(p, lines.Has); err != nil {
				return err
			}
		}
	}
	return nil
}

// byName looks for a new file's original among those of its name.
func (c *copySearch) byName(p *Pending) error {
	if p.Before.Exists() {
		return nil
	}
	err := c.list(true)
	c.compareLikeliest(p, c.inTree(p, c.namesakes[path.Base(string(p.Path))]), namesake)
	return err
}

// inWorkTree has git search the work tree for some of a change's lines, and reports whether that found an original.
func (c *copySearch) inWorkTree(p *Pending) bool {
	text, err := c.store.Text(p.After.ID)
	if err != nil {
		return false
	}
	folders := slices.DeleteFunc(slices.Clone(c.folders[:min(len(c.folders), pathsPerCommand)]), func(folder string) bool { return folder == "" || folder == "." })
	for sought, retried := p.untyped, false; ; retried = true {
		search := c.store.Repo.SearchUntil(c.deadline)
		counts := search.Holding(sample(text, sought), string(p.Path), folders)
		p.Unknown = p.Unknown || search.Cut
		holders := c.inTree(p, slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }))
		namesakes := slices.DeleteFunc(slices.Clone(holders), func(s store.Source) bool { return path.Base(string(s.Path)) != path.Base(string(p.Path)) })
		if c.compare(p, namesakes[:min(len(namesakes), maxHolders)], namesake) || c.compare(p, holders[:min(len(holders), maxHolders)], unnamed) {
			return true
		}
		if len(holders) <= maxHolders {
			return false
		}
		// What so many hold is boilerplate, such as a licence, so the other lines get a search of their own.
		if sought = slices.DeleteFunc(slices.Clone(sought), c.read(holders[0]).lines.Has); retried || len(sought) == 0 {
			p.Unknown = p.Unknown || len(sought) > 0
			return false
		}
	}
}

// inHistory does the same for the old versions of every file.
func (c *copySearch) inHistory(p *Pending) bool {
	text, err := c.store.Text(p.After.ID)
	if err != nil {
		return false
	}
	search := c.store.Repo.SearchUntil(c.deadline)
	var versions []store.Source
	for _, touch := range search.Changing(c.history.reached, sample(text, p.untyped), string(p.Path)) {
		versions = append(versions, c.sidesOf(touch)...)
	}
	p.Unknown = p.Unknown || search.Cut
	return c.compareLikeliest(p, slices.DeleteFunc(versions, func(s store.Source) bool { return s.Path == p.Path }), recovered)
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
func (c *copySearch) compareLikeliest(p *Pending, sources []store.Source, believed func(overlap) bool) bool {
	found := c.compare(p, sources[:min(len(sources), maxHolders)], believed)
	p.Unknown = p.Unknown || !found && len(sources) > maxHolders
	return found
}

// compare takes as sources those of some files that a change is believed to have copied, the best first.
func (c *copySearch) compare(p *Pending, sources []store.Source, believed func(overlap) bool) (found bool) {
	for len(p.untyped) > 0 {
		var best original
		most := 0
		for _, source := range sources {
			if c.late() {
				p.Unknown = true
				return found
			}
			file := c.read(source)
			o := overlap{p.untyped.Shared(file.lines), len(p.untyped), len(file.lines), !p.Before.Exists(), !c.changed[string(source.Path)]}
			if o.shared > most && believed(o) {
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

// original is a version of a file as the work tree would hold it. It has all its marks: a few lines may be copied out of many.
type original struct {
	store.Source
	lines store.Marks
}

// read gives no lines for a file that cannot be read.
func (c *copySearch) read(source store.Source) original {
	file, known := c.files[source]
	if known {
		return file
	}
	file.Source = source
	if sealed, _ := c.store.Repo.IsSealed(string(source.Path)); sealed && c.store.Repo.Has(source.Blob) {
		if plain, err := c.store.Repo.CheckedOut(source.Blob, string(source.Path)); err == nil {
			file.Blob, _ = c.store.Write(objects.Blob(plain))
		}
	}
	text, _ := c.store.Text(file.Blob)
	file.lines = store.AllMarks(text)
	c.files[source] = file
	return file
}
