// Package entire finds the transcripts that Entire keeps on its branch.
//
// A checkpoint is a folder XX/REST. It has a folder for each session, or in the first releases is one itself, with
// metadata.json, prompt.txt and the transcript so far. Subagents' transcripts are in its folder tasks.
package entire

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/repo"
)

// Branch is where Entire keeps its checkpoints.
const Branch = "entire/checkpoints/v1"

// saved is a session as one checkpoint has it.
type saved struct {
	Session string    `json:"session_id"`
	Agent   string    `json:"agent"`
	Created time.Time `json:"created_at"`

	folder     string
	transcript chunks
	prompts    repo.StoredFile
}

// List gives each session's longest transcript, as open reads it. unread names those that are missing, in whole or in part,
// or that open refuses. Of the last, the prompts that Entire noted are still given.
func List(_ host.Host, r *repo.Repo, open func(agents.File) (agents.Transcript, bool)) (transcripts []agents.Transcript, unread []string, err error) {
	tips, err := r.BranchTips(Branch)
	if err != nil {
		return nil, nil, err
	}
	found := finding{repo: r, sessions: map[string][]saved{}, subagents: map[string]chunks{}, metadata: map[objects.ID]saved{}}
	for _, tip := range tips {
		files, err := r.StoredFiles(tip)
		if err != nil {
			return nil, nil, fmt.Errorf("listing %s: %w", Branch, err)
		}
		found.add(files)
	}
	// Its first releases put the day before a session's id, so one session can have several. That of the longest holds.
	aliases, sizes := map[string]string{}, map[string]int64{}
	for _, id := range slices.Sorted(maps.Keys(found.sessions)) {
		all := found.sessions[id]
		slices.SortStableFunc(all, func(a, b saved) int { return a.Created.Compare(b.Created) })
		best := slices.MaxFunc(all, func(a, b saved) int { return cmp.Compare(a.transcript.size(), b.transcript.size()) })
		if best.transcript.size() <= 0 {
			unread = append(unread, fmt.Sprintf("%s:%s: the transcript is missing", Branch, best.folder))
			continue
		}
		if last := all[len(all)-1]; len(last.transcript) > 0 && last.transcript.size() < 0 {
			unread = append(unread, fmt.Sprintf("%s:%s: the transcript is missing, so an earlier one is read", Branch, last.folder))
		}
		file := best.transcript.file(r)
		t, ok := open(file)
		if !ok {
			unread = append(unread, fmt.Sprintf("%s: the transcripts of %.40q cannot be read", file.Name, cmp.Or(best.Agent, "an unknown agent")))
			t, ok = promptsOf(r, all)
		}
		if t.Session = cmp.Or(t.Session, id); ok {
			if strings.HasSuffix(id, t.Session) && t.Size >= sizes[t.Session] {
				aliases[t.Session], sizes[t.Session] = id, t.Size
			}
			transcripts = append(transcripts, t)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(found.subagents)) {
		file := found.subagents[name].file(r)
		if t, ok := open(file); ok && t.Session != "" {
			transcripts = append(transcripts, t)
		} else {
			unread = append(unread, file.Name+": the subagent's transcript is missing or cannot be read")
		}
	}
	transcripts = agents.Gather(transcripts)
	for i, t := range transcripts {
		transcripts[i].Alias = aliases[t.Session]
	}
	return transcripts, unread, nil
}

// finding sorts the branch's files.
type finding struct {
	repo *repo.Repo
	// sessions are by Entire's id, and subagents, of which the longest is kept, by the file's name.
	sessions  map[string][]saved
	subagents map[string]chunks
	// metadata is read once, though a branch and its remote share most of it.
	metadata map[objects.ID]saved
}

func (f *finding) add(files []repo.StoredFile) {
	byPath := make(map[string]repo.StoredFile, len(files))
	for _, file := range files {
		byPath[file.Path] = file
	}
	for _, file := range files {
		folder, name := path.Split(file.Path)
		if strings.HasPrefix(name, "agent-") && strings.HasSuffix(name, ".jsonl") {
			if c := chunksOf(byPath, file.Path); f.subagents[name] == nil || c.size() > f.subagents[name].size() {
				f.subagents[name] = c
			}
		}
		if name != "metadata.json" {
			continue
		}
		s, known := f.metadata[file.ID]
		if !known {
			data, _ := objects.ReadBlob(f.repo, file.ID) // Without it, the transcript may still say whose it is.
			agents.Skim(data, &s)
			f.metadata[file.ID] = s
		}
		s.folder, s.prompts = strings.TrimSuffix(folder, "/"), byPath[folder+"prompt.txt"]
		if s.transcript = chunksOf(byPath, folder+"full.jsonl"); s.transcript == nil {
			s.transcript = chunksOf(byPath, folder+"full.log")
		}
		// A checkpoint's own metadata only sums up its sessions'.
		if s.Session != "" || s.transcript != nil {
			s.Session = cmp.Or(s.Session, s.folder)
			f.sessions[s.Session] = append(f.sessions[s.Session], s)
		}
	}
}
