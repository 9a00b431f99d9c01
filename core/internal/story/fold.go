// Package story decides what a reader of a conversation sees first: what is folded away, and how the tests went. It is pure.
package story

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tracelet/tracelet/core/internal/api"
)

const (
	// shortestPaste is the fewest lines of output or code that are worth folding.
	shortestPaste = 6
	// A prompt with more lines in sight than longest keeps its head and tail, where people say what they want.
	longest, head, tail = 30, 12, 3
	// widest is the most bytes in a line that someone typed.
	widest = 3000

	output = "pasted output"
)

// printed matches the start of a line that a program wrote: a time, a level, a frame, a place in a file, a diff or a table.
var printed = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(\[?\d{4}[-/]\d\d[-/]\d\d|\[?\d\d:\d\d:\d\d|\[[\w:. -]{2,}\] |(TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|FAIL|FAILED|PASS)\b|` +
		`Traceback |File "|at \S+.*:\d|goroutine \d|panic:|[\w.]*(Error|Exception|error|warning)(\[\w+\])?:|npm (ERR|warn|error)|ok\s+\S+/|` +
		`\S+\.\w+:\d+|[\w./*()-]+\(.*\)$|(---|===|\+\+\+|@@|\$|>>>) |diff --git|\d+\s*[|→]|["{}\]│┃├└┌╭╰⎿✓✔✗✘❯]|\w+=\S)`)
})

// Fold cuts a prompt into what is read and what is folded away. It gives nil if nothing is.
func Fold(text string) []api.Part {
	var parts []api.Part
	lines := slices.Collect(strings.Lines(text))
	f := folder{lines: lines, unclosed: map[string]bool{}}
	open := 0
	for i := 0; i < len(lines); {
		taken, name, rest := f.at(i)
		if name == "" {
			i += taken
			continue
		}
		folded := strings.Join(lines[i:i+taken], "")
		parts = append(append(parts, read(lines[open:i])...), fold(name, folded[:len(folded)-len(rest)]))
		if i += taken; rest != "" {
			i--
			lines[i] = rest
		}
		open = i
	}
	parts = shortened(append(parts, read(lines[open:])...))
	if !slices.ContainsFunc(parts, func(p api.Part) bool { return p.Folded != "" }) {
		return nil
	}
	return parts
}

type folder struct {
	lines []string
	// unclosed has the ends that were looked for in vain, so that none is looked for twice.
	unclosed map[string]bool
}

// at tells how many lines belong together from line i on, and their name if they fold. rest is the end of the last one that does not.
func (f folder) at(i int) (taken int, name, rest string) {
	line := strings.TrimSpace(f.lines[i])
	if w, ok := wrapperAt(line); ok {
		if w.end == "" {
			return len(f.lines) - i, w.name, ""
		}
		if taken, rest := f.through(i, w.end); taken > 0 || w.end == "\n" {
			return max(taken, 1), w.name, rest
		}
	}
	if strings.HasPrefix(line, "```") && strings.Count(line, "```") == 1 {
		if taken, rest := f.through(i+1, "```"); taken > shortestPaste {
			return taken + 1, "pasted block", rest
		} else if taken > 0 {
			return taken + 1, "", ""
		}
	}
	if len(line) > widest && strings.Count(line, " ") < len(line)/12 {
		return 1, "pasted data", ""
	}
	if taken = f.output(i); taken >= shortestPaste {
		return taken, output, ""
	}
	return 1, "", ""
}

// through counts the lines from i to the first that holds end, and gives what follows end there.
func (f folder) through(i int, end string) (taken int, rest string) {
	for j := i; j < len(f.lines) && !f.unclosed[end]; j++ {
		if _, rest, found := strings.Cut(f.lines[j], end); found {
			if strings.TrimSpace(rest) == "" {
				rest = ""
			}
			return j - i + 1, rest
		}
	}
	f.unclosed[end] = true
	return 0, ""
}

// output counts the lines that a program printed from i on. Blank and indented ones may lie between, but nothing that someone may have typed.
func (f folder) output(i int) (taken int) {
	const enough = 80
	for j := i; j < len(f.lines); j++ {
		line := strings.TrimRight(f.lines[j], " \t\r\n")
		switch {
		case line != "" && printed().MatchString(line[:min(len(line), enough)]):
			taken = j - i + 1
		case j == i || j-i-taken >= shortestPaste || line != "" && line[0] != ' ' && line[0] != '\t':
			return taken
		}
	}
	return taken
}

// read gives each line that stays in sight a part of its own.
func read(lines []string) (parts []api.Part) {
	for _, line := range lines {
		parts = append(parts, api.Part{Text: line})
	}
	return parts
}

// shortened folds the middle of a prompt that is still long, and joins the lines that are left.
func shortened(parts []api.Part) (joined []api.Part) {
	var seen []int
	for i, part := range parts {
		if part.Folded == "" {
			seen = append(seen, i)
		}
	}
	text := func(parts []api.Part) string {
		var all strings.Builder
		for _, part := range parts {
			all.WriteString(part.Text)
		}
		return all.String()
	}
	if len(seen) > longest {
		from, to := seen[head], seen[len(seen)-tail]
		parts = slices.Replace(parts, from, to, fold("more text", text(parts[from:to])))
	}
	for _, part := range parts {
		if last := len(joined) - 1; last >= 0 && part.Folded == "" && joined[last].Folded == "" {
			joined[last].Text += part.Text
		} else {
			joined = append(joined, part)
		}
	}
	return joined
}

func fold(name, text string) api.Part {
	if lines := strings.Count(strings.TrimSpace(text), "\n") + 1; lines > 1 {
		name = fmt.Sprintf("%s, %d lines", name, lines)
	}
	return api.Part{Text: text, Folded: name}
}
