package redact

import (
	"slices"
	"strings"
)

const longestValue = 4096

// literal is a value in a text: the content of a string, or a bare word.
type literal struct {
	value  string
	start  int
	quoted bool
	// next is the position after the value and its closing quote.
	next int
}

// literalAt reads the value at i. A string may have a prefix such as b or @, and escaped or triple quotes.
func literalAt(text string, i int) literal {
	open := i
	if strings.IndexByte(`brufNELB@\`, at(text, i)) >= 0 {
		open++
	}
	if !isQuote(at(text, open)) {
		value := bare(text, i)
		return literal{value, i, false, i + len(value)}
	}
	if at(text, open+1) == text[open] && at(text, open+2) == text[open] {
		open += 2
	}
	value := quoted(text, open)
	return literal{value, open + 1, true, pastQuote(text, open+1+len(value))}
}

func pastQuote(text string, i int) int {
	if at(text, i) == '\\' && isQuote(at(text, i+1)) {
		return i + 2
	}
	if isQuote(at(text, i)) {
		return i + 1
	}
	return i
}

// certainty is how sure the syntax is that a literal is the value of a name.
type certainty int

const (
	// guessed is a neighbour in a list or a sentence, which must itself look like a secret.
	guessed certainty = iota
	// labelled is an entry of a table, which may be a message.
	labelled
	assigned
)

// secret reports whether a literal that stands for itself, quoted or not, is the secret that a name announces.
func secret(name string, r role, value string, c certainty) bool {
	if among(firstWord(name), "change forgot reset show hide enter") {
		c = guessed // The name of an action, and so of its label or its route.
	}
	_, last := lastWord(value)
	switch {
	case len(value) < 4, placeholder(value), reference(value),
		among(name, "secret") && spelled(value) && among(last, "secret secrets credentials creds key token password tls cert"):
		return false
	case r == possible && among(name, "pass pwd pw"):
		return madeUp(value)
	case r == possible:
		value = strings.Map(plain, value)
		return random(value) && !spelled(value) && (len(value) >= 20 || len(value) >= 8 && endsWith(name, "auth") || endsWith(name, "pass"))
	case r == issued:
		version := is(value, 0, digit) && strings.Count(value, ".") >= 2
		return len(value) >= 8 && random(strings.Map(plain, value)) && (c > guessed && !version || !spelled(value)) && roleOf(value) == ordinary
	case c == guessed:
		return madeUp(value)
	case is(value, 0, blank), is(value, len(value)-1, blank), !has(value, alnum):
		return false // The code between two strings.
	case strings.Contains(value, " ") && (c == labelled || strings.HasSuffix(value, ":")):
		return false // A label or a message.
	}
	return !namesAField(name, value)
}

// plain drops the marks that some issuers put in a token.
func plain(r rune) rune {
	if strings.ContainsRune("~!@#$%^*:|", r) {
		return -1
	}
	return r
}

// madeUp reports whether a value looks like a password even with no name beside it.
func madeUp(value string) bool {
	stem := strings.TrimRight(value, "0123456789")
	if len(value) < 6 || !has(value, letter) || strings.ContainsAny(value, " \t([{<>") || isType(stem) ||
		len(value)-len(stem) <= 1 && roleOf(stem) != ordinary && only(stem, letter|joiner) {
		return false
	}
	return random(value) && !spelled(value) || has(value, digit) && !strings.ContainsAny(value, "_.:/=") ||
		strings.ContainsAny(value[1:len(value)-1], "!$%^*") || strings.Contains(value, "@") && !strings.Contains(value, ".") && value[0] != '@'
}

// spelled reports whether a value is words and numbers with marks between them, as in oauth2-client-v10.
func spelled(value string) bool {
	parts := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("-_./:", r) })
	return len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool {
		stem := strings.TrimRight(part, "0123456789")
		return len(part) > 3 && (!only(stem, letter) || len(part)-len(stem) > 4) || random(part) && len(part) >= 16
	})
}

// reference reports whether a value says where something is: a route, a path, an address, or the name of a secret.
func reference(value string) bool {
	for _, prefix := range [...]string{"http://", "https://", "arn:", "op://", "vault:", "file:", "env:", "ENC[", "./", "../", "~/", "#/"} {
		if strings.HasPrefix(value, prefix) {
			return true
		}
	}
	if strings.Contains(value, "/") {
		path := strings.NewReplacer("{", "", "}", "", "?", "/", "=", "/", "&", "/").Replace(value)
		return (spelled(path) || value[0] == '/' && only(value[1:], letter)) && (value[0] == '/' || !has(value, upper))
	}
	return only(value, upper|digit|joiner) && strings.Contains(value, "_") && spelled(value)
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// quoted is the content of the string that opens at i, or empty if it does not close on its line.
func quoted(text string, i int) string {
	for end := i + 1; end < min(len(text), i+longestValue) && text[end] != '\n'; end++ {
		switch {
		case text[end] == text[i], text[end] == '\\' && text[i-1] == '\\' && at(text, end+1) == text[i]:
			return text[i+1 : end]
		case text[end] == '\\':
			end++
		}
	}
	return ""
}

// bare is the unquoted value at i, without the full stop of a sentence.
func bare(text string, i int) string {
	value := text[i:min(len(text), i+longestValue)]
	if end := strings.IndexAny(value, " \t\r\n\"'`,;&)]}\\"); end >= 0 {
		value = value[:end]
	}
	return strings.TrimRight(value, ".:")
}

// namesAField knows constants such as CLIENT_SECRET = "client_secret".
func namesAField(name, value string) bool {
	if first, _, _ := strings.Cut(value, "|"); among(first, "required nullable sometimes hashed") {
		return true // Rules for validating it.
	}
	if !only(value, letter|joiner|dot|blank) {
		return false
	}
	squeezed := strings.NewReplacer("_", "", "-", "").Replace(lowerASCII(value))
	return among(value, "string true false null none required optional hidden text") || len(squeezed) >= len("secret") && endsWith(name, squeezed) ||
		slices.Contains(strings.FieldsFunc(lowerASCII(value), func(r rune) bool { return r < 'a' }), "password")
}

// bareSecret tells a value from an expression. A setting has an upper-case name, as in a .env file.
func bareSecret(value string, r role, setting bool, next byte) bool {
	if len(value) < 4 || !is(value, 0, alnum) || strings.ContainsAny(value, "([{<>|") || strings.Contains(value, "::") {
		return false
	}
	stem := strings.TrimRight(value, "0123456789")
	if long := len(value) >= 20 && only(value, base64|joiner) && digits(value) >= 4 && has(value, letter); long {
		return true
	}
	switch {
	case strings.Contains(value, ".") && only(value, word|dot), next == ',' && setting, next == ')', isType(stem):
		return false
	case setting && r == chosen:
		return has(value, lower|digit) && !slices.Contains([]string{"true", "false", "null", "None", "undefined"}, value)
	case r != chosen:
		return len(value) >= 12 && (digits(value) >= 3 || len(value) >= 20 && !spelled(value) && flips(value)*7 >= len(value)) && random(strings.ReplaceAll(strings.TrimPrefix(value, "base64:"), "%", "")) || setting && len(value) >= 8 && random(value)
	case stem != "" && len(value)-len(stem) <= 1 && roleOf(stem) != ordinary:
		return false // Another variable, such as password2.
	}
	return len(value) >= 6 && (has(value, digit) && !strings.Contains(value, "_") || strings.ContainsAny(value, "@#$%^"))
}

func isType(stem string) bool {
	stem = lowerASCII(stem)
	return strings.HasSuffix(stem, "array") || strings.HasSuffix(stem, "str") ||
		slices.Contains([]string{"string", "number", "bool", "boolean", "bytes", "int", "uint", "float", "base", "sha", "argon"}, stem)
}

func digits(value string) (count int) {
	for i := range len(value) {
		if is(value, i, digit) {
			count++
		}
	}
	return count
}

// placeholder reports whether a value only says where the secret goes.
func placeholder(value string) bool {
	lowered := lowerASCII(value)
	variable := value[0] == '$' && (only(value[1:], upper|digit|joiner) || only(value[1:], lower|joiner))
	return variable || among(value, "changeme change-me change_me replace-me replace_me redacted placeholder todo") ||
		strings.Trim(lowered, "x*.-_•") == "" || strings.HasPrefix(lowered, "your") && !has(value, digit) ||
		value[0] == '<' || value[0] == '{' || value[0] == '%' && !is(value, 1, digit) ||
		slices.ContainsFunc([]string{"${", "$(", "{{", "#{", "...", "…", Marker[:len(Marker)-1]}, func(s string) bool { return strings.Contains(value, s) })
}

// random reports whether a value mixes letters and digits, or the two cases, as names and phrases do not.
func random(value string) bool {
	if !only(value, base64|word|dot) || !has(value, letter) {
		return false
	}
	return digits(value) >= 2 || len(value) >= 16 && has(value, digit) || len(value) >= 20 && flips(value)*9 >= len(value)*2
}

// flips counts the capitals that follow a small letter: about one in four of random letters, and fewer in a name.
func flips(value string) (count int) {
	for i := range len(value) {
		if is(value, i, upper) && is(value, i-1, lower) {
			count++
		}
	}
	return count
}
