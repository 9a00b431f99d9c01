package scenario

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// edits turn a file's lines, which keep their ends, into new ones.
var edits = map[string]func(s *script, lines, args []string) []string{
	"write":  func(s *script, _, args []string) []string { return s.text(args) },
	"append": func(s *script, lines, args []string) []string { return append(lines, s.text(args)...) },
	"insert": func(s *script, lines, args []string) []string {
		return slices.Insert(lines, s.number(args[0])-1, s.text(args[1:])...)
	},
	"delete": func(s *script, lines, args []string) []string {
		return slices.Delete(lines, s.number(args[0])-1, s.number(args[len(args)-1]))
	},
	"replace": func(s *script, lines, args []string) []string {
		text := strings.Join(lines, "")
		if !strings.Contains(text, args[0]) {
			s.Fatalf("the file does not hold %q:\n%s", args[0], text)
		}
		return []string{strings.ReplaceAll(text, args[0], args[1])}
	},
}

func (s *script) edit(name string, args []string) {
	path := s.MkAbs(unquote(args[0]))
	data, _ := os.ReadFile(path) // An edit may create the file.
	lines := edits[name](s, slices.Collect(strings.Lines(string(data))), args[1:])
	s.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	s.Check(os.WriteFile(path, []byte(strings.Join(lines, "")), 0o644))
}

func (s *script) number(arg string) int {
	n, err := strconv.Atoi(arg)
	s.Check(err)
	return n
}

// text makes a line of each argument, and takes those of the script's file NAME for "@NAME".
func (s *script) text(args []string) (lines []string) {
	for _, arg := range args {
		if name, ok := strings.CutPrefix(arg, "@"); ok {
			_, texts := s.listing(name)
			for _, text := range texts {
				lines = append(lines, text+"\n")
			}
		} else {
			lines = append(lines, unquote(arg)+"\n")
		}
	}
	return lines
}

// unquote reads Go's escapes in an argument that stands in double quotes.
func unquote(arg string) string {
	if text, err := strconv.Unquote(arg); err == nil && arg[0] == '"' {
		return text
	}
	return arg
}

var ownerColumn = regexp.MustCompile(`^([\w,~]*) *\|(?: |$)`)

// listing reads a file of the script, whose lines may start with their owners and a bar.
// Empty lines at its end only set it apart from the next.
func (s *script) listing(name string) (owners, texts []string) {
	for line := range strings.Lines(strings.TrimRight(s.ReadFile(filepath.Join(s.Getenv("WORK"), name)), "\n")) {
		line, owner := strings.TrimSuffix(line, "\n"), ""
		if column := ownerColumn.FindStringSubmatch(line); column != nil {
			line, owner = line[len(column[0]):], column[1]
		}
		owners, texts = append(owners, owner), append(texts, line)
	}
	return owners, texts
}
