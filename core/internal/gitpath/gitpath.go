// Package gitpath carries file names, which are bytes, through JSON, which is Unicode.
package gitpath

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Path is a file name that survives JSON.
type Path string

// MarshalText implements encoding.TextMarshaler.
func (p Path) MarshalText() ([]byte, error) { return []byte(Quote(string(p))), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Path) UnmarshalText(text []byte) error {
	*p = Path(Unquote(string(text)))
	return nil
}

// Map has file names as its keys, which encoding/json would not quote by itself.
type Map[V any] map[Path]V

// MarshalJSON implements json.Marshaler.
func (m Map[V]) MarshalJSON() ([]byte, error) {
	quoted := make(map[string]V, len(m))
	for name, value := range m {
		quoted[Quote(string(name))] = value
	}
	return json.Marshal(quoted)
}

// Quote leaves a name as it is, unless it is not UTF-8 or starts with a double
// quote. Then it gets quotes and octal escapes, as git would print it.
func Quote(name string) string {
	if utf8.ValidString(name) && !strings.HasPrefix(name, `"`) {
		return name
	}
	quoted := []byte{'"'}
	for _, b := range []byte(name) {
		switch {
		case b == '"' || b == '\\':
			quoted = append(quoted, '\\', b)
		case b < ' ' || b > '~':
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		default:
			quoted = append(quoted, b)
		}
	}
	return string(append(quoted, '"'))
}

// Unquote undoes Quote. Anything that Quote would not have made stays as it is.
func Unquote(text string) string {
	if strings.HasPrefix(text, `"`) {
		if name, err := strconv.Unquote(text); err == nil && Quote(name) == text {
			return name
		}
	}
	return text
}

// Within reports whether a name is a folder or lies in it. The empty folder holds everything.
func Within(name, folder string) bool {
	rest, ok := strings.CutPrefix(name, folder)
	return ok && (folder == "" || rest == "" || rest[0] == '/')
}
