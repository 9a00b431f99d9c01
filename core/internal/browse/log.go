package browse

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/progress"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/tasklet"
	"github.com/tracelet/tracelet/core/internal/vars"
)

// Log lists tasklets.
func Log(home *catalog.Catalog, params api.LogParams) (api.Log, error) {
	scopes, err := scopesOf(home, params)
	if err != nil {
		return api.Log{}, err
	}
	log, listed := api.Log{Tasklets: []api.Tasklet{}}, map[string]bool{}
	for _, in := range scopes {
		part, err := logIn(in, params)
		if err != nil {
			return api.Log{}, err
		}
		// A tasklet that worked in two repositories is in both.
		part.Tasklets = slices.DeleteFunc(part.Tasklets, func(t api.Tasklet) bool { return listed[t.ID] })
		for _, t := range part.Tasklets {
			listed[t.ID] = true
		}
		log.Tasklets, log.Warnings = append(log.Tasklets, part.Tasklets...), append(log.Warnings, part.Warnings...)
	}
	if len(scopes) > 1 {
		slices.SortStableFunc(log.Tasklets, func(a, b api.Tasklet) int { return tasklet.LatestFirst(a.Timestamp, b.Timestamp) })
	}
	if params.Limit > 0 {
		log.Tasklets = log.Tasklets[:min(len(log.Tasklets), params.Limit)]
	}
	return log, nil
}

func logIn(in scope, params api.LogParams) (api.Log, error) {
	c := in.catalog
	filter, err := newFilter(c, params)
	if err != nil {
		return api.Log{}, err
	}
	list := c.All
	if params.Limit > 0 && !filter.picks() {
		list = func() ([]*catalog.Entry, error) { return c.Newest(params.Limit) }
	}
	entries, err := list()
	if err != nil {
		return api.Log{}, err
	}
	if filter.inPaths, err = changing(in, entries); err != nil {
		return api.Log{}, err
	}
	log := api.Log{Tasklets: []api.Tasklet{}}
	oldest, search := store.Position(math.MaxInt64), newPickaxe(c, params.Text)
	for _, entry := range progress.Each(c.Store.Progress, "Reading tasklets", entries) {
		if params.Limit > 0 && len(log.Tasklets) == params.Limit {
			break
		}
		if !filter.passesEvidence(entry) {
			continue
		}
		if params.Text != "" {
			if found, err := search.matches(entry.ID); err != nil {
				return api.Log{}, err
			} else if !found {
				continue
			}
		}
		// Prompts can be slow to read, and only two filters look at them.
		if t := c.Describe(entry, params.Brief && params.Grep == "" && params.Model == ""); filter.passesConversation(t) {
			if params.Brief {
				t.Prompts = []api.Prompt{}
			}
			log.Tasklets, oldest = append(log.Tasklets, t), min(oldest, entry.Position)
		}
	}
	if !params.Brief {
		err = c.AddCommits(log.Tasklets, oldest)
	}
	log.Warnings = c.Warnings
	return log, err
}

type filter struct {
	api.LogParams
	brought          []string
	inPaths, inRange map[string]bool
	since, until     time.Time
	grep             *regexp.Regexp
	labelled         func(api.Tasklet) bool
}

func newFilter(c *catalog.Catalog, params api.LogParams) (*filter, error) {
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
	if f.labelled, err = vars.Filter(params.Vars); err != nil {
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
		if f.inRange, err = broughtIn(c, params.Range); err != nil {
			return nil, err
		}
	}
	if params.Commit == "" {
		return f, nil
	}
	commit, err := c.Store.Repo.Resolve(params.Commit)
	if err == nil {
		f.brought, err = c.Engine.Brought(commit)
	}
	return f, err
}

// resolveRange reads REV or A..B. As in git, an end that is left out is HEAD.
func resolveRange(c *catalog.Catalog, text string) (from, to objects.ID, err error) {
	first, last, ranged := strings.Cut(text, "..")
	if !ranged {
		to, err = c.Store.Repo.Resolve(text)
		return from, to, err
	}
	if from, err = c.Store.Repo.Resolve(cmp.Or(first, "HEAD")); err == nil {
		to, err = c.Store.Repo.Resolve(cmp.Or(last, "HEAD"))
	}
	return from, to, err
}

// IsRevision reports whether text names a commit, or a range A..B.
func IsRevision(c *catalog.Catalog, text string) (bool, error) {
	_, _, err := resolveRange(c, text)
	return err == nil && strings.Trim(text, ".") != "", err
}

// broughtIn finds the tasklets whose changes the commits of a range brought in.
func broughtIn(c *catalog.Catalog, text string) (map[string]bool, error) {
	from, to, err := resolveRange(c, text)
	if err != nil {
		return nil, err
	}
	commits, err := c.Store.Repo.Commits([]objects.ID{to}, []objects.ID{from}, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	inRange, found := map[string]bool{}, map[string]bool{}
	for _, id := range commits {
		inRange[id.String()] = true
	}
	byTasklet, err := c.Engine.AllCommits(to)
	for taskletID, ids := range byTasklet {
		found[taskletID] = slices.ContainsFunc(ids, func(id string) bool { return inRange[id] })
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

// picks reports whether any tasklet could fail it.
func (f *filter) picks() bool {
	return f.Session+f.Commit+f.Range+f.Since+f.Until+f.Model+f.Grep+f.Text != "" || len(f.Paths)+len(f.Vars) > 0
}

func (f *filter) passesEvidence(e *catalog.Entry) bool {
	return strings.HasPrefix(e.Session, f.Session) &&
		(f.Commit == "" || slices.Contains(f.brought, e.ID)) &&
		(f.Range == "" || f.inRange[e.ID]) &&
		(len(f.Paths) == 0 || f.inPaths[e.ID])
}

func (f *filter) passesConversation(t api.Tasklet) bool {
	when, _ := parseTime(t.Timestamp) // Recording has checked it.
	ofModel := func(p api.Prompt) bool { return strings.Contains(strings.ToLower(p.Model), strings.ToLower(f.Model)) }
	return f.labelled(t) && !when.Before(f.since) && (f.Until == "" || !when.After(f.until)) &&
		(ofModel(api.Prompt{Model: t.Model}) || slices.ContainsFunc(t.Prompts, ofModel)) &&
		(f.grep == nil || slices.ContainsFunc(tasklet.Texts(t.Prompts), f.grep.MatchString))
}
