package interop

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// object is a JSON object. Its keys come out sorted.
type object = map[string]any

// FormatAgentTrace writes a commit's Agent Trace record on one line, with a conversation for each tasklet in each file.
func FormatAgentTrace(works []*Work, commit string, committed time.Time) ([]byte, error) {
	conversations, tasklets := map[string][]object{}, object{}
	for _, w := range works {
		tasklets[w.Tasklet] = object{"tool": w.Tool, "session_id": w.Session}
		for _, path := range w.Files() {
			conversations[path] = append(conversations[path], object{
				"url": "urn:tracelet:tasklet:" + w.Tasklet, "contributor": w.contributor("ai"), "ranges": w.ranges(gitpath.Path(path)),
			})
		}
	}
	files := []object{}
	for _, path := range slices.Sorted(maps.Keys(conversations)) {
		files = append(files, object{"path": gitpath.Quote(path), "conversations": conversations[path]})
	}
	// A UUID of version 8, which may be derived in any way. One commit always gets the same.
	id := objects.Digest("agent-trace", commit)
	return json.Marshal(object{
		"version":   "0.1.0",
		"id":        fmt.Sprintf("%s-%s-8%s-a%s-%s", id[:8], id[8:12], id[12:15], id[15:18], id[18:30]),
		"timestamp": committed.UTC().Format(time.RFC3339),
		"vcs":       object{"type": "git", "revision": commit},
		"tool":      object{"name": "tracelet", "version": api.Version},
		"files":     files,
		"metadata":  object{"tracelet": object{"tasklets": tasklets}},
	})
}

func (w *Work) contributor(kind string) object {
	const maxModel = 250
	if w.Model == "" || len(w.Model) > maxModel {
		return object{"type": kind}
	}
	return object{"type": kind, "model_id": w.Model}
}

func (w *Work) ranges(path gitpath.Path) (ranges []object) {
	spans := slices.Concat(w.Lines[path], w.Mixed[path])
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(a[0], b[0]) })
	for _, span := range spans {
		r := object{"start_line": span[0], "end_line": span[1]}
		if slices.Contains(w.Mixed[path], span) {
			r["contributor"] = w.contributor("mixed")
		}
		ranges = append(ranges, r)
	}
	return ranges
}
