package imports

import (
	"strings"

	"github.com/tracelet/tracelet/core/internal/lang"
)

// tokens are words, single marks, and strings. A string is one double quote and its content.
type tokens []string

// at is empty outside the list.
func (t tokens) at(i int) string {
	if i < 0 || i >= len(t) {
		return ""
	}
	return t[i]
}

func (t tokens) literal(i int) (string, bool) { return strings.CutPrefix(t.at(i), `"`) }

func isWord(c byte) bool {
	return c >= 0x80 || c == '_' || c == '$' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// lex drops comments and keeps strings whole, so that an import in either is not taken for one.
// Line ends are tokens only in Python, where they end a statement.
func lex(text string, l lang.Language) tokens {
	python := l.Imports == lang.PythonImports
	var found tokens
	for text = strings.TrimPrefix(text, "\ufeff"); text != ""; {
		size := 1
		switch c := text[0]; {
		case isWord(c):
			for size < len(text) && isWord(text[size]) {
				size++
			}
			found = append(found, text[:size])
		case l.Comments.Line != "" && strings.HasPrefix(text, l.Comments.Line):
			line, _, _ := strings.Cut(text, "\n")
			size = len(line)
		case l.Comments.Open != "" && strings.HasPrefix(text, l.Comments.Open):
			comment, _, _ := strings.Cut(text[len(l.Comments.Open):], l.Comments.Close)
			size = len(l.Comments.Open) + len(comment) + len(l.Comments.Close)
		case l.Imports == lang.ScriptImports && c == '/' && strings.Contains("(,=:[!&|?{;", found.at(len(found)-1)):
			_, size = quoted(text, "/", true)
		case c == '"' || c == '\'' || c == '`':
			quote := text[:1]
			if python && strings.HasPrefix(text, strings.Repeat(quote, 3)) {
				quote = text[:3]
			}
			var content string
			content, size = quoted(text, quote, l.Imports != lang.GoImports || c != '`')
			found = append(found, `"`+content)
		case c == '\\':
			size = len(text) - len(strings.TrimPrefix(strings.TrimPrefix(text[1:], "\r"), "\n"))
		case c > ' ' || c == '\n' && python:
			found = append(found, text[:1])
		}
		text = text[min(size, len(text)):]
	}
	return found
}

// quoted reads the string that starts the text. One that cannot span lines
// ends with its line, so that an apostrophe in JSX does not swallow the file.
func quoted(text, quote string, escapes bool) (content string, size int) {
	for i := len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\' && escapes:
			i++
		case strings.HasPrefix(text[i:], quote):
			return text[len(quote):i], i + len(quote)
		case text[i] == '\n' && len(quote) == 1 && quote != "`":
			return "", i
		}
	}
	return "", len(text)
}
