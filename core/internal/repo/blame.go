package repo

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tracelet/tracelet/core/internal/objects"
)

// Origin is a file in a commit that git blames for some lines.
type Origin struct {
	Commit objects.ID
	Path   string
	// Parent and ParentPath are the file's version before, if it has one.
	Parent     objects.ID
	ParentPath string
}

// Blamed is a run of lines, counted from 0, that starts at At in the blamed version and at From in its origin.
type Blamed struct {
	Origin
	From, At, Count int
}

// Blame is git's own answer, newest origin first. It goes no further back than
// the boundary's commits. Given some lines, in order and counted from 0, it keeps to them.
func (r *Repo) Blame(commit objects.ID, path string, boundary []objects.ID, only []int) ([]Blamed, error) {
	// The user's settings would make the lines differ from those that other readers of a note see.
	args := []string{"blame", "--incremental", "--no-textconv", "--no-ignore-revs-file"}
	const maxRanges = 200 // Of a command line.
	var ranges []string
	for start, end := 0, 0; start < len(only); start = end {
		for end++; end < len(only) && only[end] <= only[end-1]+1; {
			end++
		}
		ranges = append(ranges, fmt.Sprintf("-L%d,%d", only[start]+1, only[end-1]+1))
	}
	if len(ranges) <= maxRanges {
		args = append(args, ranges...)
	}
	args = append(args, commit.String())
	for _, id := range boundary {
		args = append(args, "^"+id.String())
	}
	out, err := r.git(append(args, "--", path)...)
	return parseBlame(out), err
}

// parseBlame reads entries that start with a commit and three numbers, and end with a file's name.
func parseBlame(out []byte) (runs []Blamed) {
	var run Blamed
	for _, line := range lines(out) {
		word, rest, _ := strings.Cut(line, " ")
		switch {
		case run.Commit.IsZero():
			run.Commit, _ = objects.ParseID(word) // Anything else is no entry.
			for _, field := range []*int{&run.From, &run.At, &run.Count} {
				word, rest, _ = strings.Cut(rest, " ")
				*field, _ = strconv.Atoi(word)
			}
		case word == "previous":
			word, rest, _ = strings.Cut(rest, " ")
			run.Parent, _ = objects.ParseID(word)
			run.ParentPath = unquote(rest)
		case word == "filename":
			if run.From, run.At, run.Path = run.From-1, run.At-1, unquote(rest); run.From >= 0 && run.At >= 0 {
				runs = append(runs, run)
			}
			run = Blamed{}
		}
	}
	return runs
}

// unquote reads a name as git prints it. Its escapes are Go's, but bytes that are not UTF-8 may stand as they are.
func unquote(name string) string {
	rest, quoted := strings.CutPrefix(name, `"`)
	if !quoted {
		return name
	}
	var plain []byte
	for rest = strings.TrimSuffix(rest, `"`); rest != ""; {
		if value, _, tail, err := strconv.UnquoteChar(rest, '"'); rest[0] == '\\' && err == nil {
			plain, rest = append(plain, byte(value)), tail
		} else {
			plain, rest = append(plain, rest[0]), rest[1:]
		}
	}
	return string(plain)
}
