package redact

import (
	"slices"
	"strings"
)

// role is what a name says of the value that it is given.
type role int

const (
	ordinary role = iota
	// possible is a name such as STRIPE_KEY or render_pass, which is a secret's only if the value is long and random.
	possible
	// issued is a secret that a machine makes, which looks random. A lexer's token does not.
	issued
	// chosen is a secret that a person makes up, which may look like anything.
	chosen
)

// endings is searched in order. An underscore stands for the start of a word.
var endings = [...]struct {
	text string
	role role
}{
	{"password", chosen}, {"passwd", chosen}, {"passphrase", chosen}, {"_pwd", chosen}, {"_pw", chosen},
	{"storepass", chosen}, {"keypass", chosen}, {"requirepass", chosen}, {"sshpass", chosen}, {"dbpass", chosen}, {"masterauth", chosen},
	{"secret", chosen}, {"secretkey", chosen}, {"token", issued}, {"apikey", issued}, {"accesskey", issued},
	{"privatekey", issued}, {"accountkey", issued}, {"signingkey", issued}, {"encryptionkey", issued}, {"sshkey", issued},
	{"masterkey", issued}, {"authkey", issued}, {"secretkeybase", issued}, {"credential", issued}, {"credentials", issued},
	{"jwt", issued}, {"authorization", possible}, {"_auth", possible}, {"_pass", possible}, {"_key", possible},
	{"keydata", possible}, {"_pat", possible}, {"_pepper", possible},
}

// among reports whether a word is in a list that spaces separate, whatever its case.
func among(name, list string) bool {
	for list != "" {
		var entry string
		if entry, list, _ = strings.Cut(list, " "); len(entry) == len(name) && strings.EqualFold(entry, name) {
			return true
		}
	}
	return false
}

// SecretName reports whether any part of a name says that it is a secret's, as in db_pwd, token-id and api_keys.
func SecretName(name string) bool {
	for end := 1; end <= len(name); end++ {
		if end == len(name) || is(name, end, joiner|dot) {
			part := strings.TrimRight(name[:end], "0123456789")
			if max(roleOf(part), roleOf(strings.TrimSuffix(part, "s"))) >= issued {
				return true
			}
		}
	}
	return false
}

// roleOf goes by the end of a name, so token_type and passwordField are ordinary.
// A number or a stage after it does not count.
func roleOf(name string) role {
	name = withoutStage(name[:skipBack(name, len(name), digit|joiner)])
	if len(name) < len("pwd") {
		return ordinary
	}
	last := name[len(name)-1] | 0x20
	for i := range endings {
		e := &endings[i]
		if e.text[len(e.text)-1] != last || !endsWith(name, e.text) {
			continue
		}
		owner, _ := lastWord(name)
		_, owner = lastWord(owner)
		switch {
		case e.text == "_pass" && (!has(name, lower) || among(owner, "db database user admin root smtp mail email ftp ssh mysql pg redis proxy auth")):
			return chosen
		case e.text == "_key" && among(owner, "cache public pub publishable idempotency partition primary foreign sort row object site host gpg s3 storage dedup"),
			e.text == "secret" && among(owner, "existing pull tls"), e.text == "token" && among(owner, "page continuation"):
			return ordinary
		}
		return e.role
	}
	return ordinary
}

// withoutStage drops the end of a name such as API_KEY_PROD or passwordValue.
func withoutStage(name string) string {
	for _, stage := range [...]string{"_prod", "_production", "_staging", "_dev", "_live", "_value", "_confirmation"} {
		if stage[len(stage)-1] == at(name, len(name)-1)|0x20 && endsWith(name, stage) {
			name, _ = lastWord(name)
			break
		}
	}
	return name
}

// startsWord reports whether a word starts inside a name at i, as in db_pass and dbPass.
func startsWord(name string, i int) bool {
	return is(name, i-1, joiner) || is(name, i, upper) && is(name, i-1, lower|digit)
}

func lastWord(name string) (before, last string) {
	i := max(0, len(name)-1)
	for i > 0 && !startsWord(name, i) {
		i--
	}
	return name[:skipBack(name, i, joiner)], name[i:]
}

func firstWord(name string) string {
	i := min(1, len(name))
	for i < len(name) && !is(name, i, joiner) && !startsWord(name, i) {
		i++
	}
	return name[:i]
}

// endsWith ignores case, and the name's hyphens and underscores.
func endsWith(name, ending string) bool {
	i := len(name)
	for j := len(ending) - 1; j >= 0; j-- {
		if ending[j] == '_' {
			return startsWord(name, i)
		}
		if i = skipBack(name, i, joiner) - 1; i < 0 || name[i]|0x20 != ending[j] {
			return false
		}
	}
	return true
}

// roleIn also knows the names that only their place gives away: "API key" in prose, api.key, and Pwd in a connection string.
func roleIn(text string, start, end int) role {
	switch name, before := text[start:end], at(text, start-1); {
	case len(name) > len("pass"):
	case strings.EqualFold(name, "key") && (before == ' ' || before == '.'):
		return roleOf(text[skipBack(text, start-1, letter):start-1] + name)
	case strings.EqualFold(name, "pwd") && (before == ';' || at(text, end) == ':' || isQuote(before)):
		return chosen
	case (name == "sig" || name == "key") && (before == '&' || before == '?'):
		return possible
	case name == "auth" && (before == '_' || before == '"'), name[0]|0x20 == 'p' && among(name, "pass pwd pw"):
		return possible
	}
	name := text[start:end]
	if at(text, end-1)|0x20 == 's' && endsWith(name[:len(name)-1], "apikey") {
		return issued
	}
	return roleOf(name)
}

// reads reports whether a function fetches something by its name, so that its first argument is no secret.
func reads(function string) bool {
	_, last := lastWord(function)
	return slices.ContainsFunc([]string{firstWord(function), last}, func(verb string) bool {
		return among(verb, "get getenv env environ fetch read load lookup find resolve access config setdefault require")
	})
}
