package redact

import (
	"slices"
	"strings"
)

// commandIs reports whether the line names one of some programs shortly before a position.
func commandIs(text string, i int, programs ...string) bool {
	const longest = 512
	line := text[max(0, i-longest):i]
	line = strings.ReplaceAll(line, "\\\n", " ")
	line = line[strings.LastIndexAny(line, "\n|;&")+1:]
	return slices.ContainsFunc(programs, func(program string) bool { return strings.Contains(line, program) })
}

// userOption finds the password of curl -u user:password.
func userOption(text string, start, end int) span {
	if at(text, end) != ' ' || !commandIs(text, start, "curl ") {
		return span{}
	}
	from := end + 1
	if isQuote(at(text, from)) {
		from++
	}
	user, _, paired := strings.Cut(argument(text, from), ":")
	if !paired {
		return span{}
	}
	return passwordOption(text, from+len(user)+1)
}

// passwordOption is the password that starts at a position of a command line.
func passwordOption(text string, from int) span {
	if isQuote(at(text, from)) {
		from++
	}
	value := argument(text, from)
	if len(value) < 4 || placeholder(value) || value == "password" || value == "pass" {
		return span{}
	}
	return span{from, from + len(value), "password on a command line"}
}

func argument(text string, from int) string {
	value := text[from:min(len(text), from+longestValue)]
	if end := strings.IndexAny(value, " \t\r\n\"'`\\"); end >= 0 {
		return value[:end]
	}
	return value
}

// cookies finds the content of a Cookie header, if a value in it looks random.
func cookies(text string, from int) span {
	from = skip(text, from, blank)
	header := text[from:min(len(text), from+longestValue)]
	if end := strings.IndexAny(header, "\r\n\"'`\\"); end >= 0 {
		header = header[:end]
	}
	for cookie := range strings.SplitSeq(header, ";") {
		if _, value, _ := strings.Cut(cookie, "="); len(value) >= 16 && random(value) {
			return span{from, from + len(header), "cookie"}
		}
	}
	return span{}
}
