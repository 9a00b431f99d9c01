package api

// VerifyParams are the parameters of "verify".
type VerifyParams struct {
	Where
	// Repair mends what can be mended. What is damaged is set aside, never deleted.
	Repair bool `json:"repair,omitempty"`
}

// GCParams are the parameters of "gc".
type GCParams struct {
	Where
	// DropAbandonedBefore is a time. Tasklets that ended before it are dropped
	// if no commit, stash or work tree holds anything of them.
	DropAbandonedBefore string `json:"drop_abandoned_before,omitempty"`
	// Now drops unneeded objects without a grace period. No agent may be at work.
	Now bool `json:"now,omitempty"`
	// DryRun changes nothing.
	DryRun bool `json:"dry_run,omitempty"`
}

// Unjudged is a tasklet that was kept because it could not be proved abandoned.
type Unjudged struct {
	Tasklet string `json:"tasklet"`
	Reason  string `json:"reason"`
}

// Collected is the result of "gc".
type Collected struct {
	// BytesBefore and BytesAfter are the size of the store's files, each rounded up to 4 KiB.
	BytesBefore int64 `json:"bytes_before"`
	BytesAfter  int64 `json:"bytes_after"`
	// Objects are kept and DroppedObjects gone. WaitingObjects go in a gc an
	// hour or more later, unless they are needed by then. In a dry run the
	// objects of the tasklets to be dropped still count as kept.
	Objects        int `json:"objects"`
	WaitingObjects int `json:"waiting_objects"`
	DroppedObjects int `json:"dropped_objects"`
	// Leftovers counts the other files that were removed.
	Leftovers int `json:"leftovers"`
	// Dropped is the abandoned tasklets, newest first and without their prompts.
	Dropped  []Tasklet  `json:"dropped"`
	Unjudged []Unjudged `json:"unjudged,omitempty"`
}

// DiskUse is the size of a store's files in bytes, each rounded up to 4 KiB, and what takes it.
type DiskUse struct {
	Bytes  int64 `json:"bytes"`
	Budget int64 `json:"budget"`
	// Versions is the versions of files and the checkpoints. Spare is the latest copy of each large file that no agent touched.
	Versions      int64 `json:"versions"`
	Spare         int64 `json:"spare"`
	Conversations int64 `json:"conversations"`
	Attribution   int64 `json:"attribution"`
	// Shared is what sync has received, and its mirrors.
	Shared int64 `json:"shared"`
	Caches int64 `json:"caches"`
	Other  int64 `json:"other"`
}
