package cli

import (
	"strconv"
	"strings"
)

// span is a run of lines that includes both ends. Zero means no bound.
type span struct{ start, end int }

// lineNumber reads a positive number that has no sign.
func lineNumber(text string) (int, bool) {
	number, err := strconv.ParseUint(text, 10, 30)
	return int(number), err == nil && number > 0
}

// parseSpan reads the numeric forms of git blame's -L.
func parseSpan(text string) (span, error) {
	invalid := usagef("-L %q is no range: use START,END or START,+COUNT, counting lines from 1", text)
	first, last, _ := strings.Cut(text, ",")
	start, ok := lineNumber(first)
	if first == "" && last != "" {
		start, ok = 1, true
	}
	if !ok {
		return span{}, invalid
	}
	if last == "" {
		return span{start: start}, nil
	}
	sign := last[0]
	if sign == '+' || sign == '-' {
		last = last[1:]
	}
	number, ok := lineNumber(last)
	switch {
	case !ok:
		return span{}, invalid
	case sign == '+':
		return span{start, start + number - 1}, nil
	case sign == '-':
		return span{max(1, start-number+1), start}, nil
	default:
		return span{min(start, number), max(start, number)}, nil
	}
}

// cutLocation splits FILE:LINE and FILE:START-END. Like grep's and compilers'
// output, the text may end in a colon.
func cutLocation(text string) (file string, lines span, ok bool) {
	text = strings.TrimSuffix(text, ":")
	colon := strings.LastIndexByte(text, ':')
	if colon <= 0 {
		return "", span{}, false
	}
	first, last, ranged := strings.Cut(text[colon+1:], "-")
	if !ranged {
		last = first
	}
	start, startOK := lineNumber(first)
	end, endOK := lineNumber(last)
	return text[:colon], span{min(start, end), max(start, end)}, startOK && endOK
}

func (s span) String() string {
	if s.start == s.end {
		return strconv.Itoa(s.start)
	}
	return strconv.Itoa(s.start) + "-" + strconv.Itoa(s.end)
}
