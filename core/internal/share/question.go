package share

import (
	"fmt"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
)

// maxTitles is how many tasklets a question names.
const maxTitles = 5

// sentTo is never nil. Without the list, commits that were examined show that an older release has synced here.
func (s *syncing) sentTo() []string {
	if s.mirror.SentTo == nil && len(s.mirror.Tips) > 0 {
		return []string{s.pushPlace}
	}
	return append([]string{}, s.mirror.SentTo...)
}

// question is nil unless the user can be asked, and this would be the first push to its address.
func (s *syncing) question(u *union, out *outgoing) *api.SyncQuestion {
	if !s.Ask || s.DryRun || s.Approval == s.pushPlace || slices.Contains(s.sentTo(), s.pushPlace) || len(u.edits)+len(out.parcels) == 0 {
		return nil
	}
	q := &api.SyncQuestion{Address: withoutCredentials(s.settings.pushAddress(s.remote)), Approval: s.pushPlace}
	add := func(count int, format, noun string) {
		if count > 1 {
			noun += "s"
		}
		if count > 0 {
			q.Contents = append(q.Contents, fmt.Sprintf(format, fmt.Sprint(count, " ", noun)))
		}
	}
	tasklets := out.preview(u.forgotten)
	all := len(tasklets)
	tasklets = slices.DeleteFunc(tasklets, func(t api.Tasklet) bool { return t.Absent != "" })
	add(len(tasklets), "%s, with prompts, replies and commands (redacted):", "tasklet")
	for _, t := range tasklets[:min(len(tasklets), maxTitles)] {
		q.Contents = append(q.Contents, "“"+t.Title+"”")
	}
	add(len(tasklets)-maxTitles, "and %s", "other")
	add(all-len(tasklets), "%s, without prompts or replies", "tasklet")
	add(out.witnesses, "The paths, owners and line fingerprints of %s", "file version")
	add(len(slices.DeleteFunc(u.names(), func(name string) bool { return buried(name) == "" })), "The tombstones of %s", "forgotten tasklet")
	add(u.restored, "%s of records from earlier syncs, with their prompts and replies, which it lacks", "file")
	if len(q.Contents) == 0 {
		q.Contents = []string{"Changes to the records that the remote has"}
	}
	return q
}
