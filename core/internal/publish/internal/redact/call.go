package redact

import "strings"

// arguments lists where each argument starts, in the call whose bracket is at open.
func arguments(text string, open int) []int {
	starts := []int{skipSpace(text, open+1)}
	for i, depth := open+1, 0; i < min(len(text), open+reach); i++ {
		switch c := text[i]; {
		case isQuote(c):
			i += len(quoted(text, i)) + 1
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			if depth--; depth < 0 {
				return starts
			}
		case c == ',' && depth == 0:
			starts = append(starts, skipSpace(text, i+1))
		}
	}
	return starts
}

// setter finds the argument of setPassword("…"), or of a builder's password("…").
func (n named) setter() {
	starts := arguments(n.text, n.end)
	switch verb := firstWord(n.name); {
	case reads(n.name):
		if len(starts) == 2 {
			n.takeString(starts[1], guessed)
		}
	case among(verb, "set with") || verb == n.name && n.name != "secret" && len(starts) == 1 && at(n.text, n.start-1) == '.':
		n.takeString(starts[len(starts)-1], labelled)
	case !among(n.name, "secret") || at(n.text, n.start-1) == '.':
		n.takeString(starts[len(starts)-1], guessed)
	}
}

// logins are the functions that take a password by position, by the end of their names.
var logins = [...]struct {
	ending   string
	position int
	sure     certainty
}{
	{"login", 1, labelled}, {"authenticate", 1, guessed}, {"basicauth", 1, labelled}, {"basicauthentication", 1, labelled},
	{"digestauth", 1, labelled}, {"passwordauthentication", 1, labelled}, {"networkcredential", 1, labelled},
	{"passwordcredentials", 1, labelled}, {"plaincredentials", 1, labelled}, {"userpassword", 1, labelled},
	{"emailandpassword", 2, labelled}, {"plainauth", 2, labelled}, {"getconnection", 2, labelled},
	{"mysqliconnect", 2, labelled}, {"mysqli", 2, labelled}, {"pdo", 2, labelled}, {"credentialsprovider", 1, guessed},
	{"signin", 1, guessed}, {"auth", 1, guessed}, {"basic", 1, guessed}, {"credentials", 1, guessed}, {"credential", 2, guessed},
	{"authenticationtoken", 1, guessed}, {"bind", 1, guessed}, {"connect", 2, guessed}, {"sequelize", 2, labelled},
	{"hashpw", 0, guessed}, {"hashsync", 0, guessed},
}

// login finds the password of login("ann", "…") and of auth=("ann", "…").
func (s *scanner) login(start, end int) {
	name, open, pair := s.text[start:end], end, at(s.text, end) != '('
	if pair {
		if open, _ = valueAfter(s.text, end); at(s.text, open) != '(' && at(s.text, open) != '[' {
			return
		}
	}
	for _, l := range logins {
		if !endsWith(name, l.ending) {
			continue
		}
		starts, n := arguments(s.text, open), named{s, "password", chosen, start, end}
		if pair && s.text[open] == '(' {
			l.sure = labelled
		}
		if l.position < len(starts) {
			n.takeString(starts[l.position], l.sure)
		} else if name == "auth" {
			n.takeString(starts[0], guessed)
		}
		return
	}
}

// pair finds the second of ("name", "value"): a default, a header, a property.
func (n named) pair(after int) {
	text := n.text
	open := skipBack(text, n.start, word|dot) - 1
	if at(text, after) != ',' || after == n.end && at(text, open) != ':' {
		return
	}
	for at(text, open) == ':' && is(text, open-1, word) { // A path such as "Jwt:Secret".
		open = skipBack(text[:open], open, word|dot) - 1
		if n.start-open > reach {
			return
		}
	}
	before := strings.TrimRight(text[max(0, open-reach):max(0, open)], " \t\r\n")
	c := guessed
	if call, first := strings.CutSuffix(before, "("); first {
		function := call[skipBack(call, len(call), word):]
		if reads(function) || among(firstWord(function), "set setenv put putenv define") {
			c = labelled
		}
	}
	from := skipSpace(text, after+1)
	if end := skip(text, from, word); among(text[from:end], "default defaultValue fallback value") {
		from, _ = valueAfter(text, end)
		c = labelled
	}
	n.takeString(from, c)
}

// wrapped finds the literal in a value such as SecretStr("…"), or the default in getenv("NAME", "…") or ${NAME:-…}.
func (n named) wrapped(from int) {
	text := n.text
	for _, prefix := range [...]string{"new ", "[]"} {
		if strings.HasPrefix(text[from:], prefix) {
			from += len(prefix)
		}
	}
	open := from
	for open < from+reach && (is(text, open, word|dot) || at(text, open) == ':') {
		open++
	}
	function := text[skipBack(text, open, word):open]
	if function == "ConvertTo-SecureString" {
		n.takeString(skip(text, open, blank), assigned)
	}
	if at(text, open) != '(' {
		return
	}
	starts := arguments(text, open)
	switch last := starts[len(starts)-1]; {
	case reads(function):
		if len(starts) == 2 && literalAt(text, starts[0]).quoted {
			n.takeString(last, labelled)
		}
	case among(function, "SecretStr String byte Some"), strings.HasPrefix(text[from:], "String::from("), strings.HasPrefix(text[from:], "Buffer.from("):
		n.takeString(starts[0], labelled)
	case among(function, "Field default"):
		if strings.HasPrefix(text[starts[0]:], "default=") {
			starts[0] += len("default=")
		}
		n.takeString(starts[0], labelled)
	}
}

// fallbacks put a default after an expression.
var fallbacks = [...]string{"||", "??", "?:", "or ", "unwrap_or(", "unwrap_or_else(|_|", "orElse(", "getOrElse(", "default(", "default ", ") {"}

// fallback finds the default in env.NAME || "…" and its like. Only the rest of an expression may come between.
func (n named) fallback(from int) {
	text := n.text
	for i, end := from, min(len(text), from+reach/2); i < end; i++ {
		for _, operator := range fallbacks {
			if text[i] == operator[0] && strings.HasPrefix(text[i:], operator) && (!is(operator, 0, letter) || !is(text, i-1, word)) {
				c := labelled
				if operator[0] == ')' || operator == "or " && atLineStart(text, n.start) {
					c = guessed
				}
				if l := literalAt(text, skipSpace(text, i+len(operator))); l.quoted {
					n.take(l, c)
					return
				}
			}
		}
		next := skipSpace(text, i)
		switch c := text[i]; {
		case c == ',' || c == ';' || c == '=':
			return
		case next > i && is(text, next, alnum) && is(text, i-1, alnum) && !strings.HasPrefix(text[next:], "or "):
			return // Two words in a row are a sentence.
		case c == '\n' && strings.IndexByte("|?.", at(text, next)) < 0:
			return
		}
	}
}
