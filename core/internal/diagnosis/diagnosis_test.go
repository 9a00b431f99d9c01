package diagnosis

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
)

func setup(tool string, status api.Verdict) api.AgentSetup {
	entry := api.Finding{Name: tool + " entry", Status: status, Detail: "the cause", Fix: "the mend"}
	return api.AgentSetup{Tool: tool, Present: status != api.VerdictSkipped, Program: "/bin/" + tool, Version: "0.1.0", Entry: entry}
}

func TestSummary(t *testing.T) {
	never, day := map[string]time.Time{}, time.Date(2026, 3, 14, 9, 0, 0, 0, time.UTC)
	heard := map[string]time.Time{"codex": day, "opencode": day.Add(-time.Hour)}
	fine, broken, absent := setup("codex", "ok"), setup("opencode", "broken"), setup("opencode", "skipped")
	for _, c := range []struct {
		facts Facts
		want  string
	}{
		{Facts{Agents: []api.AgentSetup{absent}, Heard: never}, "warning: No agent"},
		{Facts{Agents: []api.AgentSetup{absent, fine}, Heard: never}, "warning: Tracelet is set up, and no agent has recorded"},
		{Facts{Agents: []api.AgentSetup{fine}}, "warning: This folder is in no git repository"},
		{Facts{Agents: []api.AgentSetup{fine, setup("claude-code", "ok")}, Heard: heard}, "ok: Codex last recorded here on 2026-03-14 at 09:00."},
		{Facts{Agents: []api.AgentSetup{fine, broken}, Heard: heard}, "broken: OpenCode is not being recorded (opencode entry: the cause). > the mend"},
		{Facts{Agents: []api.AgentSetup{setup("codex", "warning")}, Heard: never}, "warning: Codex has never recorded in this repository (codex entry: the cause). > the mend"},
		{Facts{Agents: []api.AgentSetup{fine}, Heard: heard, Problems: []string{"first", "second"}}, "warning: There was a problem while an agent worked: second"},
		{Facts{Agents: []api.AgentSetup{broken}, Unreadable: errors.New("too new")}, "broken: Nothing can be recorded here: too new"},
	} {
		c.facts.Zone = time.UTC
		d := Make(c.facts)
		if got := string(d.Status) + ": " + d.Summary + " > " + d.Next; !strings.HasPrefix(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestOnlyAnAgentThatWasHeardFromIsOK(t *testing.T) {
	heard := map[string]time.Time{"codex": {}, "my-agent": {}}
	d := Make(Facts{Agents: []api.AgentSetup{setup("opencode", "ok"), setup("codex", "ok")}, Heard: heard, Zone: time.UTC})
	var got []string
	for _, row := range d.Checks {
		got = append(got, row.Name+" "+string(row.Status))
	}
	if want := []string{"OpenCode ok", "opencode entry warning", "Codex ok", "codex entry ok", "my-agent ok"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNewerVersionsAreNamed(t *testing.T) {
	for version, newer := range map[string]bool{"0.9.0": false, "1.18.4": false, "1.18.33": false, "1.19.5": true, "2.2.5": false, "2.10.0-beta.1": true, "3.0.0": true} {
		row := program(agentOf("opencode"), api.AgentSetup{Program: "opencode", Version: version})
		if strings.Contains(row.Detail, "newer than") != newer || (row.Status == api.VerdictOK) == newer {
			t.Errorf("%s: %+v", version, row)
		}
	}
}

func TestOnlyThisRepositorysProblemsLead(t *testing.T) {
	for problem, leads := range map[string]bool{
		"T opencode in /w/app/src: full":             true,
		"T codex, Stop in /w: full":                  true,
		"T codex, Stop in session s: no module":      true,
		"T opencode in /w/app2: full":                false,
		`T claude-code, Stop in C:\w\other: in /w: `: false,
	} {
		d := Make(Facts{Root: "/w/app", Heard: map[string]time.Time{"codex": {}}, Zone: time.UTC, Problems: []string{problem}})
		if strings.Contains(d.Summary, problem) != leads || d.Checks[len(d.Checks)-1].Detail != problem {
			t.Errorf("%s: %+v", problem, d)
		}
	}
}
