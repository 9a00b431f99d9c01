package survival

import (
	"cmp"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/effect"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// Locate tells where a tasklet's files and lines are now, and what they were called.
func Locate(c *catalog.Catalog, params api.LocateParams) (api.Located, error) {
	entry, err := c.Resolve(params.ID)
	if err != nil {
		return api.Located{}, err
	}
	files, err := effect.Of(c, entry)
	if err != nil {
		return api.Located{}, err
	}
	located, err := NewLocator(c).Locate(entry, files)
	return api.Located{Files: located, Asked: named(located, params), Warnings: c.Warnings}, err
}

func named(files []api.TaskletFile, params api.LocateParams) *api.TaskletFile {
	then := func(f api.TaskletFile) bool { return f.Path == params.Path || f.From == params.Path }
	now := func(f api.TaskletFile) bool { return f.Now == params.Path }
	holds := func(f api.TaskletFile) bool {
		return slices.ContainsFunc(f.Places, func(place api.Place) bool { return place.Path == params.Path })
	}
	tests := []func(api.TaskletFile) bool{then, now, holds}
	if params.Current {
		tests = append(tests[1:], then)
	}
	for _, test := range tests {
		if i := slices.IndexFunc(files, test); i >= 0 && params.Path != "" {
			return &files[i]
		}
	}
	return nil
}

// Locator locates the files of any number of tasklets, and reads each file of the work tree once.
type Locator struct {
	*survey
	// deletions holds, for a commit, the later one that last deleted each path.
	deletions map[objects.ID]map[string]objects.ID
}

// NewLocator lasts for one call.
func NewLocator(c *catalog.Catalog) Locator {
	return Locator{newSurvey(c), map[objects.ID]map[string]objects.ID{}}
}

// Locate has a result for each of a tasklet's files. A file is where blame finds its lines behind a rename, or else under
// its own name, or else in the new file that is most like it.
func (v Locator) Locate(e *catalog.Entry, files []effect.File) ([]api.TaskletFile, error) {
	wrote, err := v.work(e)
	if err != nil {
		return nil, err
	}
	survival, err := v.survival(e, wrote)
	if err != nil {
		return nil, err
	}
	located, paths := make([]api.TaskletFile, len(files)), make([]string, len(files))
	for i, file := range files {
		if located[i].ChangedFile, err = effect.Overview(v.Engine, file); err != nil {
			return nil, err
		}
		located[i].Places, paths[i] = []api.Place{}, file.Path
	}
	generated, err := v.Store.Repo.Generated(paths)
	if err != nil {
		return nil, err
	}
	divide(survival.Places, located)
	fates, err := v.fatesOf(e, wrote.base)
	if err != nil {
		return nil, err
	}
	for i, file := range files {
		if now := gitpath.Unquote(located[i].Now); now != "" && now != file.Path && !fates.mayBe(file, now) {
			located[i].Now = ""
		}
	}
	renames, err := v.findMissing(e, wrote.base, files, located)
	for _, file := range files {
		if to := renames[file.Path]; to != "" && !fates.mayBe(file, to) {
			delete(renames, file.Path)
		}
	}
	for i, file := range files {
		f := &located[i]
		if f.Generated, f.Now = generated[file.Path], cmp.Or(f.Now, gitpath.Quote(renames[file.Path])); f.Now == "" {
			continue
		}
		if at := slices.IndexFunc(f.Places, func(place api.Place) bool { return place.Path == f.Now }); at >= 0 {
			f.Places[0], f.Places[at] = f.Places[at], f.Places[0]
			f.Line = f.Places[0].Ranges[0].Start
		} else {
			f.Line = v.lineOf(file, gitpath.Unquote(f.Now))
		}
	}
	return located, err
}

// divide gives each range of lines to the file in which it was written, and notes the renames that it went through.
func divide(places []api.Place, files []api.TaskletFile) {
	byName := map[string]*api.TaskletFile{}
	for i := range files {
		byName[files[i].From], byName[files[i].Path] = &files[i], &files[i]
	}
	delete(byName, "")
	for _, place := range places {
		for _, r := range place.Ranges {
			file, renamed := origin(place.Path, r, byName)
			if file == nil {
				continue
			}
			if renamed && file.Now == "" || place.Path == file.Path {
				file.Now = place.Path
			}
			if last := len(file.Places) - 1; last < 0 || file.Places[last].Path != place.Path {
				file.Places = append(file.Places, api.Place{Path: place.Path})
			}
			last := &file.Places[len(file.Places)-1]
			last.Ranges, last.Lines = append(last.Ranges, r), last.Lines+r.End-r.Start+1
		}
	}
}

// origin is the file in which some lines were written, and whether only renames lie between that and their present one.
func origin(path string, r api.Range, byName map[string]*api.TaskletFile) (file *api.TaskletFile, renamed bool) {
	renamed = true
	for _, step := range slices.Backward(r.Via) {
		if step.Path == "" {
			continue
		}
		if renamed = renamed && step.Kind == api.StepRename; byName[step.Path] != nil && (renamed || byName[path] == nil) {
			return byName[step.Path], renamed
		}
	}
	return byName[path], false
}

// findMissing settles the files that still have their names, and looks for the others by their content.
func (v Locator) findMissing(e *catalog.Entry, base objects.ID, files []effect.File, located []api.TaskletFile) (map[string]string, error) {
	taken := map[string]bool{}
	for _, f := range located {
		taken[gitpath.Unquote(f.Now)] = true
	}
	var gone, made []effect.Version
	for i, file := range files {
		switch {
		case located[i].Now != "":
		case v.isFile(file.Path) && !taken[file.Path]:
			located[i].Now, taken[file.Path] = located[i].Path, true
		case file.After().Exists():
			gone = append(gone, effect.Blob(v.Engine, file.Path, file.After().ID))
		}
	}
	if len(gone) == 0 {
		return nil, nil
	}
	changed, err := v.changedSince(base)
	paths := slices.Clone(changed)
	for _, file := range files { // The rename may have been undone.
		paths = append(paths, file.Former())
	}
	then := base
	if !e.Imported {
		then = cmp.Or(e.After, base)
	}
	for _, path := range paths {
		if had, _ := objects.LookupIn(v.Store, then, path); !had.Exists() && !taken[path] && v.isFile(path) { // A pruned commit has no files.
			taken[path], made = true, append(made, effect.OnDisk(v.Catalog, path))
		}
	}
	return effect.Renames(gone, made), err
}

func (v Locator) isFile(path string) bool {
	info := v.Store.Disk.Lstat(v.Store.Repo.Path(path))
	return info.Exists && !info.Mode.IsDir()
}

// lineOf is where a file's first change stood, counted from 1, when none of its lines is left to show it.
func (v Locator) lineOf(file effect.File, now string) int {
	before, after, _ := file.Steps[len(file.Steps)-1].Read(v.Engine) // Without them it is the first line.
	text, line := diff.Parse(after), 1
	if changes := diff.Changes(diff.Parse(before), text); len(changes) > 0 {
		current, _ := v.WorkFile(now, now) // It then has no lines.
		links := diff.Align(text, diff.Parse(current)).Links
		for i, link := range links {
			if link.Kind != diff.New && link.Kind != diff.Moved && int(link.To) <= changes[0].New {
				line = min(i+2, len(links))
			}
		}
	}
	return line
}
