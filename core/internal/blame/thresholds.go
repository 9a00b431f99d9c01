package blame

import "time"

// Thresholds of belief: how much must match before a line gets an owner. Changing one changes maps,
// so algorithm must grow with it. A weight is a count of letters and digits.
const (
	distinctLine    = 20              // Two authors are unlikely to write the same line of this weight.
	distinctRun     = 50              // A run of lines of this weight is no coincidence, wherever it stands.
	survivingWeight = 2 * distinctRun // A witness with this much in believed hunks was not discarded.

	presentShare = 0.5  // With less of a hunk present, what matches may be stray common lines.
	editedShare  = 0.75 // An edited line is weaker proof than a kept one, and counts for this much of its weight.
	closeEdit    = 0.75 // Where no line of a hunk is kept, each must resemble its source this closely.
	movedEdit    = 0.6  // Only its place ties a line to a moved block, so it must resemble more than diff.Align asks.
	tieMargin    = 0.03 // Breaks ties of resemblance: the latest witness, then a parent, then older witnesses.

	renameOverlap = 0.5 // The share of a deleted file that a new one needs to be its rename, as in git.
	copyOverlap   = 0.8 // A copy needs more, since files that exist side by side often share boilerplate.
	minCopyLines  = 3   // Files with fewer distinct lines are alike by chance.

	clockSkew = 5 * time.Minute // The clocks of an author and a forge may be this far apart.
)
