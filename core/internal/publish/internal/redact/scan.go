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
	atSign

	letter = lower | upper
	alnum  = letter | digit
	word   = alnum | joiner
	base64 = alnum | padding
)

var classes = [256]class{
	'-': joiner, '_': joiner, '.': dot, '+': padding, '/': padding, '=': padding, ' ': blank, '\t': blank, '@': atSign,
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

// skipBack returns the start of the run of the class that ends at i, as far as rules reach.
func skipBack(text string, i int, c class) int {
	for first := max(0, i-reach); i > first && classes[text[i-1]]&c != 0; {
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

// restOfLine is the text from i to the end of its line, as far as rules reach.
func restOfLine(text string, i int) string {
	line, _, _ := strings.Cut(text[min(i, len(text)):min(len(text), i+reach)], "\n")
	return line
}

// lineBefore is the text from the start of a line to i, as far as rules reach.
func lineBefore(text string, i int) string {
	line := text[max(0, i-reach):max(0, i)]
	return line[strings.LastIndexByte(line, '\n')+1:]
}

func indentAt(text string, i int) int { return skip(lineBefore(text, i), 0, blank) }

func atLineStart(text string, i int) bool { return only(lineBefore(text, i), blank) }

func atLineEnd(text string, i int) bool {
	c := at(text, skip(text, i, blank))
	return c == 0 || c == '\n' || c == '\r' || c == '#'
}

// skipSpace also passes the ends of lines.
func skipSpace(text string, i int) int {
	for end := i + reach; i < end && (is(text, i, blank) || at(text, i) == '\n' || at(text, i) == '\r'); {
		i++
	}
	return i
}

// scanner collects the secrets of one text.
type scanner struct {
	text  string
	spans []span
	// manifests is set once the text is seen to hold a Kubernetes Secret.
	manifests bool
}

func (s *scanner) add(found span) {
	if found.kind != "" {
		s.spans = append(s.spans, found)
	}
}

// builtIn visits each word, and tries the rules that such a word can start.
func builtIn(text string) []span {
	const yieldEvery = 1 << 20
	s := &scanner{text: text}
	for i, yielded := 0, 0; i < len(text); {
		if classes[text[i]]&alnum == 0 {
			if text[i] == ':' && (at(text, i+1) == '*' || is(text, i+1, digit)) {
				s.add(pgpass(text, i))
			}
			i++
			continue
		}
		end := skip(text, i, word)
		var found span
		if at(text, i-1) == '\\' { // The word may start with the letter of an escape such as \n.
			found = token(text, i+1, end)
		}
		if found.kind == "" {
			found = token(text, i, end)
		}
		if found.kind == "" {
			found = afterWord(text, i, end)
		}
		if s.add(found); found.kind == "" {
			s.around(i, end)
		}
		if i = max(end, found.end); i-yielded > yieldEvery {
			yielded = i
			runtime.Gosched() // Nothing preempts a goroutine in WebAssembly.
		}
	}
	s.tables()
	if s.manifests {
		s.yamlSecrets()
		s.jsonSecrets()
	}
	return s.spans
}

// afterWord finds a secret that directly follows the word.
func afterWord(text string, start, end int) span {
	if strings.HasPrefix(text[end:], "://") {
		return inURL(text, end+len("://"))
	}
	switch text[start:end] {
	case "Cookie", "cookie", "Set-Cookie", "set-cookie":
		if from, operator := valueAfter(text, end); operator == ":" {
			return cookies(text, pastQuote(text, from))
		}
	case "BEGIN":
		if at(text, start-1) != '_' {
			return privateKey(text, start)
		}
	case "Bearer", "bearer", "Basic", "Token", "token", "ApiKey", "Api-Key", "Bot", "SSWS":
		return authorization(text, start, end)
	case "IDENTIFIED", "identified":
		return identified(text, end)
	case "tcp":
		return beforeTCP(text, start)
	case "thin":
		return oracle(text, end)
	}
	return span{}
}

// around finds the secrets that the word announces, which may lie some way off.
func (s *scanner) around(start, end int) {
	text, name := s.text, s.text[start:end]
	if at(text, start-1) == '-' {
		s.add(option(text, start, end))
	}
	if name == "stringData" || name == "Secret" && strings.Contains(text[max(0, start-len(`kind\": \"  `)):start], "kind") {
		s.manifests = true
	}
	if at(text, end) == '(' || name == "auth" {
		s.login(start, end)
	}
	if strings.HasSuffix(name, "password-stdin") {
		named{s, "password", chosen, start, end}.nearby()
	}
	if r := roleIn(text, start, end); r != ordinary {
		named{s, name, r, start, end}.find()
	}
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
	case paired && password != "" && !placeholder(password) && !among(password, "password passwd pass"):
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
	to := skip(text[:min(len(text), from+4*longestValue)], from, word|dot|padding)
	value := strings.TrimRight(text[from:to], ".")
	found := len(value) >= 16 && random(value)
	if scheme := text[start:end]; !among(scheme, "bearer") {
		found = (found || scheme == "Basic" && len(value) >= 8 && only(value, base64) && has(value[1:], upper)) &&
			strings.Contains(lowerASCII(text[max(0, start-32):start]), "authorization")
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
	header := skip(text[:min(len(text), begin+longestGap)], begin, upper|digit|blank)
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
