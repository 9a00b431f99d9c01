package api

// BlameParams are the parameters of "blame". The repository is the one that
// holds Path, which need not be Dir's.
type BlameParams struct {
	Where
	Path string `json:"path"`
	// Rev blames the file at a revision instead of the work tree's.
	Rev string `json:"rev,omitempty"`
	// Contents, in base64, stands in for the work tree's file.
	Contents []byte `json:"contents,omitzero"`
	// ID and Side blame the file as it was "before" or "after" a tasklet, as "file" gives it with Fallback.
	ID   string `json:"id,omitempty"`
	Side string `json:"side,omitempty"`
	// Start and End count from 1 and include their ends. Zero means no bound.
	Start int `json:"start,omitempty"`
	End   int `json:"end,omitempty"`
	// Brief leaves the prompts out of the tasklets.
	Brief bool `json:"brief,omitempty"`
	// WithText asks for the text of the blamed lines.
	WithText bool `json:"with_text,omitempty"`
	// Explain looks harder for the reasons of gaps, at a cost for each untraced line.
	Explain bool `json:"explain,omitempty"`
}

// Blame is the result of "blame".
type Blame struct {
	Path string `json:"path"`
	// Root is the work tree that holds the file.
	Root string `json:"root"`
	// Lines counts the lines of the whole file. A binary file has none.
	Lines  int  `json:"lines"`
	Binary bool `json:"binary,omitempty"`
	// Ranges is in order. Untraced lines are in no range.
	Ranges   []Range            `json:"ranges"`
	Tasklets map[string]Tasklet `json:"tasklets"`
	// Gaps is the untraced lines for which a reason is known, in order.
	Gaps []Gap `json:"gaps,omitempty"`
	// Text holds the lines from Start to End without their line ends, if asked for.
	Text     []string `json:"text,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Gap is a run of untraced lines that came into the file during a tool call.
type Gap struct {
	Start  int       `json:"start"`
	End    int       `json:"end"`
	Reason GapReason `json:"reason"`
}

// GapReason says why the call does not claim them.
type GapReason string

// The reasons for a Gap.
const (
	// GapSearch is a search for their source that was cut short.
	GapSearch GapReason = "search"
	// GapOverlap is another tasklet's call, which could have written them too.
	GapOverlap GapReason = "overlap"
	// GapLate is a change that may date from after the agent had stopped waiting.
	GapLate GapReason = "late"
	// GapCopied is lines that the call took from an untraced file or commit.
	GapCopied GapReason = "copied"
)

// Origin says who wrote a traced line.
type Origin string

// The origins of a Range.
const (
	// OriginAgent is a line as an agent wrote it, give or take its layout.
	OriginAgent Origin = "agent"
	// OriginMixed is an agent's line that a person changed, still recognisably.
	OriginMixed Origin = "mixed"
)

// Range is a run of lines with the same story.
type Range struct {
	Start  int    `json:"start"`
	End    int    `json:"end"`
	Origin Origin `json:"origin"`
	// Tasklets is newest first: the one that wrote the lines, then those it overwrote.
	Tasklets []string `json:"tasklets"`
	// Via says how the lines got here, oldest step first. It starts with StepRecorded or StepNote.
	Via []Step `json:"via"`
}

// StepKind is one thing that can happen to a line.
type StepKind string

// The kinds of Step.
const (
	// StepRecorded is the tool call that wrote the line.
	StepRecorded StepKind = "recorded"
	// StepNote is the git-ai note on Commit that gives the line to an agent.
	StepNote StepKind = "note"
	// StepRewrite found the line by its content on another base than it was
	// written on: after a rebase, squash, cherry-pick, stash, revert or patch.
	StepRewrite StepKind = "rewrite"
	// StepMove moved the line within its file, or from Path.
	StepMove StepKind = "move"
	// StepRename renamed its file from Path.
	StepRename StepKind = "rename"
	// StepCopy copied its file from Path.
	StepCopy StepKind = "copy"
	// StepReformat changed only its layout.
	StepReformat StepKind = "reformat"
	// StepEdit is a person's change to it.
	StepEdit StepKind = "edit"
)

// Step is one link in the explanation of a Range.
type Step struct {
	Kind StepKind `json:"kind"`
	// Commit is where the step shows in history, if it does.
	Commit string `json:"commit,omitempty"`
	Path   string `json:"path,omitempty"`
}
