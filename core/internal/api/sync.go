package api

// SyncParams are the parameters of "sync".
type SyncParams struct {
	Where
	// Remote is a remote's name or a URL. Without it, the setting share.remote
	// decides, then the named remote that the branch is pushed to, then "origin".
	Remote string `json:"remote,omitempty"`
	// DryRun tells what would be sent. It sends nothing and takes nothing in.
	DryRun bool `json:"dry_run,omitempty"`
	// FetchOnly receives and sends nothing.
	FetchOnly bool `json:"fetch_only,omitempty"`
	// Interactive lets git and ssh ask for credentials on the terminal.
	Interactive bool `json:"interactive,omitempty"`
	// Ask says that the host can put a question to the user. The first sync that would send
	// to an address then only receives, and its result has a Question.
	Ask bool `json:"ask,omitempty"`
	// Approval is that of a Question to which the user has said yes.
	Approval string `json:"approval,omitempty"`
	// Ticket is any text that tells this sync from the host's others, for "sync_cancelled".
	Ticket string `json:"ticket,omitempty"`
}

// SyncCancelledParams are the parameters of "sync_cancelled". A host calls it after
// ending an instance in the middle of a sync, so that the next need not wait for that one.
type SyncCancelledParams struct {
	Where
	Ticket string `json:"ticket"`
}

// Synced is the result of "sync". After a dry run, its counts say what a real one would send.
type Synced struct {
	// Remote is the remote's name, or its URL without credentials.
	Remote string `json:"remote"`
	// Default is whether a sync that names no remote goes there too.
	Default bool `json:"default"`
	// Received counts the teammates' tasklets that were new or revised, and Sent this clone's.
	Received int `json:"received"`
	Sent     int `json:"sent"`
	// Witnesses counts the versions of files whose fingerprints were sent.
	Witnesses int `json:"witnesses"`
	// Forgotten counts the tombstones that were sent, and Dropped those received.
	Forgotten int `json:"forgotten"`
	Dropped   int `json:"dropped"`
	// Restored counts the files of records that the remote had lost, and got back.
	Restored int `json:"restored"`
	// Unfetched is the code's remote, if it has commits that this clone lacks and that may hold
	// tasklets which are still unsent. A sync after "git fetch" can tell.
	Unfetched string `json:"unfetched,omitempty"`
	// Question is set if nothing was sent because the user has to agree first.
	Question *SyncQuestion `json:"question,omitempty"`
	// Tasklets, set by a dry run, is those to be sent, as a teammate would see them.
	Tasklets []Tasklet `json:"tasklets,omitzero"`
	// Files, set by a dry run, is the content of each file that would be written on the remote, by its path there.
	Files    map[string]string `json:"files,omitzero"`
	Warnings []string          `json:"warnings,omitempty"`
}

// SyncQuestion is what to show before the first sync that sends to an address.
type SyncQuestion struct {
	// Address is where the push would go, without credentials.
	Address string `json:"address"`
	// Contents says what would go, a line for each item. It quotes users' text.
	Contents []string `json:"contents"`
	// Approval lets another sync send to this address, and to no other.
	Approval string `json:"approval"`
}

// Absence says why a tasklet has no conversation text.
type Absence string

// The kinds of Absence.
const (
	// AbsenceForgotten is text that someone removed with "forget".
	AbsenceForgotten Absence = "forgotten"
	// AbsenceWithheld is a teammate's tasklet that was shared without its text.
	AbsenceWithheld Absence = "withheld"
	// AbsenceUnshared is a teammate's tasklet of which only the id has arrived.
	AbsenceUnshared Absence = "unshared"
	// AbsenceUnrecorded is a tasklet from a git-ai note that holds no messages.
	AbsenceUnrecorded Absence = "unrecorded"
)
