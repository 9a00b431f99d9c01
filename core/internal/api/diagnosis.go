package api

// Verdict is how a check came out.
type Verdict string

// The kinds of Verdict. Only a broken check makes a command fail.
const (
	VerdictOK      Verdict = "ok"
	VerdictSkipped Verdict = "skipped"
	VerdictWarning Verdict = "warning"
	VerdictBroken  Verdict = "broken"
)

// Finding is one row of a report on the set-up.
type Finding struct {
	Name   string  `json:"name"`
	Status Verdict `json:"status"`
	Detail string  `json:"detail"`
	// Fix is what the user can do about it.
	Fix string `json:"fix,omitempty"`
}

// AgentSetup is what a host has found out about an agent, from its files and by asking it.
type AgentSetup struct {
	// Tool is the agent's name in events.
	Tool string `json:"tool"`
	// Present is whether the user seems to have the agent.
	Present bool `json:"present"`
	// Program is its path if that was found, and Version what it printed when asked.
	Program string `json:"program,omitempty"`
	Version string `json:"version,omitempty"`
	// Entry is the state of Tracelet's plugin or hooks in it.
	Entry Finding `json:"entry"`
}

// DiagnoseParams are the parameters of "diagnose". Dir need not be in a work tree.
type DiagnoseParams struct {
	Where
	Agents []AgentSetup `json:"agents"`
}

// Diagnosis is the result of "diagnose": whether agents' work in a repository is being recorded.
type Diagnosis struct {
	// Status is that of the finding which Summary tells of.
	Status  Verdict `json:"status"`
	Summary string  `json:"summary"`
	// Next is what to do about it, and Tool the agent that it concerns.
	Next   string    `json:"next,omitempty"`
	Tool   string    `json:"tool,omitempty"`
	Checks []Finding `json:"checks"`
	// Disk is absent where there is no store.
	Disk *DiskUse `json:"disk,omitempty"`
}
