package arrival

// Thresholds of belief: how much must match before lines count as copied.
const (
	// minCopied is the fewest lines that do. A line or two are as likely to have been written again.
	minCopied = 3
	// A file that the command line does not name must share minNearCopied lines, and nearCopy of the one side or the other.
	minNearCopied = 8
	nearCopy      = 0.8
	// A file that holds minSampled of a change's sampled lines may be its original.
	sampled, minSampled = 6, 2
	// After this many new files without an original, the call is a generator, and the rest are sought only by name.
	maxMisses = 2
)
