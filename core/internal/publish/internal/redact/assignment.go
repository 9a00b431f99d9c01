package redact

import (
	"slices"
	"strings"
)

// role is what a name says of the value that it is given.
type role int

const (
	ordinary role = iota
	// chosen is a secret that a person makes up, which may look like anything.
	chosen
	// issued is a secret that a machine makes, which looks random. A lexer's token does not.
	issued
)

var endings = [...]struct {
	text string
	role role
}{
	{"password", chosen}, {"passwd", chosen}, {"passphrase", chosen}, {"_pass", chosen}, {"_pwd", chosen},
	{"secret", chosen}, {"secretkey", chosen}, {"token", issued}, {"apikey", issued}, {"accesskey", issued},
	{"privatekey", issued}, {"accountkey", issued}, {"signingkey", issued}, {"encryptionkey", issued},
	{"masterkey", issued}, {"authkey", issued}, {"secretkeybase", issued}, {"credentials", issued}, {"_auth", issued},
}

// roleOf goes by the end of a name, so token_type and passwordField are ordinary.
func roleOf(name string) role {
	last := name[len(name)-1] | 0x20
	for i := range endings {
		if e := &endings[i]; e.text[len(e.text)-1] == last && endsWith(name, e.text) {
			if e.text == "_pass" && has(name, lower) { // A compiler's or a renderer's pass.
				return issued
			}
			return e.role
		}
	}
	return ordinary
}

// roleIn also knows the names that only their place gives away: "API key" in prose, and Pwd in a connection string.
func roleIn(text string, start, end int) role {
	name := text[start:end]
	switch {
	case len(name) != len("key"):
	case strings.EqualFold(name, "key") && at(text, start-1) == ' ':
		return roleOf(text[skipBack(text, start-1, letter):start-1] + name)
	case strings.EqualFold(name, "pwd") && at(text, start-1) == ';':
		return chosen
	}
	return roleOf(name)
}

// element finds the text of an XML element such as <password>.
func element(text, name string, from int, r role) span {
	value, _, closed := strings.Cut(text[from:min(len(text), from+256)], "</"+name+">")
	if !closed || strings.ContainsAny(value, "<\n") || !quotedSecret(name, value, r, ":") || placeholder(value) {
		return span{}
	}
	return span{from, from + len(value), "value of " + name}
}

// endsWith ignores case, and the name's hyphens and underscores.
func endsWith(name, ending string) bool {
	i := len(name)
	for j := len(ending) - 1; j >= 0; j-- {
		if ending[j] == '_' {
			return is(name, i-1, joiner)
		}
		if i = skipBack(name, i, joiner) - 1; i < 0 || name[i]|0x20 != ending[j] {
			return false
		}
	}
	return true
}

// assignment finds the literal value given to a name such as DB_PASSWORD.
func assignment(text string, start, end int) span {
	name := text[start:end]
	r := roleIn(text, start, end)
	if r == ordinary {
		return span{}
	}
	if at(text, end) == '>' && at(text, start-1) == '<' {
		return element(text, name, end+1, r)
	}
	from, operator := valueAfter(text, end)
	if operator == "" && strings.HasSuffix(text[:start], "--") && at(text, end) == ' ' {
		from, operator = end+1, " "
	}
	if operator == "" {
		return span{}
	}
	if prefix := at(text, from); (prefix == 'b' || prefix == 'r' || prefix == '\\') && isQuote(at(text, from+1)) {
		from++
	}
	var value string
	var secret bool
	if isQuote(at(text, from)) {
		value = quoted(text, from)
		from++
		secret = quotedSecret(name, value, r, operator)
	} else {
		value = bare(text, from)
		setting := !has(name, lower) && (operator == ":" || operator == "=" && from == end+1)
		constant := only(value, digit) && at(text, from+len(value)) == ';' && at(text, from-1) == ' '
		secret = !constant && bareSecret(value, r, setting, at(text, from+len(value)))
	}
	if !secret || placeholder(value) {
		return span{}
	}
	return span{from, from + len(value), "value of " + name}
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// valueAfter steps over what lies between a name and its value.
func valueAfter(text string, i int) (int, string) {
	if at(text, i) == '\\' && isQuote(at(text, i+1)) {
		i++
	}
	if isQuote(at(text, i)) {
		i++
	}
	if at(text, i) == ']' {
		i++
	}
	i = skip(text, pastBold(text, i), blank)
	typed := i
	if at(text, typed) == ':' {
		typed = skip(text, typed+1, blank)
	}
	for _, kind := range [...]string{"string =", "String =", "str =", "&str ="} {
		if strings.HasPrefix(text[typed:], kind) {
			i = typed + len(kind) - 1
		}
	}
	for _, operator := range [...]string{"==", "::", ":=", "=>", "=", ":", "is: ", "is "} {
		if strings.HasPrefix(text[i:], operator) {
			if operator == "==" || operator == "::" {
				break
			}
			return skip(text, pastBold(text, i+len(operator)), blank), operator
		}
	}
	return i, ""
}

// pastBold steps over the end of Markdown's bold, as in **Password:** and **Password**:.
func pastBold(text string, i int) int {
	if strings.HasPrefix(text[i:], "** ") || strings.HasPrefix(text[i:], "**:") {
		return i + len("**")
	}
	return i
}

const longestValue = 4096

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

func quotedSecret(name, value string, r role, operator string) bool {
	switch {
	case r == issued:
		return len(value) >= 8 && value[0] != '/' && random(value)
	case len(value) < 4, is(value, 0, blank), is(value, len(value)-1, blank), !has(value, alnum):
		return false // Too short, or the code between two strings.
	case strings.Contains(value, " ") && operator == ":":
		return false // A label or a message.
	}
	return !namesAField(name, value)
}

// namesAField knows constants such as CLIENT_SECRET = "client_secret".
func namesAField(name, value string) bool {
	if !only(value, letter|joiner|dot|blank) {
		return false
	}
	squeezed := strings.NewReplacer("_", "", "-", "").Replace(lowerASCII(value))
	return value == "string" || len(squeezed) >= len("secret") && endsWith(name, squeezed) ||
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
	case r == issued:
		return len(value) >= 12 && digits(value) >= 3 && random(value) || setting && len(value) >= 8 && random(value)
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

// random reports whether a value mixes letters and digits as names and phrases do not.
func random(value string) bool {
	return only(value, base64|word|dot) && has(value, letter) && (digits(value) >= 2 || len(value) >= 16 && has(value, digit))
}

// placeholder reports whether a value only says where the secret goes.
func placeholder(value string) bool {
	lowered := lowerASCII(value)
	variable := value[0] == '$' && (only(value[1:], upper|digit|joiner) || only(value[1:], lower|joiner))
	return variable || strings.Trim(lowered, "x*.") == "" || strings.HasPrefix(lowered, "your") && !has(value, digit) ||
		value[0] == '<' || value[0] == '{' || value[0] == '%' && !is(value, 1, digit) ||
		slices.ContainsFunc([]string{"${", "$(", "{{", "#{", Marker[:len(Marker)-1]}, func(s string) bool { return strings.Contains(value, s) })
}
