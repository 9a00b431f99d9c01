// Package forget erases the text of tasklets, sessions and prompts, and stored versions of files.
//
// It first finds all that is to go, in every store that has a copy, and only then erases. A dry run is the first half.
package forget

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/blame"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/share"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
	"github.com/tracelet/tracelet/predicate"
)

// forgetting is one call.
type forgetting struct {
	api.ForgetParams
	repos *catalog.Repositories
	// here is nil outside a repository.
	here  *catalog.Catalog
	turns []catalog.Turn

	erasures []share.Erasure
	places   []place
	result   api.Forgot
}

// place is a store, and what goes from it.
type place struct {
	*store.Store
	erasures []share.Erasure
	versions map[objects.ID]bool
}

// Run forgets what some ids name.
func Run(repos *catalog.Repositories, params api.ForgetParams) (api.Forgot, error) {
	f := &forgetting{ForgetParams: params, repos: repos, result: api.Forgot{
		Tasklets: []string{}, Prompts: []api.ErasedPrompt{}, Summaries: []string{}, Versions: []api.ErasedVersion{}, Copies: []string{},
	}}
	err := f.plan()
	if err == nil && !f.DryRun {
		err = f.erase()
	}
	f.result.Remains = f.remains()
	return f.result, err
}

func (f *forgetting) plan() (err error) {
	if f.here, err = f.repos.AtOrOutside(f.Dir); err != nil {
		return err
	}
	if f.turns, f.result.Warnings, err = f.repos.Turns(f.here, true); err != nil {
		return err
	}
	ids := f.IDs
	if f.ID != "" || len(ids) == 0 {
		ids = append([]string{f.ID}, ids...)
	}
	for _, id := range slices.Backward(ids) {
		if f.result.ID, err = f.resolve(id); err != nil {
			return err
		}
	}
	if err := f.findPlaces(); err != nil {
		return err
	}
	f.listText()
	for i := range f.places {
		if err := f.listVersions(&f.places[i]); err != nil {
			return err
		}
	}
	return nil
}

func (f *forgetting) warn(format string, args ...any) {
	f.result.Warnings = append(f.result.Warnings, fmt.Sprintf(format, args...))
}

// held is a session's held conversation, or nil.
func (f *forgetting) held(id string) (*tasklet.Session, error) {
	held := f.repos.Registry.Held()
	if held == nil || !held.Holds(id) {
		return nil, nil
	}
	session, _, err := held.Session(id)
	return session, err
}

// sessions is a session as this store has it, and as it is held.
func (f *forgetting) sessions(id string) (sessions []*tasklet.Session, err error) {
	if f.here != nil {
		session, _, err := f.here.Store.Session(id)
		if err != nil {
			return nil, err
		}
		sessions = append(sessions, session)
	}
	session, err := f.held(id)
	if session != nil {
		sessions = append(sessions, session)
	}
	return sessions, err
}

// findPlaces lists this store, and those of the other repositories that have a copy of some prompt.
func (f *forgetting) findPlaces() error {
	if f.here != nil && f.here.Store.Exists() {
		f.places = []place{{Store: f.here.Store, erasures: f.erasures}}
	}
	var roots []string
	for _, e := range f.erasures {
		sessions, err := f.sessions(e.Session)
		if err != nil {
			return err
		}
		for _, session := range sessions {
			roots = append(roots, session.AllElsewhere()...)
		}
	}
	slices.Sort(roots)
	for _, root := range slices.Compact(roots) {
		if err := f.addCopy(root); err != nil {
			f.warn("the copy in %s was not removed: %v", root, err)
		}
	}
	f.result.Synced = slices.ContainsFunc(f.places, func(p place) bool { return p.Synced() })
	return nil
}

func (f *forgetting) addCopy(root string) error {
	other, err := f.repos.Registry.At(root)
	if err != nil || !other.Exists() || slices.ContainsFunc(f.places, func(p place) bool { return p.Dir == other.Dir }) {
		return err
	}
	p := place{Store: other}
	for _, e := range f.erasures {
		session, _, err := other.Session(e.Session)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(e.Prompts, session.Has) {
			p.erasures = append(p.erasures, e)
		}
	}
	if len(p.erasures) > 0 {
		f.places, f.result.Copies = append(f.places, p), append(f.result.Copies, gitpath.Quote(root))
	}
	return nil
}

func (f *forgetting) listText() {
	going := map[[2]string]bool{}
	for _, e := range f.erasures {
		f.result.Tasklets = append(f.result.Tasklets, e.Tasklets...)
		for _, prompt := range e.Prompts {
			going[[2]string{e.Session, prompt}] = true
		}
	}
	// The walk is backwards, so that an undone prompt finds the tasklet whose summary could quote it.
	var next api.Turn
	seen := map[string]bool{}
	for _, turn := range slices.Backward(f.turns) {
		if turn.Changed {
			next = turn.Turn
		}
		if !going[[2]string{turn.SessionID, turn.PromptID}] || turn.Forgotten {
			continue
		}
		prompt := api.ErasedPrompt{SessionID: turn.SessionID, PromptID: turn.PromptID}
		if f.DryRun {
			prompt.Title = turn.Title
		}
		f.result.Prompts = append(f.result.Prompts, prompt)
		if next.SessionID == turn.SessionID && !seen[next.Tasklet] {
			seen[next.Tasklet] = true
			f.listDerived(next.Tasklet)
		}
	}
	slices.Reverse(f.result.Prompts)
}

// listDerived notes what was made from a tasklet's words: its summary, and the predicates of its files that credit it.
func (f *forgetting) listDerived(id string) {
	e, err := f.here.Get(id)
	if err != nil {
		return // It goes in any case.
	}
	if f.here.Describe(e, true).Summary.Model != "" {
		f.result.Summaries = append(f.result.Summaries, id)
	}
	const credited = 8
	for _, file := range e.Files {
		name := predicate.PathOf(file)
		if data, _ := f.here.WorkFile(name, name); bytes.Contains(data, []byte(id[:min(len(id), credited)])) { // Most files have none.
			f.warn("%s may still quote it: run tracelet predicate generate on it", gitpath.Quote(name))
		}
	}
}

// erase goes on after a failure, so that as much goes as can.
func (f *forgetting) erase() (err error) {
	for _, p := range f.places {
		err = errors.Join(err, share.Forget(f.repos.Host.System, p.Store, p.erasures))
	}
	for _, e := range f.erasures {
		session, heldErr := f.held(e.Session)
		if session != nil {
			heldErr = f.repos.Registry.Held().Note(e.Session, session.Forget(e.Prompts)...)
		}
		err = errors.Join(err, heldErr)
	}
	for _, p := range f.places {
		if !f.Files {
			break
		}
		filesErr := blame.KeepMaps(p.Store, p.versions)
		if filesErr == nil {
			filesErr = p.EraseVersions(p.versions)
		}
		if filesErr != nil {
			err = errors.Join(err, fmt.Errorf("the versions of files in %s were not erased: %w", p.Dir, filesErr))
		}
	}
	return err
}

func (f *forgetting) remains() (remains []string) {
	if f.result.Synced {
		remains = append(remains, "If the text was shared, the remote keeps it until your next sync, and each other clone until its own. "+
			"A clone that never syncs again keeps it.")
	}
	if f.Files {
		remains = append(remains, "What git or the work tree has stays there, and is stored again when an agent next works on it.")
	} else {
		remains = append(remains, "Stored versions of files stay; 'tracelet forget --files' erases those that git does not have.")
	}
	return append(remains, "Generated predicates, exported notes, packs, reports and the agent's own history may still quote it. "+
		"Rotate a secret that has left this machine.")
}
