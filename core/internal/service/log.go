package service

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/store"
)

// Log lists tasklets.
func (s *Service) Log(params api.LogParams) (api.Log, error) {
	defer s.registry.Release()
	home, err := s.registry.At(params.Dir)
	if err != nil {
		return api.Log{}, err
	}
	scopes, err := s.scopesOf(home, params)
	if err != nil {
		return api.Log{}, err
	}
	log := api.Log{Tasklets: []api.Tasklet{}}
	for _, in := range scopes {
		part, err := s.logIn(in, params)
		if err != nil {
			return api.Log{}, err
		}
		// A tasklet that worked in two repositories is in both.
		part.Tasklets = slices.DeleteFunc(part.Tasklets, func(t api.Tasklet) bool {
			return slices.ContainsFunc(log.Tasklets, func(known api.Tasklet) bool { return known.ID == t.ID })
		})
		log.Tasklets, log.Warnings = append(log.Tasklets, part.Tasklets...), append(log.Warnings, part.Warnings...)
	}
	if len(scopes) > 1 {
		slices.SortStableFunc(log.Tasklets, func(a, b api.Tasklet) int { return latestFirst(a.Timestamp, b.Timestamp) })
	}
	if params.Limit > 0 {
		log.Tasklets = log.Tasklets[:min(len(log.Tasklets), params.Limit)]
	}
	return log, nil
}

func (s *Service) logIn(in scope, params api.LogParams) (api.Log, error) {
	st := in.store
	filter, err := s.newFilter(st, params)
	if err != nil {
		return api.Log{}, err
	}
	c := s.catalogue(st)
	entries, err := c.all()
	if err != nil {
		return api.Log{}, err
	}
	if filter.inPaths, err = s.tasklets(in, entries); err != nil {
		return api.Log{}, err
	}
	log := api.Log{Tasklets: []api.Tasklet{}}
	oldest := store.Position(math.MaxInt64)
	for _, entry := range entries {
		if params.Limit > 0 && len(log.Tasklets) == params.Limit {
			break
		}
		if !filter.passesEvidence(entry) {
			continue
		}
		// A note's messages are slow to read, and only a pattern looks at them.
		if tasklet := c.describe(entry, entry.noted != nil && params.Brief && filter.grep == nil); filter.passesConversation(tasklet) {
			if params.Brief {
				tasklet.Prompts = []api.Prompt{}
			}
			log.Tasklets, oldest = append(log.Tasklets, tasklet), min(oldest, entry.position)
		}
	}
	if !params.Brief {
		err = s.addCommits(st, log.Tasklets, oldest)
	}
	log.Warnings = c.warnings
	return log, err
}

// addCommits fills in the commits of tasklets that were all recorded from a position on. A note's tasklet has its own.
func (s *Service) addCommits(st *store.Store, tasklets []api.Tasklet, since store.Position) error {
	head, err := st.Repo.Head()
	if err != nil || !slices.ContainsFunc(tasklets, func(t api.Tasklet) bool { return t.Commits == nil }) {
		return err
	}
	commits, err := s.engine(st).Commits(head, since)
	for i := range tasklets {
		if tasklets[i].Commits == nil {
			tasklets[i].Commits = append([]string{}, commits[tasklets[i].ID]...)
		}
	}
	return err
}

type filter struct {
	api.LogParams
	brought          []string
	inPaths, inRange map[string]bool
	since, until     time.Time
	grep             *regexp.Regexp
	labelled         func(api.Tasklet) bool
}

func (s *Service) newFilter(st *store.Store, params api.LogParams) (*filter, error) {
	f := &filter{LogParams: params}
	var err error
	if params.Limit < 0 {
		return nil, api.Errorf(api.CodeUsage, "the limit %d is negative", params.Limit)
	}
	if f.since, err = parseTime(params.Since); err != nil {
		return nil, err
	}
	if f.until, err = parseTime(params.Until); err != nil {
		return nil, err
	}
	if f.labelled, err = varsFilter(params.Vars); err != nil {
		return nil, err
	}
	if params.Grep != "" {
		if _, err := regexp.Compile(params.Grep); err != nil {
			return nil, api.Errorf(api.CodeUsage, "the pattern cannot be read: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
		}
		if f.grep, err = regexp.Compile("(?im)" + params.Grep); err != nil {
			return nil, err
		}
	}
	if params.Range != "" {
		if f.inRange, err = s.broughtIn(st, params.Range); err != nil {
			return nil, err
		}
	}
	if params.Commit == "" {
		return f, nil
	}
	commit, err := st.Repo.Resolve(params.Commit)
	if err == nil {
		f.brought, err = s.engine(st).Brought(commit)
	}
	return f, err
}

// resolveRange reads REV or A..B. As in git, an end that is left out is HEAD.
func resolveRange(st *store.Store, text string) (from, to objects.ID, err error) {
	first, last, ranged := strings.Cut(text, "..")
	if !ranged {
		to, err = st.Repo.Resolve(text)
		return from, to, err
	}
	if from, err = st.Repo.Resolve(cmp.Or(first, "HEAD")); err == nil {
		to, err = st.Repo.Resolve(cmp.Or(last, "HEAD"))
	}
	return from, to, err
}

// broughtIn finds the tasklets whose changes the commits of a range brought in.
func (s *Service) broughtIn(st *store.Store, text string) (map[string]bool, error) {
	from, to, err := resolveRange(st, text)
	if err != nil {
		return nil, err
	}
	commits, err := st.Repo.Commits([]objects.ID{to}, []objects.ID{from}, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	inRange, found := map[string]bool{}, map[string]bool{}
	for _, id := range commits {
		inRange[id.String()] = true
	}
	byTasklet, err := s.engine(st).AllCommits(to)
	for tasklet, ids := range byTasklet {
		found[tasklet] = slices.ContainsFunc(ids, func(id string) bool { return inRange[id] })
	}
	return found, err
}

func parseTime(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	parsed, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return parsed, api.Errorf(api.CodeUsage, "the time %q is not RFC 3339", text)
	}
	return parsed, nil
}

func (f *filter) passesEvidence(e *entry) bool {
	return strings.HasPrefix(e.session, f.Session) &&
		(f.Commit == "" || slices.Contains(f.brought, e.id)) &&
		(f.Range == "" || f.inRange[e.id]) &&
		(len(f.Paths) == 0 || f.inPaths[e.id])
}

func (f *filter) passesConversation(t api.Tasklet) bool {
	when, _ := parseTime(t.Timestamp) // Recording has checked it.
	ofModel := func(p api.Prompt) bool { return strings.Contains(strings.ToLower(p.Model), strings.ToLower(f.Model)) }
	return f.labelled(t) && !when.Before(f.since) && (f.Until == "" || !when.After(f.until)) &&
		(ofModel(api.Prompt{Model: t.Model}) || slices.ContainsFunc(t.Prompts, ofModel)) &&
		(f.grep == nil || slices.ContainsFunc(t.Prompts, f.matches))
}

func (f *filter) matches(p api.Prompt) bool {
	texts := []string{p.Text, p.Reply}
	for _, question := range p.Questions {
		texts = slices.Concat(texts, []string{question.Text}, question.Options, question.Answers)
	}
	return slices.ContainsFunc(texts, f.grep.MatchString)
}
