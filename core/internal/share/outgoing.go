package share

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/progress"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// batchSize is where a new pair of files begins.
const batchSize = 1 << 20

// outgoing is the records that a remote has not been sent. It is made anew by each
// sync and kept only once it has arrived, so nothing waits in a queue while the rules change.
type outgoing struct {
	*policy
	parcels []parcel
	// keys go into the ledger, and next into the mirror, when the push has succeeded.
	keys      map[objects.ID]bool
	next      bookmark
	revision  int64
	witnesses int
	tasklets  int
}

// parcel is an evidence line and, for a tasklet, perhaps its text line.
type parcel struct {
	tasklet        string
	evidence, text []byte
}

// prepare finds what is new. Each position is read before what it stands for, so that nothing falls between two syncs.
func (s *syncing) prepare(p pushed, forgotten map[string]bool) (*outgoing, error) {
	out := &outgoing{keys: map[objects.ID]bool{}, next: s.mirror.bookmark, revision: s.host.System.Now().UnixMicro()}
	out.next.Recent = slices.Clone(out.next.Recent)
	noted, end, err := s.store.NotedSince(s.mirror.Noted)
	if err != nil {
		return nil, err
	}
	out.next.Noted = end
	commits, err := s.due(p, &out.next)
	if err = cmp.Or(err, s.warnOfImports()); err != nil || len(commits)+len(noted) == 0 {
		return out, err
	}
	if out.policy, err = s.policy(p.trunk); err != nil {
		return nil, err
	}
	witnesses, err := s.witnesses(p, commits, &out.next)
	if err != nil {
		return nil, err
	}
	files, withheld := map[string]map[gitpath.Path]bool{}, map[string]bool{}
	for _, w := range witnesses {
		allowed, err := s.allowsText(out.policy, w.Commit)
		if err != nil {
			return nil, err
		}
		for id := range named(w) {
			if files[id] == nil {
				files[id] = map[gitpath.Path]bool{}
			}
			files[id][w.Path] = true
			withheld[id] = withheld[id] || !allowed && slices.Contains(w.Tasklets, id)
		}
		if s.isNew(out, "witness", w) {
			w.Revision = out.revision
			if s.add(out, "the witness of "+string(w.Path), evidenceLine{Witness: w}, nil) {
				out.witnesses++
			}
		}
	}
	for _, turn := range noted {
		ending, err := s.store.Ending(turn.Session, turn.Prompt)
		if err != nil {
			return nil, err
		}
		if id := tasklet.ID(turn.Session, ending); files[id] == nil && s.ledger.has(s.key("shared", id)) {
			files[id] = map[gitpath.Path]bool{}
		}
	}
	if err := s.addTasklets(out, files, withheld, forgotten); err != nil {
		return nil, err
	}
	return out, cmp.Or(s.addHorizon(out, p), s.ledger.err)
}

// unfetched names the code remote if its unfetched commits, such as a squash, may hold a
// tasklet that is still unsent. It reads only the journal's end, so its cost does not grow.
func (s *syncing) unfetched(p pushed, out *outgoing) (string, error) {
	const recent = 1 << 20
	if p.ahead == "" {
		return "", nil
	}
	head, err := p.repo.Head()
	if err != nil {
		return "", err
	}
	remote := ""
	err = s.store.Evidence.Since(max(0, out.next.Evidence-recent), func(r store.Record) {
		// Work on top of HEAD is uncommitted, unless HEAD has come back from a branch.
		if w := r.Window; remote == "" && w != nil && !w.Imported && (w.Base != head || p.deleted) {
			if shared := s.key("shared", w.Tasklet); !out.keys[shared] && !s.ledger.has(shared) {
				remote = p.ahead
			}
		}
	})
	return remote, err
}

// named is the tasklets that a witness brought, and those in its lines' chains.
func named(w *store.Witness) map[string]bool {
	ids := setOf(w.Tasklets)
	for _, owner := range w.Owners {
		for _, author := range owner.Chain {
			ids[author.Tasklet] = true
		}
	}
	return ids
}

// key stands for something that this remote has been sent.
func (s *syncing) key(parts ...string) objects.ID {
	return digest(append([]string{s.place}, parts...)...)
}

// holdKey stands for a tasklet whose text this remote must not get.
func (s *syncing) holdKey(id string) objects.ID { return s.key("withheld", id) }

// isNew reports whether the remote has yet to be sent a value, and notes that it will be.
func (s *syncing) isNew(out *outgoing, kind string, value any) bool {
	line, _ := disk.Line(value) // Encoding the record reports it.
	key := s.key(kind, string(line))
	isNew := !out.keys[key] && !s.ledger.has(key)
	out.keys[key] = true
	return isNew
}

// add leaves out, with a warning, a record that no reader would accept.
func (s *syncing) add(out *outgoing, what string, record evidenceLine, text *store.SharedText) bool {
	var p parcel
	var err error
	record.Version = version
	if p.evidence, err = encode(record, readEvidence); err != nil {
		s.warn("%s is not shared: %v", what, err)
		return false
	}
	if record.Tasklet != nil {
		p.tasklet = record.Tasklet.ID
	}
	if text != nil {
		if p.text, err = encode(textLine{version, text}, readText); err != nil {
			s.warn("the conversation of %s is not shared: %v", what, err)
			p.text = nil
		}
	}
	out.parcels = append(out.parcels, p)
	return true
}

func (s *syncing) addHorizon(out *outgoing, p pushed) error {
	own, err := s.horizon()
	if err != nil || own == nil || out.witnesses == 0 || !s.isNew(out, "horizon", own.Time) {
		return err
	}
	horizon, err := p.horizon(own)
	s.add(out, "the horizon", evidenceLine{Horizon: horizon}, nil)
	return err
}

// horizon is where this clone's shared evidence begins: with its imports, once the user has agreed to share them.
func (s *syncing) horizon() (*store.Sighting, error) {
	own, err := s.store.Evidence.Horizon()
	if err != nil || own == nil || s.store.SharedImports() == 0 {
		return own, err
	}
	imported, err := s.store.Evidence.EarliestHorizon()
	if imported != nil && imported.Time.Before(own.Time) {
		return imported, err
	}
	return own, err
}

// warnOfImports tells of the imported tasklets that wait for the user's agreement.
func (s *syncing) warnOfImports() error {
	positions, err := s.store.Evidence.Imports()
	if len(positions) > 0 && positions[len(positions)-1] >= s.store.SharedImports() {
		s.warn("imported conversations are held back: read them with 'tracelet log', and run 'tracelet import --share' to send them too")
	}
	return err
}

// addTasklets adds those that were recorded here, in that order.
func (s *syncing) addTasklets(out *outgoing, files map[string]map[gitpath.Path]bool, withheld, forgotten map[string]bool) error {
	first, outliner := map[string]store.Position{}, &store.Outliner{Store: s.store}
	for id := range files {
		windows, err := s.store.Evidence.OfTasklet(id)
		if err != nil {
			return err
		}
		if s.store.MayShare(windows) {
			first[id] = windows[0].Position
		}
	}
	for _, id := range progress.Each(s.store.Progress, "Preparing tasklets", slices.SortedStableFunc(maps.Keys(first), func(a, b string) int { return cmp.Compare(first[a], first[b]) })) {
		record, described, err := s.describe(out.policy, id, files[id])
		if err = cmp.Or(err, s.mirror.lock.breathe()); err != nil {
			return err
		}
		// Words that were once held back stay so, whatever the settings say later.
		hold := s.holdKey(id)
		if !out.text || withheld[id] {
			out.keys[hold] = true
		}
		var text *store.SharedText
		if !out.keys[hold] && !s.ledger.has(hold) && !forgotten[id] && len(described.Prompts) > 0 {
			pushed := s.pushedOutline(out, outliner, record)
			for _, f := range pushed {
				described.Files = append(described.Files, gitpath.Quote(f.Path))
			}
			if text = out.conversation(described, pushed); s.isNew(out, s.textKind(record), text) {
				text.Revision = out.revision
			} else {
				text = nil
			}
		}
		// A turn that was noted can have gone back to earlier variables, which the ledger would take for sent.
		if s.isNew(out, "tasklet", record) || text != nil || len(files[id]) == 0 {
			out.keys[s.key("shared", id)], record.Revision = true, out.revision
			if s.add(out, "tasklet "+id, evidenceLine{Tasklet: record}, text) {
				out.tasklets++
			}
		}
	}
	return nil
}

// describe lists only the tasklet's files that a witness names.
func (s *syncing) describe(p *policy, id string, paths map[gitpath.Path]bool) (*store.SharedTasklet, api.Tasklet, error) {
	t := api.Tasklet{ID: id}
	windows, err := s.store.Evidence.OfTasklet(id)
	if err != nil {
		return nil, t, err
	}
	first := windows[0]
	session, _, err := s.store.Tasklet(first.Session, first.Prompt, store.Whole)
	if err != nil {
		return nil, t, err
	}
	t.Timestamp = first.Time.Format(time.RFC3339)
	session.Describe(first.Prompt, &t)
	record := &store.SharedTasklet{
		ID: id, Session: first.Session, Prompt: first.Prompt, Time: first.Time.UTC(), Timestamp: t.Timestamp, Author: p.author, Imported: first.Imported,
		Tool: p.label(t.Tool), Model: p.label(t.Model), Tokens: t.Tokens, Cost: t.Cost, Vars: p.vars(t.Vars),
	}
	for _, w := range windows {
		for _, change := range w.Changes {
			if paths[change.Path] {
				record.Files = append(record.Files, change.Path)
			}
		}
	}
	if len(record.Files) == 0 && !s.ledger.has(s.key("shared", id)) { // Its files were renamed before they were pushed.
		record.Files = slices.Collect(maps.Keys(paths))
	}
	slices.Sort(record.Files)
	record.Files = slices.Compact(record.Files)
	return record, t, nil
}

// files lays the records out as the remote gets them. A name comes from evidence alone, so it outlives the text and tells nothing of it.
func (out *outgoing) files(forgotten map[string]bool) map[string][]byte {
	files := map[string][]byte{}
	var evidence, text []byte
	for i, p := range out.parcels {
		if evidence = append(evidence, p.evidence...); forgotten[p.tasklet] {
			files[fanOut(tombstonesDir, p.tasklet)] = nil
		} else {
			rest, applied := withoutPrompts(p.text, forgotten)
			text = append(text, rest...)
			for _, id := range applied {
				files[fanOut(tombstonesDir, id)] = nil
			}
		}
		if i < len(out.parcels)-1 && max(len(evidence), len(text)) < batchSize {
			continue
		}
		name := fanOut(recordsDir, objects.Blob(evidence).ID().String())
		if files[name+evidenceSuffix] = evidence; len(text) > 0 {
			files[name+textSuffix] = text
		}
		evidence, text = nil, nil
	}
	return files
}

// preview reads the records back, so that it shows what a teammate would see and nothing else.
func (out *outgoing) preview(forgotten map[string]bool) []api.Tasklet {
	tasklets := []api.Tasklet{}
	for _, p := range slices.Backward(out.parcels) {
		if record, _ := readEvidence(p.evidence); record.Tasklet != nil { // Add has checked both lines.
			rest, _ := withoutPrompts(p.text, forgotten)
			text, _ := readText(rest)
			tasklets = append(tasklets, record.Tasklet.Describe(text, forgotten[p.tasklet]))
		}
	}
	return tasklets
}
