package arrival

// Thresholds of belief: how much must match before lines count as copied.
const (
	// minCopied is the fewest lines that do. A line or two are as likely to have been written again.
	minCopied = 3
	// A file that the command line does not name must share minNearCopied lines, and nearCopy of the one side or the other.
	minNearCopied = 8
	nearCopy      = 0.8
	// Or minWholeCopied, if that is nearCopy of all it has.
	minWholeCopied = 5
	// So many of a change's lines are searched for.
	sampled = 6
	// After this many new files without an original, the call is a generator, and the rest are sought only by name.
	maxMisses = 2
)
