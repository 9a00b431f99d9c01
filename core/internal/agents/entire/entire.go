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
	// An agent may begin a session's file anew, so the longest is kept of those that begin alike.
	longest := map[[2]string]agents.Transcript{}
	for _, id := range slices.Sorted(maps.Keys(found.sessions)) {
		opened, problems := found.read(id, open)
		unread = append(unread, problems...)
		for _, t := range opened {
			key := [2]string{t.Session}
			if len(t.Parts) > 0 {
				key[1] = t.Parts[0].Origin
			}
			if t.Size >= longest[key].Size {
				longest[key] = t
			}
		}
	}
	var restarts []agents.Transcript
	aliases := map[string]string{}
	for _, t := range slices.SortedFunc(maps.Values(longest), func(a, b agents.Transcript) int {
		return cmp.Or(cmp.Compare(a.Session, b.Session), a.Began.Compare(b.Began), cmp.Compare(a.Name, b.Name))
	}) {
		if _, begun := aliases[t.Session]; begun {
			restarts = append(restarts, t)
		} else {
			transcripts, aliases[t.Session] = append(transcripts, t), t.Alias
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
	return append(transcripts, restarts...), unread, nil
}

// read opens those of a session's transcripts that the next checkpoint's does not outgrow.
func (f *finding) read(id string, open func(agents.File) (agents.Transcript, bool)) (opened []agents.Transcript, unread []string) {
	all := f.sessions[id]
	slices.SortStableFunc(all, func(a, b saved) int { return a.Created.Compare(b.Created) })
	last := all[len(all)-1]
	present := slices.DeleteFunc(slices.Clone(all), func(s saved) bool { return s.transcript.size() <= 0 })
	if len(present) == 0 {
		return nil, []string{fmt.Sprintf("%s:%s: the transcript is missing", Branch, all[0].folder)}
	}
	if len(last.transcript) > 0 && last.transcript.size() < 0 {
		unread = append(unread, fmt.Sprintf("%s:%s: the transcript is missing, so an earlier one is read", Branch, last.folder))
	}
	for i, s := range present {
		if i+1 < len(present) && present[i+1].transcript.size() >= s.transcript.size() {
			continue
		}
		file := s.transcript.file(f.repo)
		t, ok := open(file)
		if !ok {
			unread = append(unread, fmt.Sprintf("%s: all but the prompts, since its agent (%.40s) is not supported", file.Name, cmp.Or(s.Agent, "unnamed")))
			t, ok = promptsOf(f.repo, all)
		}
		// Entire's first releases put the day before the agent's id.
		if t.Session = cmp.Or(t.Session, id); strings.HasSuffix(id, t.Session) {
			t.Alias = id
		}
		if ok {
			opened = append(opened, t)
		}
	}
	return opened, unread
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
