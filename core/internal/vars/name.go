// Package vars holds the rules for prompt variables, which label packs and
// tasklets. It is pure, and each of its errors is one of usage.
package vars

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tracelet/tracelet/core/internal/api"
)

func refuse(format string, args ...any) error { return api.Errorf(api.CodeUsage, format, args...) }

// Name gives a name's canonical form: trimmed, in lower case.
func Name(typed string) (string, error) {
	name := strings.ToLower(strings.TrimSpace(typed))
	if name == "" {
		return "", refuse("a variable name is empty")
	}
	for i, r := range name {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r):
		case i == 0:
			return "", refuse("invalid variable name %.60q: it must start with a letter or number", name)
		case r != '_' && r != '-':
			return "", refuse("invalid variable name %.60q: it may hold only letters, numbers, underscores and dashes", name)
		}
	}
	if sensitive(name) {
		return "", refuse("the variable name %.60q looks sensitive: variables are for workflow context, such as ticket, area or owner", name)
	}
	return name, nil
}

// sensitive looks at how each part of a name ends, since lower case has hidden
// the seam in accessToken. So "tokenizer" and "secretary" pass.
func sensitive(name string) bool {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' })
	for i, part := range parts {
		part = strings.TrimRight(part, "0123456789")
		if i > 0 && (part == "key" || part == "keys") {
			part = parts[i-1] + part
		}
		if strings.HasSuffix(part, "token") || slices.ContainsFunc([]string{
			"apikey", "accesskey", "privatekey", "secretkey", "sshkey", "credential", "jwt", "passphrase", "passwd", "password", "secret",
		}, func(word string) bool { return strings.HasSuffix(strings.TrimSuffix(part, "s"), word) }) {
			return true
		}
	}
	return false
}

// Names reads lists of comma-separated names. It keeps their order, and each name once.
func Names(lists []string) ([]string, error) {
	var names []string
	for _, list := range lists {
		for typed := range strings.SplitSeq(list, ",") {
			name, err := Name(typed)
			if err != nil {
				return nil, err
			}
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names, nil
}

// Missing lists the required names that have no value, or an empty one.
func Missing(required []string, values map[string]string) []string {
	return slices.DeleteFunc(slices.Clone(required), func(name string) bool { return values[name] != "" })
}
