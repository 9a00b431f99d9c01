package past

import "time"

// Limits on work and memory.
const (
	// maxFile is the largest version that is stored, as in recording.
	maxFile = 8 << 20
	// maxHeld is the bytes of a session's edits that wait to be placed, and of a window's texts.
	maxHeld = 16 << 20
	// maxTexts is the bytes of versions kept at hand.
	maxTexts = 32 << 20
	// maxCandidates is the versions of git's that an edit is tried on. If none fits, only its hunks are kept.
	maxCandidates = 12
	// maxDepth is how far below a folder transcripts are sought.
	maxDepth = 8
	// minCounting is the least time for counting the lines that now have an answer.
	minCounting = 3 * time.Second
)

// Thresholds of belief that a folder was a copy of this repository. A weight is a count of letters and digits.
const (
	// provingWeight of an edit's new lines are in a version of that file here.
	provingWeight = 100
	// Or all of them are, and they have leastWeight, in a file that has the rest of the edit's lines too.
	leastWeight = 15
)
