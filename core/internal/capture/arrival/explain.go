package arrival

import (
	"slices"

	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Pending is a change whose lines may have come from elsewhere.
type Pending struct {
	store.Change
	// InGit is git's form of its result, where the scan took that. Filtered says that the two may differ.
	InGit    objects.ID
	Filtered bool
	// Arrived is as in Step.
	Arrived []objects.ID
	// Unknown says that a search for its sources was cut short. It then claims only the lines that are in the command line.
	Unknown bool

	// untyped is the added lines that are not in the command line, and that no source has explained yet.
	untyped store.Marks
}

// Explain finds the sources of each change's added lines, and leaves out the changes that git alone made.
// deltas is all that differs after the call, and unstaged the files that now differ from the index.
func (a *Arrivals) Explain(changes []*Pending, deltas []objects.Delta, unstaged map[string]objects.Entry) (own []*Pending, err error) {
	a.deadline = a.window.Now().Add(searchTime)
	for _, p := range changes {
		p.untyped = slices.DeleteFunc(slices.Clone(p.Added), a.window.Git.Typed.Has)
	}
	a.searchHistory(changes)
	for _, p := range changes {
		if brought, err := a.findSources(p); err != nil {
			return nil, err
		} else if !brought {
			own = append(own, p)
		}
	}
	if err := a.findCopies(own, deltas, unstaged); err != nil {
		return nil, err
	}
	for _, p := range own {
		if p.Unknown = p.Unknown && len(p.untyped) > 0; p.Unknown {
			if err := a.disown(p, func(mark uint32) bool { return !a.window.Git.Typed.Has(mark) }); err != nil {
				return nil, err
			}
		}
		for _, source := range p.Sources {
			if err := a.store.Own(source.Blob); err != nil {
				return nil, err
			}
		}
	}
	return own, nil
}

// disown makes some of a change's lines their own source, so that it does not claim them.
func (a *Arrivals) disown(p *Pending, which func(mark uint32) bool) error {
	text, err := a.store.Text(p.After.ID)
	if err != nil {
		return err
	}
	var lines []byte
	source, all, taken := store.Source{Path: p.Path, Blob: p.After.ID}, true, true
	for i := range text.Len() {
		if text.Weight(i) > 0 { // Any other line goes with the one above.
			taken = which(text.Mark(i))
		}
		if all = all && taken; taken {
			lines = append(append(lines, text.Line(i)...), '\n')
		}
	}
	if !all {
		source.Blob, err = a.store.Write(objects.Blob(lines))
	}
	p.Sources = append(p.Sources, source)
	return err
}

func (a *Arrivals) late() bool { return !a.window.Now().Before(a.deadline) }

// old reports whether git had a blob before the call, so that it did not come from the model.
func (a *Arrivals) old(blob objects.ID) bool { return a.store.Repo.HadBefore(blob, a.window.Opened) }
