package redact

import "strings"

// reach is how far a rule looks from the word that starts it, which keeps the scan linear.
const reach = 400

// named seeks the value of a name such as DB_PASSWORD, in each of the ways that languages give one.
type named struct {
	*scanner
	name       string
	role       role
	start, end int
}

func (n named) find() {
	text := n.text
	after := pastQuote(text, n.end)
	from, operator := valueAfter(text, n.end)
	switch {
	case at(text, n.start-1) == '<':
		n.element()
	case at(text, n.end) == ':' && n.inExpansion():
		n.expansion()
	case operator != "":
		n.assignment(from, operator)
	case at(text, n.end) == '(':
		n.setter()
	default:
		n.pair(after)
		n.record(after)
		n.spaced(after)
		n.fallback(after)
	}
	if n.role >= issued {
		n.nearby()
	}
}

// take hides a literal if it is a secret.
func (n named) take(l literal, c certainty) {
	if secret(n.name, n.role, l.value, c) {
		n.add(span{l.start, l.start + len(l.value), "value of " + n.name})
	}
}

// takeString is take for code, where a bare word is a variable.
func (n named) takeString(i int, c certainty) {
	if l := literalAt(n.text, i); l.quoted {
		n.take(l, c)
	}
}

// takeWord is take for a place where a bare word stands for itself.
func (n named) takeWord(i int, c certainty) {
	l := wordAt(n.text, i)
	if l.quoted || !strings.ContainsAny(l.value, "([{<>") && at(l.value, 0) != '-' {
		n.take(l, c)
	}
}

func (n named) assignment(from int, operator string) {
	text := n.text
	c := assigned
	switch operator {
	case ":":
		c = labelled
	case "==", "===", "!=", "!==":
		n.takeString(from, guessed)
		return
	}
	rest := strings.TrimSpace(restOfLine(text, from))
	if rest == `"""` || rest == "'''" || rest == "`" || rest == "(" || rest == "[" || strings.HasPrefix(rest, "<<") {
		n.lines(from)
	}
	if len(rest) <= 2 && strings.Trim(rest, "|>+-(\\{") == "" {
		n.below(from, rest, operator)
		return
	}
	l := literalAt(text, from)
	setting := !has(n.name, lower) && (operator == ":" || operator == "=" && from == n.end+1) ||
		operator == "=" && from == n.end+1 && n.inSettings(l.next)
	constant := only(l.value, digit) && at(text, l.next) == ';' && at(text, from-1) == ' '
	switch {
	case l.quoted:
		n.take(l, c)
	case n.role == chosen && n.wholeLine(from, operator):
		n.take(literal{value: strings.Fields(rest)[0], start: from}, assigned)
	case !constant && bareSecret(l.value, n.role, setting, at(text, l.next)):
		n.take(l, assigned)
	default:
		if strings.HasPrefix(text[from:], "${") {
			if name := skip(text, from+2, word|dot); at(text, name) == ':' {
				named{n.scanner, n.name, n.role, from + 2, name}.expansion()
			}
		}
		n.wrapped(from)
		n.fallback(from)
	}
}

// wholeLine reports whether the line is a setting of a .env or YAML file whose value is one word, which may hold any mark.
func (n named) wholeLine(from int, operator string) bool {
	line, _, _ := strings.Cut(restOfLine(n.text, from), " #")
	value := strings.TrimSpace(line)
	if before := strings.Trim(lineBefore(n.text, n.start), " \t-+"); before != "" && before != "export" ||
		value == "" || strings.ContainsAny(value, " \t\\`\"'") || strings.IndexByte(",;({[", value[len(value)-1]) >= 0 {
		return false
	}
	switch {
	case operator == "=" && from == n.end+1 && !has(n.name, lower):
		return has(value, digit) && has(value, letter) && value[len(value)-1] != ')'
	case operator != ":" || !is(value, 0, alnum) || isType(value):
		return false
	case only(value, lower):
		return len(value) >= 8 && roleOf(value) == ordinary && !among(value, "undefined encrypted password nullable sensitive")
	}
	return has(value, digit) && has(value, letter) && strings.ContainsAny(value, "!@#$%^&*") && !strings.ContainsAny(value, ".<")
}

// lines finds the values that fill the lines after an opening mark: a here-document, a long string or a list.
func (n named) lines(from int) {
	text := n.text
	for i := from + len(restOfLine(text, from)); i < min(len(text), from+longestValue); {
		l := literalAt(text, skipSpace(text, i))
		if i = l.next; at(text, i) == ',' && l.quoted {
			i++
		}
		if !atLineEnd(text, i) || !secret(n.name, n.role, l.value, guessed) || !l.quoted && (text[from] == '(' || text[from] == '[') {
			return
		}
		n.take(l, guessed)
	}
}

// inSettings reports whether name=value is a flag, part of a connection string, or a line of a properties file.
func (n named) inSettings(valueEnd int) bool {
	before := at(n.text, n.start-1)
	line := skipBack(n.text, n.start, word|dot)
	return before == '-' || before == ';' || before == '.' && atLineStart(n.text, line) && atLineEnd(n.text, valueEnd) &&
		!among(n.text[line:skip(n.text, line, word)], "self this")
}

// below finds a value that starts on the next line: a block scalar, a wrapped line, or a mapping with a value or a default.
func (n named) below(from int, mark, operator string) {
	text := n.text
	first := from + len(restOfLine(text, from)) + 1
	if first >= len(text) {
		return
	}
	i := skip(text, first, blank)
	if mark != "" && (mark[0] == '|' || mark[0] == '>') {
		for indent := i - first; indent > indentAt(text, n.start) && i-first >= indent && i < min(len(text), from+longestValue); i = skip(text, first, blank) {
			line := restOfLine(text, i)
			n.take(literal{value: strings.TrimSpace(line), start: i}, labelled)
			first = i + len(line) + 1
		}
		return
	}
	l := literalAt(text, i)
	switch {
	case l.quoted && at(text, skip(text, l.next, blank)) != ':' && (operator != ":" || i-first > indentAt(text, n.start)):
		n.take(l, labelled)
	case operator == ":" && !l.quoted && atLineEnd(text, l.next) && !strings.Contains(l.value, "=") && bareSecret(l.value, n.role, false, 0):
		n.take(l, guessed)
	case i-first > indentAt(text, n.start):
		n.sibling(i, i-first)
		if operator != ":" {
			n.wrapped(i)
			n.fallback(i)
		}
	}
}

// inExpansion reports whether the name is that of ${NAME:-default} in a shell or ${a.name:default} in Spring.
func (n named) inExpansion() bool {
	return strings.HasSuffix(n.text[:skipBack(n.text, n.start, word|dot)], "${")
}

func (n named) expansion() {
	from := n.end + 1
	switch at(n.text, from) {
	case '?', '+':
		return
	case '-', '=':
		from++
	}
	n.untilBrace(from)
}

func (n named) untilBrace(from int) {
	if value, _, closed := strings.Cut(restOfLine(n.text, from), "}"); closed && !isQuote(at(value, 0)) {
		n.take(literal{value: value, start: from}, labelled)
	} else {
		n.takeString(from, labelled)
	}
}

// spaced finds a value that only a space parts from its name: ENV NAME value, --password value, PASSWORD 'value'.
func (n named) spaced(after int) {
	text := n.text
	from := skip(text, after, blank)
	if from == after {
		return
	}
	if at(text, from) == '\\' && atLineEnd(text, from+1) {
		from = skipSpace(text, from+1)
	}
	line := lineBefore(text, n.start)
	line = line[:strings.LastIndexAny(line, " \t\"'`(")+1]
	if after > n.end {
		line = strings.TrimRight(line, `"'`)
	}
	words := strings.Fields(line)
	for len(words) > 0 && words[len(words)-1][0] == '-' {
		words = words[:len(words)-1]
	}
	l := wordAt(text, from)
	last, setter := atLineEnd(text, l.next), ""
	if len(words) > 0 {
		setter = words[len(words)-1]
	}
	switch {
	case at(text, n.start-1) == '-':
		if l.quoted || has(l.value, lower|digit) && !strings.HasPrefix(l.value, "id=") && !among(l.value, proseWords) && !strings.HasPrefix(n.name, "no-") && !strings.HasPrefix(n.name, "ask-") {
			n.takeWord(from, assigned)
		}
	case setter == "set" && among(l.value, "--body -b --value"):
		n.takeWord(skip(text, l.next, blank), assigned)
	case setter == "ENV", among(setter, "setx setenv"), setter == "set" && strings.Contains(line, "set -"),
		among(n.name, "requirepass masterauth") && last,
		n.name == "password" && len(words) >= 2 && words[len(words)-2] == "login" && (len(words) == 2 || strings.Contains(line, "machine ") || words[0] == "default"),
		n.name == "password" && len(words) == 0 && last && strings.Contains(text[max(0, n.start-reach/2):n.start], "machine "):
		n.takeWord(from, assigned)
	case l.quoted && after == n.end && !insideString(line, text[l.start-1]) && (len(words) == 0 || !has(n.name, lower) || among(setter, "with encrypted set")):
		n.take(l, labelled)
	case l.quoted && !insideString(line, text[l.start-1]), len(words) == 0 && last, among(setter, "set config add put with proxy_set_header"):
		n.takeWord(from, guessed)
	case among(l.value, "to") && among(setter, "the my"):
		n.takeWord(skip(text, l.next, blank), guessed)
	}
}

// proseWords follow a flag where a sentence is about it.
const proseWords = "flag flags option options argument parameter switch with when will must should from instead string value that which takes then requires"

func insideString(before string, quote byte) bool { return strings.Count(before, string(quote))%2 == 1 }

// valueAfter steps over what lies between a name and its value.
func valueAfter(text string, i int) (int, string) {
	if i = pastQuote(text, i); at(text, i) == ']' {
		i++
	}
	i = pastType(text, skip(text, pastBold(text, i), blank))
	for _, operator := range [...]string{"::", "===", "==", "!==", "!=", ":=", "=>", "?=", "||=", "??=", "<-", "=", ":", "is: ", "is "} {
		if strings.HasPrefix(text[i:], operator) {
			if operator == "::" {
				break
			}
			return skip(text, pastBold(text, i+len(operator)), blank), operator
		}
	}
	return i, ""
}

// typeNoise leaves one word of a type.
var typeNoise = strings.NewReplacer(":", "", " | ", "|", "'static ", "", "As ", "")

// pastType steps to the sign of a declaration such as `name: Optional[str] = "…"`, `name string = "…"` or `name[] = "…"`.
func pastType(text string, from int) int {
	const longest = 40
	if strings.HasPrefix(text[from:], "{ get; set; } =") {
		return from + len("{ get; set; } ")
	}
	kind, _, found := strings.Cut(text[from:min(len(text), from+longest)], "=")
	sign := from + len(kind)
	if !found || kind == "" || strings.ContainsAny(kind, "\n\",;{") || at(text, sign+1) == '=' || strings.Count(kind, "(") != strings.Count(kind, ")") {
		return from
	}
	words := strings.Fields(typeNoise.Replace(kind))
	if len(words) == 1 && (is(text, sign-1, blank) || kind[0] == '[' || at(text, sign-1) == ':' || isType(words[0])) &&
		(kind[0] == ':' && !madeUp(words[0]) || kind[0] == '[' || isType(words[0]) || strings.Contains(lowerASCII(kind), "char") || among(words[0], "text []byte")) {
		return sign
	}
	return from
}

// pastBold steps over the end of Markdown's bold, as in **Password:** and **Password**:.
func pastBold(text string, i int) int {
	if strings.HasPrefix(text[i:], "** ") || strings.HasPrefix(text[i:], "**:") {
		return i + len("**")
	}
	return i
}
