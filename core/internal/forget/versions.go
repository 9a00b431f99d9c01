package forget

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/share"
	"github.com/tracelet/tracelet/core/internal/store"
)

// distinctLine is the weight from which a line in another file is taken for a copy, and not for "return x".
const distinctLine = 12

// listVersions finds the versions to erase. Of those that git does not have, they are:
//   - both sides of the forgotten turns' changes, and their sources;
//   - the other files in their checkpoints, unless another tasklet wrote that version;
//   - any version with a line that those turns added or removed, and that git's versions of the file lack.
func (f *forgetting) listVersions(p *place) error {
	if !f.Files {
		return nil
	}
	if !f.DryRun && p.Busy() {
		return api.Errorf(api.CodeFailed, "an agent is at work in %s, so versions of files cannot be erased now; nothing was forgotten", p.Repo.Root)
	}
	var own, all []*store.Window
	paths, others := map[objects.ID]string{}, map[objects.ID]bool{}
	_, err := p.Evidence.Scan(func(w *store.Window) {
		going := slices.ContainsFunc(p.erasures, func(e share.Erasure) bool {
			return e.Session == w.Session && (slices.Contains(e.Tasklets, w.Tasklet) || slices.Contains(e.Prompts, w.Prompt))
		})
		if all = append(all, w); going {
			own = append(own, w)
		}
		for _, change := range w.Changes {
			paths[change.Before.ID], paths[change.After.ID] = string(change.Path), string(change.Path)
			others[change.After.ID] = others[change.After.ID] || !going
		}
	})
	if err != nil {
		return err
	}
	p.versions = map[objects.ID]bool{}
	seen := map[objects.ID]bool{}
	for i, w := range slices.Concat(own, all) {
		for _, checkpoint := range []objects.ID{w.Before, w.After} {
			err = errors.Join(err, p.Unshared(checkpoint, seen, func(path string, blob objects.ID) {
				if paths[blob] = cmp.Or(paths[blob], path); i < len(own) && !others[blob] {
					p.versions[blob] = true
				}
			}))
		}
	}
	private, linesErr := p.privateLines(own)
	if err = cmp.Or(err, linesErr); err == nil && len(private) > 0 {
		err = p.EachVersion(func(blob objects.ID, text *diff.Text) {
			for _, text := range text.Forms() {
				for i := range text.Len() {
					if files := private[text.Mark(i)]; files != nil && (paths[blob] == "" || files[paths[blob]] || text.Weight(i) >= distinctLine) {
						p.versions[blob] = true
						return
					}
				}
			}
		})
	}
	root := ""
	if f.here == nil || p.Store != f.here.Store {
		root = gitpath.Quote(p.Repo.Root)
	}
	for blob := range p.versions {
		f.result.Versions = append(f.result.Versions, api.ErasedVersion{Root: root, Path: gitpath.Quote(paths[blob]), Blob: blob.String()})
	}
	slices.SortStableFunc(f.result.Versions, func(a, b api.ErasedVersion) int {
		return cmp.Or(cmp.Compare(a.Root, b.Root), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Blob, b.Blob))
	})
	return err
}

// privateLines adds some windows' own versions to those that go. It gives the
// marks of the lines that they changed and git does not have, each with its files.
func (p *place) privateLines(windows []*store.Window) (map[uint32]map[string]bool, error) {
	head, err := p.Repo.Head()
	if err != nil {
		return nil, err
	}
	private, inGit := map[uint32]map[string]bool{}, map[objects.ID]bool{}
	for _, w := range windows {
		for _, change := range w.Changes {
			committed, _ := objects.LookupIn(p.Store, head, string(change.Path)) // Without it, more is erased.
			for _, blob := range append(change.Blobs(), committed.ID) {
				if p.OnlyHere(blob) {
					p.versions[blob] = true
				} else if p.Repo.Has(blob) {
					inGit[blob] = true
				}
			}
			for _, mark := range slices.Concat(change.Added, change.Removed) {
				if private[mark] == nil {
					private[mark] = map[string]bool{}
				}
				private[mark][string(change.Path)] = true
			}
		}
	}
	for blob := range inGit {
		text, _ := p.Text(blob) // As above.
		for _, text := range text.Forms() {
			for i := range text.Len() {
				delete(private, text.Mark(i))
			}
		}
	}
	return private, nil
}
