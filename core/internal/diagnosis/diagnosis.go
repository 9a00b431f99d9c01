// Package diagnosis says whether agents' work in a repository is being recorded, and what to do if not.
// Doctor, status and the extension all show its answer.
package diagnosis

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/config"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/problems"
	"github.com/tracelet/tracelet/core/internal/quota"
	"github.com/tracelet/tracelet/core/internal/workspace"
)

// Facts are what a diagnosis rests on.
type Facts struct {
	Agents []api.AgentSetup
	// Heard has each tool's last prompt in this repository. It is nil outside one.
	Heard map[string]time.Time
	// Unreadable is why the repository's store cannot be opened.
	Unreadable error
	// Root is that repository's work tree.
	Root string
	// Disk is nil where there is no store.
	Disk *quota.Use
	// Problems are the recent lines of the log at LogPath.
	Problems []string
	LogPath  string
	Zone     *time.Location
}

// The causes that a summary can tell of, the most pressing first.
const (
	storeUnreadable = iota
	agentBroken
	noRepository
	storeFull
	problemLogged
	agentHindered
	recording
	agentUnheard
	noAgent
)

// Of adds what the store and the log know to what a host has found out.
func Of(h host.Host, registry *workspace.Registry, settings *config.Reader, params api.DiagnoseParams) api.Diagnosis {
	log := problems.Open(h)
	facts := Facts{Agents: params.Agents, Problems: log.Recent(), LogPath: log.Path, Zone: h.System.Now().Location()}
	st, err := registry.At(params.Dir)
	if err == nil {
		facts.Root = st.Repo.Root
		facts.Heard, err = st.LastHeard()
		if st.Exists() {
			use, _ := quota.Measure(settings, st) // It counts what can be reached.
			facts.Disk = &use
		}
	}
	if !api.HasCode(err, api.CodeNoRepository) {
		facts.Unreadable = err
	}
	return Make(facts)
}

// Make gives a row for each agent's program and one for Tracelet's entry in it, and sums them up.
func Make(f Facts) api.Diagnosis {
	d := api.Diagnosis{
		Status: api.VerdictWarning, Checks: []api.Finding{},
		Summary: "No agent that Tracelet can trace was found.", Next: "Install one of the agents in 'tracelet install --help', then run: tracelet install",
	}
	leading := noAgent
	offer := func(cause int, status api.Verdict, tool, summary, next string) {
		if cause < leading {
			leading, d.Status, d.Tool, d.Summary, d.Next = cause, status, tool, summary, next
		}
	}
	heard := maps.Clone(f.Heard)
	for _, setup := range f.Agents {
		a, entry := agentOf(setup.Tool), setup.Entry
		last, known := heard[setup.Tool]
		delete(heard, setup.Tool)
		if setup.Present {
			d.Checks = append(d.Checks, program(a, setup))
		}
		fault := entry.Detail[strings.LastIndex(entry.Detail, "\n")+1:] // What is in order comes first.
		cause := " (" + strings.TrimPrefix(entry.Name, a.Title+" ") + ": " + fault + ")."
		switch {
		case entry.Status == api.VerdictBroken:
			offer(agentBroken, entry.Status, setup.Tool, a.Title+" is not being recorded"+cause, entry.Fix)
		case known || entry.Status == api.VerdictSkipped:
		case entry.Status == api.VerdictWarning && setup.Present:
			offer(agentHindered, entry.Status, setup.Tool, a.Title+" has never recorded in this repository"+cause, entry.Fix)
		case entry.Status == api.VerdictOK:
			entry.Status, entry.Fix = api.VerdictWarning, "Restart "+a.Title+", and send it a prompt in this repository."
			if f.Heard == nil {
				entry.Fix = "Run this in a repository to see whether it records there."
			}
			if setup.Present {
				offer(agentUnheard, entry.Status, "", "Tracelet is set up, and no agent has recorded in this repository yet.",
					"Restart your agent, and send it a prompt here. Its lines are marked as it writes them.")
			}
		}
		if known {
			entry.Detail += "\n" + f.lastRecorded(last)
		} else if f.Heard != nil && entry.Status != api.VerdictSkipped {
			entry.Detail += "\nnever recorded in this repository"
		}
		d.Checks = append(d.Checks, entry)
	}
	for _, tool := range slices.Sorted(maps.Keys(heard)) {
		d.Checks = append(d.Checks, api.Finding{Name: tool, Status: api.VerdictOK, Detail: f.lastRecorded(heard[tool])})
	}
	if tool := latest(f.Heard); tool != "" {
		offer(recording, api.VerdictOK, tool, agentOf(tool).Title+" "+f.lastRecorded(f.Heard[tool])+".", "")
	}
	if f.Disk != nil {
		row := f.Disk.Finding()
		if d.Disk, d.Checks = &f.Disk.DiskUse, append(d.Checks, row); f.Disk.Trouble() != "" {
			offer(storeFull, row.Status, "", f.Disk.Trouble(), row.Fix)
		}
	}
	if n := len(f.Problems); n > 0 {
		fix := "To see them all, read " + f.LogPath + ". It is safe to delete."
		d.Checks = append(d.Checks, api.Finding{Name: "Hook problems", Status: api.VerdictWarning, Detail: strings.Join(f.Problems[max(0, n-3):], "\n"), Fix: fix})
		for _, problem := range slices.Backward(f.Problems) {
			if f.concerns(problem) {
				offer(problemLogged, api.VerdictWarning, "", "There was a problem while an agent worked: "+problem, fix)
			}
		}
	}
	if f.Unreadable != nil {
		offer(storeUnreadable, api.VerdictBroken, "", "Nothing can be recorded here: "+f.Unreadable.Error(), "Run: tracelet doctor")
	} else if f.Heard == nil {
		offer(noRepository, api.VerdictWarning, "", "This folder is in no git repository.", "Run this in a repository to see what is recorded there.")
	}
	return d
}

// agentFolder finds where the agent worked, in a line of the log that says.
var agentFolder = regexp.MustCompile(`^\S+ [^:/]* in ((?:/|\w:[/\\]).*?): `)

// concerns is false for a problem of an agent that worked neither in this repository nor above it.
func (f Facts) concerns(problem string) bool {
	found := agentFolder.FindStringSubmatch(problem)
	if found == nil || f.Root == "" {
		return true
	}
	dir, root := disk.Slashed(found[1])+"/", f.Root+"/"
	return strings.HasPrefix(dir, root) || strings.HasPrefix(root, dir)
}

func (f Facts) lastRecorded(at time.Time) string {
	return "last recorded here on " + at.In(f.Zone).Format("2006-01-02 at 15:04")
}

func latest(heard map[string]time.Time) (last string) {
	for _, tool := range slices.Sorted(maps.Keys(heard)) {
		if last == "" || heard[tool].After(heard[last]) {
			last = tool
		}
	}
	return last
}
