// Package quota holds a store to its budget of disk space. It drops nothing: near
// the budget, scans keep fewer of the files that no agent touched, and the user is told.
package quota

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/config"
	"github.com/tracelet/tracelet/core/internal/store"
	"github.com/tracelet/tracelet/core/internal/term"
)

const (
	budgetKey = "store.budget"
	// defaultBudget is some 200,000 ordinary tasklets, and leaves a laptop room for many repositories.
	defaultBudget = 2 << 30
	// After a measuring, a store rests restFactor times as long as that took, and at most longestRest.
	restFactor  = 200
	longestRest = 10 * time.Minute
)

// Use is a store's size against its budget.
type Use struct {
	api.DiskUse
	// Mistake is why the user's budget cannot be read, so that the default holds.
	Mistake error
}

// Measure walks the whole store.
func Measure(settings *config.Reader, s *store.Store) (use Use, err error) {
	use.DiskUse, err = s.Size()
	use.Budget, use.Mistake = budgetOf(settings, s)
	return use, err
}

func budgetOf(settings *config.Reader, s *store.Store) (int64, error) {
	values, err := settings.User(s.Repo)
	budget := int64(defaultBudget)
	err = cmp.Or(err, values.Check(budgetKey, func(text string) error {
		size, err := parseSize(text)
		budget = cmp.Or(size, budget)
		return err
	}))
	return budget, err
}

// parseSize reads a size as git does, and as people write it. Every unit is a power of 1024.
func parseSize(text string) (int64, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	digits := strings.TrimRight(text, " kmgtib")
	unit := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(text[len(digits):]), "ib"), "b")
	number, err := strconv.ParseFloat(digits, 64)
	power := slices.Index([]string{"", "k", "m", "g", "t"}, unit)
	if size := number * float64(int64(1)<<(10*max(0, power))); err == nil && power >= 0 && size >= 1<<10 && size <= 1<<60 {
		return int64(size), nil
	}
	return 0, fmt.Errorf("write a size such as 500m or 4g, not %.40q", text)
}

func (u Use) near() bool { return u.Bytes >= u.Budget/5*4 }

// room leaves some way to go, so that spare copies alone do not bring the store near its budget.
func (u Use) room() int64 { return max(0, u.Budget/4*3-(u.Bytes-u.Spare)) }

func (u Use) over() bool { return u.Bytes >= u.Budget }

// Trouble is a sentence on a store that is near its budget, or empty.
func (u Use) Trouble() string {
	if !u.near() {
		return ""
	}
	where := "near"
	if u.over() {
		where = "over"
	}
	return fmt.Sprintf("The store takes %s, which is %s its budget of %s, so large files that no agent touched are no longer kept. Prompts and attribution are still recorded.",
		term.Bytes(u.Bytes), where, term.Bytes(u.Budget))
}

// Finding is its row in a report.
func (u Use) Finding() api.Finding {
	type part struct {
		name  string
		bytes int64
	}
	parts := []part{
		{"versions of files", u.Versions}, {"latest copies of large files", u.Spare}, {"conversations", u.Conversations},
		{"attribution", u.Attribution}, {"shared with the team", u.Shared}, {"caches", u.Caches}, {"other", u.Other},
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(b.bytes, a.bytes) })
	row := api.Finding{Name: "Disk", Status: api.VerdictOK, Detail: term.Bytes(u.Bytes) + " of a budget of " + term.Bytes(u.Budget)}
	for _, p := range parts {
		if p.bytes > 0 {
			row.Detail += fmt.Sprintf("\n%9s  %s", term.Bytes(p.bytes), p.name)
		}
	}
	if u.near() {
		row.Status = api.VerdictWarning
		row.Fix = "Run 'tracelet gc', perhaps with --drop-abandoned, or raise the budget: git config tracelet." + budgetKey + " SIZE"
	}
	if u.Mistake != nil {
		row.Status, row.Fix = api.VerdictWarning, "Mend the setting: "+u.Mistake.Error()
	}
	return row
}

// Watch measures a store when that is due. It gives what the user must be told: that the
// store has just come near its budget or passed it, or that the budget cannot be read.
func Watch(system host.System, settings *config.Reader, s *store.Store) (news string) {
	before := s.Fullness()
	budget, mistake := budgetOf(settings, s)
	began := system.Now()
	// A clock that was set back must not put it off.
	if wait := before.Until.Sub(began); wait > 0 && wait <= longestRest && budget == before.Budget {
		return ""
	}
	size, err := s.Size()
	size.Budget = budget
	use, until := Use{DiskUse: size}, began.Add(min(restFactor*system.Now().Sub(began), longestRest))
	switch {
	case err != nil || s.SetFullness(store.Fullness{Budget: budget, Near: use.near(), Over: use.over(), Room: use.room(), Until: until}) != nil:
		return "" // Recording fails for the same cause, and says so.
	case use.near() && !before.Near || use.over() && !before.Over:
		return use.Trouble()
	case mistake != nil:
		return mistake.Error()
	}
	return ""
}
