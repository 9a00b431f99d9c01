package blame

import "github.com/tracelet/tracelet/core/internal/budget"

// Budgets of searches. One that runs out leaves its lines untraced, so changing these changes maps, and algorithm must grow.
const (
	maxRounds          = max(1, 6/budget.Divisor)   // Searches for witnesses in one pass. Each looks up the lines that the last left open.
	maxCandidates      = max(1, 12/budget.Divisor)  // This clone's witnesses in one round. Each costs an alignment.
	recentWindows      = max(1, 2/budget.Divisor)   // A file's newest windows, offered even if every line that they wrote has been edited.
	identicalWindows   = max(1, 4/budget.Divisor)   // Windows that saw the very same content. They seldom disagree.
	baseWindows        = max(1, 8/budget.Divisor)   // Windows searched for one on the same parent. Work on other branches can come between.
	interruptedWindows = max(1, 4/budget.Divisor)   // Windows searched for an interrupted change, which is recorded right after its interrupter.
	contentWindows     = max(1, 24/budget.Divisor)  // Windows read in a search by content. Each can hold many changes.
	maxShared          = max(1, 48/budget.Divisor)  // Teammates' witnesses read in such a search. Each holds only one.
	maxVoters          = max(1, 64/budget.Divisor)  // Marks looked up in such a search. They are hashes, so the lowest are a fair sample.
	maxVotes           = max(1, 24/budget.Divisor)  // Records taken for one mark. A line that is in more tells little.
	maxCopies          = 100                        // Copies of a line that are counted. More are not told apart.
	maxExamined        = 1000                       // Equal lines looked at to count them, which would otherwise be quadratic.
	maxCompared        = max(1, 100/budget.Divisor) // Files read in search of a rename, a copy or a move. A commit can change thousands.
	maxAligned         = max(1, 8/budget.Divisor)   // Those of them that are aligned token by token, which costs far more.
	maxNeighbour       = 8 << 20                    // Bytes of another work tree file searched for moved lines. Larger ones are data.
	maxLookedBehind    = max(1, 16/budget.Divisor)  // Commits without a note that one blame looks behind. Each can take a `git blame`.
	maxSharedRuns      = 1 << 18                    // Runs in a teammate's map. Spans that repeat the parent's could multiply in every commit.
)

// Budgets that change no map of this clone.
const (
	excerptContext = 3        // Lines sent on each side of a hunk, to show where it stood.
	maxExcerpt     = 20_000   // Lines in an excerpt, so that a generated file does not swell the shared ref.
	maxTouching    = 100      // Changes to one file that are played to say who made each line of a diff.
	walkSteps      = 24       // Commits walked before asking git, which walks ten times faster but must be started.
	maxListed      = 10_000   // Commits that git lists when asked about one, so that its ancestors need no asking.
	maxWarmed      = 32       // Files that Warm tries. Its deadline seldom allows more.
	savedNewest    = 4        // A file's newest maps go to disk, since its next walk reaches them first.
	savedStride    = 64       // So does one in this many on the way, for walks that start further back or were cancelled.
	maxCachedRuns  = 600_000  // Runs kept in memory between calls. A module's memory never shrinks.
	textBytes      = 24 << 20 // Parsed texts kept, for the same reason. Each is needed again as a parent or a witness.
	smallBytes     = 4 << 20  // Commits kept, and maps of notes, which are small.
)
