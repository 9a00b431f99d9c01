package contextpack

import (
	"regexp"
	"slices"
	"strings"
)

// globs match as PromptMint's do, which is neither git's way nor path.Match's:
// against the whole path or a leading folder, where * crosses slashes, or
// against the path's last names, where it does not.
type globs []*regexp.Regexp

func newGlobs(patterns []string) (globs, error) {
	var all globs
	for _, typed := range patterns {
		pattern := strings.TrimRight(strings.TrimPrefix(strings.TrimSpace(typed), "./"), "/")
		if pattern == "" {
			continue
		}
		anchored := strings.TrimPrefix(pattern, "/")
		source := `(?s)^` + translate(anchored, ".") + `(/|$)`
		if anchored == pattern {
			source += `|/` + translate(pattern, "[^/]") + `$`
		}
		compiled, err := regexp.Compile(source)
		if err != nil {
			return nil, refuse("the glob %q cannot be read: look at its [brackets]", typed)
		}
		all = append(all, compiled)
	}
	return all, nil
}

// translate turns a glob into a regular expression, in which wild stands for one character.
func translate(glob, wild string) string {
	var out strings.Builder
	for glob != "" {
		length := 1
		switch closing := strings.IndexByte(glob[min(2, len(glob)):], ']'); {
		case strings.HasPrefix(glob, "**/"):
			length = 3
			out.WriteString("(.*/)?")
		case glob[0] == '*':
			out.WriteString(wild + "*")
		case glob[0] == '?':
			out.WriteString(wild)
		case glob[0] == '[' && closing >= 0:
			// Brackets also match themselves, for folders such as app/[id].
			length = closing + 3
			members, negated := strings.CutPrefix(glob[1:length-1], "!")
			if members = regexp.QuoteMeta(members); negated {
				members = "^" + members
			}
			out.WriteString("([" + members + "]|" + regexp.QuoteMeta(glob[:length]) + ")")
		default:
			out.WriteString(regexp.QuoteMeta(glob[:1]))
		}
		glob = glob[length:]
	}
	return out.String()
}

func (g globs) match(name string) bool {
	return slices.ContainsFunc(g, func(glob *regexp.Regexp) bool { return glob.MatchString(name) })
}
