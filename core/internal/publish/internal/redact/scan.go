package redact

import (
	"runtime"
	"strings"
)

// class is a set of kinds of byte.
type class uint8

const (
	lower class = 1 << iota
	upper
	digit
	joiner // - _
	dot
	padding // + / =
	blank

	letter = lower | upper
	alnum  = letter | digit
	word   = alnum | joiner
	base64 = alnum | padding
)

var classes = [256]class{
	'-': joiner, '_': joiner, '.': dot, '+': padding, '/': padding, '=': padding, ' ': blank, '\t': blank,
	'0': digit, digit, digit, digit, digit, digit, digit, digit, digit, digit,
	'A': upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
	upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
	'a': lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
	lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
}

// at is zero outside the text.
func at(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func is(text string, i int, c class) bool { return classes[at(text, i)]&c != 0 }

// skip returns the first position from i on whose byte is not in the class.
func skip(text string, i int, c class) int {
	for i < len(text) && classes[text[i]]&c != 0 {
		i++
	}
	return i
}

// skipBack returns the start of the run of the class that ends at i.
func skipBack(text string, i int, c class) int {
	for i > 0 && classes[text[i-1]]&c != 0 {
		i--
	}
	return i
}

func has(text string, c class) bool {
	for i := range len(text) {
		if classes[text[i]]&c != 0 {
			return true
		}
	}
	return false
}

func only(text string, c class) bool { return skip(text, 0, c) == len(text) }

// builtIn visits each word, and tries the rules that such a word can start.
func builtIn(text string) []span {
	const yieldEvery = 1 << 20
	var spans []span
	for i, yielded := 0, 0; i < len(text); {
		if classes[text[i]]&alnum == 0 {
			i++
			continue
		}
		end := skip(text, i, word)
		if dull(text, i, end) {
			i = end
			continue
		}
		found := token(text, i, end)
		if found.kind == "" && text[i-min(i, 1)] == '\\' { // The word starts with the letter of an escape such as \n.
			found = token(text, i+1, end)
		}
		if found.kind == "" {
			found = afterWord(text, i, end)
		}
		if i = end; found.kind != "" {
			spans, i = append(spans, found), max(end, found.end)
		}
		if i-yielded > yieldEvery {
			yielded = i
			runtime.Gosched() // Nothing preempts a goroutine in WebAssembly.
		}
	}
	return spans
}

// dull rules out most words by their length and their neighbours, which is where the speed comes from.
func dull(text string, start, end int) bool {
	if end-start >= longWord || text[start] == 'p' && at(text, start-1) == '-' {
		return false
	}
	switch at(text, end) {
	case ':', '=', '"', '\'', '`', '\\', ']', '>', '*':
		return false
	case '.':
		return end-start > len("nhooks") // The longest word before a prefix's dot, after an escape's letter.
	case ' ', '\t':
		next := at(text, skip(text, end, blank))
		return next != '=' && next != ':' && next != 'i' && next != 's' && text[start]|0x20 != 'b' && at(text, start-1) != '-'
	}
	return true
}

// afterWord finds a secret that the word introduces.
func afterWord(text string, start, end int) span {
	switch name := text[start:end]; {
	case at(text, end) == ':' && strings.HasPrefix(text[end:], "://"):
		return inURL(text, end+len("://"))
	case at(text, start-1) == '-' && (name == "u" || name == "user"):
		return userOption(text, start, end)
	case name[0] == 'p' && strings.HasSuffix(text[:start], " -") && commandIs(text, start, "mysql", "mariadb"):
		return passwordOption(text, start+1)
	case (name == "Cookie" || name == "cookie" || name == "Set-Cookie" || name == "set-cookie") && at(text, end) == ':':
		return cookies(text, end+1)
	case len(name) < len("pwd"):
		return span{}
	case name == "BEGIN" && at(text, start-1) != '_':
		return privateKey(text, start)
	case name == "Bearer" || name == "bearer" || name == "Basic":
		return authorization(text, start, end)
	}
	return assignment(text, start, end)
}

// inURL finds the password of scheme://user:password@host, or a token in the user's place.
func inURL(text string, start int) span {
	const longest = 512
	authority := text[start:min(len(text), start+longest)]
	if end := strings.IndexAny(authority, " \t\r\n/\"'`<>\\"); end >= 0 {
		authority = authority[:end]
	}
	last := strings.LastIndexByte(authority, '@')
	if last < 0 {
		return span{}
	}
	user, password, paired := strings.Cut(authority[:last], ":")
	switch {
	case strings.ContainsAny(user, "?#"):
	case paired && password != "" && !placeholder(password) && password != "password" && password != "pass":
		return span{start + len(user) + 1, start + last, "password in a URL"}
	case !paired && len(user) >= 20 && random(user):
		return span{start, start + last, "token in a URL"}
	}
	return span{}
}

// authorization finds the credentials of an HTTP Authorization header.
func authorization(text string, start, end int) span {
	from := skip(text, end, blank)
	if from == end {
		return span{}
	}
	to := skip(text, from, word|dot|padding)
	value := strings.TrimRight(text[from:to], ".")
	found := len(value) >= 16 && random(value)
	if text[start:end] == "Basic" {
		found = len(value) >= 8 && only(value, base64) && has(value[1:], upper) &&
			strings.Contains(lowerASCII(text[max(0, start-24):start]), "authorization")
	}
	if !found {
		return span{}
	}
	return span{from, from + len(value), "authorization header"}
}

// privateKey finds the body of a PEM, OpenSSH or PGP private key. The body
// ends at its last run of base64, so a key that was cut short goes too, and
// code that only names the header stays.
func privateKey(text string, begin int) span {
	const longestGap, shortestRun = 160, 20
	header := skip(text, begin, upper|digit|blank)
	if at(text, header) != '-' || !strings.Contains(text[begin:header], "PRIVATE KEY") {
		return span{}
	}
	var found span
	body := skip(text, header, joiner)
	for i, last := body, body; i < len(text) && i-last < longestGap; {
		end := skip(text, i, base64)
		switch run := text[i:end]; {
		case text[i] == '\\':
			end = i + 2
		case run == "END" || run == "BEGIN":
			if found.kind != "" && run == "END" {
				found.end = max(found.end, lastBase64(text, found.end, i))
			}
			return found
		case len(run) >= shortestRun && (has(run, digit|padding) || len(run) >= 2*shortestRun) && has(run, upper):
			if found.kind == "" {
				found = span{start: i, kind: "private key"}
			}
			found.end, last = end, end
		}
		i = max(end, i+1)
	}
	return found
}

// lastBase64 finds the end of a key's short last line.
func lastBase64(text string, from, to int) int {
	for to > from && (!is(text, to-1, base64) || text[to-1] == '+' || at(text, to-2) == '\\') {
		to--
	}
	return to
}
