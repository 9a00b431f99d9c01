package decisions

import (
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
)

// creditPrefix starts the last line of a generated section.
const creditPrefix = "From tasklet "

func when(t api.Tasklet) time.Time {
	parsed, _ := time.Parse(time.RFC3339, t.Timestamp) // Recording has checked it.
	return parsed
}

// escape keeps a line of a conversation from becoming a tag, a link, an image
// or a heading. Code spans stay as they are, since they show their text literally.
func escape(line string) string {
	pieces := strings.Split(line, "`")
	spans := len(pieces)%2 == 1 && !strings.Contains(line, "``")
	for i := range pieces {
		if i%2 == 0 || !spans {
			pieces[i] = strings.NewReplacer(`\`, `\\`, "<", `\<`, "](", `]\(`, "]:", `]\:`).Replace(pieces[i])
		}
	}
	if spans {
		line = strings.Join(pieces, "`")
	} else {
		line = strings.Join(pieces, "\\`")
	}
	if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "~~~") {
		return `\` + line
	}
	return line
}

func escapeAll(lines []string) []string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = escape(line)
	}
	return escaped
}

// sections cuts Markdown before each second-level heading that follows a blank
// line, and after each credit. Joined by blank lines they are the text again.
func sections(long string) []string {
	var all []string
	closed := true
	for paragraph := range strings.SplitSeq(long, "\n\n") {
		if closed || strings.HasPrefix(paragraph, "## ") {
			all = append(all, paragraph)
		} else {
			all[len(all)-1] += "\n\n" + paragraph
		}
		closed = creditOf(paragraph) != "" || paragraph == noDecisions
	}
	return all
}

// creditOf is the id with which a section ends, or empty.
func creditOf(section string) string {
	rest, ok := strings.CutPrefix(section[strings.LastIndexByte(section, '\n')+1:], creditPrefix)
	if id, _, cut := strings.Cut(rest, ","); ok && cut && len(id) == idLength {
		return id
	}
	return ""
}
