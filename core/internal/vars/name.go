// Package vars holds the rules for prompt variables, which label packs and
// tasklets. It is pure, and each of its errors is one of usage.
package vars

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/publish"
)

func refuse(format string, args ...any) error { return api.Errorf(api.CodeUsage, format, args...) }

// Name gives a name's canonical form, and refuses one that a secret would go by.
func Name(typed string) (string, error) {
	name, err := canonical(typed)
	if err == nil && publish.SecretName(name) {
		return "", refuse("the variable name %.60q looks sensitive: variables are for workflow context, such as ticket, area or owner", name)
	}
	return name, err
}

// canonical is a name trimmed and in lower case. It is enough for finding or removing a variable that is already stored.
func canonical(typed string) (string, error) {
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
	return name, nil
}

// Names reads lists of comma-separated names. It keeps their order, and each name once.
func Names(lists []string) ([]string, error) { return readNames(lists, Name) }

func readNames(lists []string, read func(string) (string, error)) ([]string, error) {
	var names []string
	for _, list := range lists {
		for typed := range strings.SplitSeq(list, ",") {
			name, err := read(typed)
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
