package arrival

import (
	"time"

	"github.com/tracelet/tracelet/core/internal/budget"
)

// Budgets of work. A search that a call's lines depend on, and that runs out of one, leaves the change unknown.
const (
	// searchTime is for all the searches of one call. OpenCode waits 5 seconds for its end.
	searchTime = 3 * time.Second
	// maxCommits is for a call that reads history. Git lists a million in about that time.
	maxCommits = max(1, 1_000_000/budget.Divisor)
	// maxHolders is the files that are read of those that hold some of a new file's lines.
	maxHolders = max(1, 64/budget.Divisor)
	// maxIgnored is the largest ignored file that is compared. Larger ones are logs and data.
	maxIgnored = 1 << 20
	// pathsPerCommand fit on a command line, also on Windows.
	pathsPerCommand = 100
)

// A call that runs git, but shows no sign of reading history, gets a glance at it in case a script did.
// Nothing depends on what the glance misses.
const (
	glanceCommits  = 1000
	glanceVersions = 32
	glanceRenames  = 16
	// maxStashes is noted at each call's start. A command that names an older one reads history.
	maxStashes = 32
	// maxMatches is the files that one wildcard names, and maxExports the places outside that are remembered to hold history.
	maxMatches, maxExports = 256, 64
	// maxTips is noted too. The other branches are searched as any ref is.
	maxTips = 500
	// maxMoves stands in for a reflog. Older commits count as brought by git, and claim nothing.
	maxMoves = max(1, 1000/budget.Divisor)
)
