package past

import (
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// window is a run of one prompt's edits with no commit between them, in which each
// edit of a file starts from the last one's result. Only its ends are stored.
type window struct {
	prompt string
	era    int
	last   time.Time
	files  map[string]versions
	size   int
}

// add rebuilds an edit, and joins it to the open window or begins the next.
func (s *session) add(edit agents.Edit) error {
	name, ok := s.place(edit.Path)
	if !ok {
		return nil
	}
	from, renamed := s.place(edit.From)
	if renamed = renamed && from != name; !renamed {
		from = name
	}
	v, ok := s.rebuild(edit, from)
	if !ok {
		return nil
	}
	files := map[string]versions{name: v}
	if renamed && !v.partial {
		files = map[string]versions{from: {before: v.before, guessed: v.guessed}, name: {after: v.after}}
	}
	if size(v) > maxFile {
		s.Skip("an edit of a file of more than 8 MiB")
		return nil
	}
	for name, v := range files {
		if !v.partial {
			s.latest[name], s.edited[name] = s.keep(v.after), true
		}
	}
	if wanted, err := s.wants(edit); err != nil || !wanted {
		return err
	}
	w := s.open
	continues := w != nil && w.prompt == edit.Prompt && w.era == s.history.era(edit.Time) && w.size < maxHeld
	for name, v := range files {
		if w != nil {
			last, has := w.files[name]
			continues = continues && (!has || !last.partial && !v.partial && equal(last.after, v.before))
		}
	}
	if !continues {
		if err := s.close(); err != nil {
			return err
		}
		w = &window{prompt: edit.Prompt, era: s.history.era(edit.Time), files: map[string]versions{}}
		s.open = w
	}
	for name, v := range files {
		if last, has := w.files[name]; has {
			v.before, v.guessed = last.before, last.guessed
		} else {
			w.size += size(v)
		}
		w.files[name] = v
	}
	if edit.Time.After(w.last) {
		w.last = edit.Time
	}
	return nil
}

func size(v versions) (most int) {
	for _, text := range []*string{v.before, v.after} {
		if text != nil {
			most = max(most, len(*text))
		}
	}
	return most
}

func equal(a, b *string) bool { return a == b || a != nil && b != nil && *a == *b }

// keep holds a version at hand for the next edit.
func (m *importing) keep(text *string) objects.ID {
	if text == nil {
		return objects.ID{}
	}
	blob := objects.Blob([]byte(*text)).ID()
	m.texts.Put(blob, *text, len(*text))
	return blob
}

// close stores the open window's versions.
func (s *session) close() error {
	w := s.open
	if s.open = nil; w == nil {
		return nil
	}
	made := &store.Window{Tasklet: tasklet.ID(s.id, w.prompt), Session: s.id, Prompt: w.prompt, Time: w.last.UTC(), Base: s.history.baseAt(w.last)}
	for _, name := range slices.Sorted(maps.Keys(w.files)) {
		v := w.files[name]
		if equal(v.before, v.after) {
			continue
		}
		change := store.Change{Path: gitpath.Path(name), Partial: v.partial, Guessed: v.guessed}
		before, err := s.write(v.before, &change.Before)
		if err != nil {
			return err
		}
		after, err := s.write(v.after, &change.After)
		if err != nil {
			return err
		}
		change.Added, change.Removed = store.MarksBetween(before, after)
		made.Changes = append(made.Changes, change)
		runtime.Gosched()
	}
	if len(made.Changes) > 0 {
		s.windows = append(s.windows, made)
	}
	return nil
}

func (m *importing) write(text *string, entry *objects.Entry) (_ *diff.Text, err error) {
	if text == nil {
		return diff.Parse(nil), nil
	}
	data := []byte(*text)
	if entry.Mode = filemode.Regular; !m.dryRun {
		if err = m.prepare(); err == nil {
			entry.ID, err = m.Store.Write(objects.Blob(data))
		}
	}
	return diff.Parse(data), err
}
