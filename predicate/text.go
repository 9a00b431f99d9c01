package predicate

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/beevik/etree"
)

// spaces is XML's white space.
const spaces = " \t\r\n"

// collapse is what a schema does to text before it measures it.
func collapse(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(spaces, r) }), " ")
}

// rawText joins an element's text across comments and CDATA sections.
func rawText(e *etree.Element) string {
	var text strings.Builder
	for _, token := range e.NotNil().Child {
		if data, ok := token.(*etree.CharData); ok {
			text.WriteString(data.Data)
		}
	}
	return text.String()
}

// textOf takes the file's layout out of an element's text, unless xml:space forbids it.
func textOf(e *etree.Element) string {
	if space, _ := attribute(e, "xml:space"); space == "preserve" {
		return rawText(e)
	}
	if e != nil && e.Tag == "long" {
		return dedent(rawText(e))
	}
	return unwrap(rawText(e))
}

// unwrap joins indented lines into one.
func unwrap(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.Trim(line, spaces); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, " ")
}

// dedent drops blank lines at both ends and the indentation that all lines
// share, which Markdown would take for code. Text on the tag's own line has none to share.
func dedent(text string) string {
	lines := strings.Split(strings.TrimRight(text, spaces), "\n")
	lines[0] = strings.TrimLeft(lines[0], " \t")
	margin, seen := "", false
	for _, line := range lines[1:] {
		body := strings.TrimLeft(line, " \t")
		if body == "" {
			continue
		}
		if !seen {
			margin, seen = line[:len(line)-len(body)], true
		}
		for !strings.HasPrefix(line, margin) {
			margin = margin[:len(margin)-1]
		}
	}
	for i := 1; i < len(lines); i++ {
		if body, ok := strings.CutPrefix(lines[i], margin); ok {
			lines[i] = body
		} else {
			lines[i] = ""
		}
	}
	for len(lines) > 1 && strings.Trim(lines[0], " \t") == "" {
		lines = lines[1:]
	}
	return strings.Join(lines, "\n")
}

var timestamp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{4})-?(\d\d)-?(\d\d)(?:[Tt ]([01]\d|2[0-3]):?([0-5]\d)(?::?([0-5]\d)(?:[.,](\d+))?)?` +
		`(?: ?(?:[Zz]|UTC|([+-])([01]\d|2[0-3])(?::?([0-5]\d))?))?)?$`)
})

// parseTime reads the calendar forms of ISO 8601. A time without a zone is UTC.
func parseTime(text string) (time.Time, bool) {
	match := timestamp().FindStringSubmatch(collapse(text))
	if match == nil {
		return time.Time{}, false
	}
	match[7] = (match[7] + "000000000")[:9]
	number := func(group int) int {
		n, _ := strconv.Atoi(match[group]) // An absent group is zero.
		return n
	}
	offset := time.Duration(number(9))*time.Hour + time.Duration(number(10))*time.Minute
	if match[8] == "-" {
		offset = -offset
	}
	local := time.Date(number(1), time.Month(number(2)), number(3), number(4), number(5), number(6), number(7), time.UTC)
	if int(local.Month()) != number(2) || local.Day() != number(3) {
		return time.Time{}, false
	}
	return local.Add(-offset), true
}
