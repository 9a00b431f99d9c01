package contextpack

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// globs match as PromptMint's do, which is neither git's way nor any glob
// library's: against the whole path or a leading folder, where * crosses
// slashes, or against the path's last names, where it does not.
type globs []glob

type glob struct {
	*regexp.Regexp
	typed string
}

// newGlobs compiles patterns. Exists tells whether there is a file or folder of just that name.
func newGlobs(patterns []string, exists func(name string) bool) (globs, error) {
	var all globs
	for _, typed := range patterns {
		pattern := strings.TrimRight(strings.TrimPrefix(strings.TrimSpace(typed), "./"), "/")
		if pattern == "" {
			continue
		}
		anchored := strings.TrimPrefix(pattern, "/")
		source := `(?s)^(` + spellOut(anchored, ".", exists, maxSpellings) + `|` + regexp.QuoteMeta(anchored) + `)(/|$)`
		if anchored == pattern {
			source += `|/(` + spellOut(anchored, "[^/]", exists, maxSpellings) + `)$`
		}
		compiled, err := regexp.Compile(source)
		if err != nil {
			return nil, refuse("the glob %q cannot be read: look at its [brackets]", typed)
		}
		all = append(all, glob{compiled, typed})
	}
	return all, nil
}

// maxSpellings bounds the choices that spellOut tries, since braces multiply them.
const maxSpellings = 1024

// spellOut is translate, except that as much of the glob as is a path means itself.
// Where brackets make that matter, it holds for each choice of the braces.
func spellOut(glob, wild string, exists func(name string) bool, room int) string {
	literal := glob
	for literal != "" && !exists(literal) {
		literal = literal[:max(0, strings.LastIndexByte(literal, '/'))]
	}
	start, rest := regexp.QuoteMeta(literal), glob[len(literal):]
	// No path follows a wildcard or an escape.
	at := strings.IndexAny(rest, `{*?\`)
	if at < 0 || rest[at] != '{' || !strings.Contains(rest, "[") {
		return start + translate(rest, wild)
	}
	choices, length := cutBraces(rest[at:])
	if len(choices) == 0 || len(choices) > room {
		return start + translate(rest, wild)
	}
	before, after := rest[:at], rest[at+length:]
	sources := []string{start + translate(before, wild) + regexp.QuoteMeta(rest[at:at+length]) + translate(after, wild)}
	for _, choice := range choices {
		if after == "" || after[0] == '/' {
			choice = strings.TrimSuffix(choice, "/")
		}
		sources = append(sources, spellOut(literal+before+choice+after, wild, exists, room/(len(choices)+1)))
	}
	return strings.Join(sources, "|")
}

// translate turns a glob into a regular expression, in which wild stands for one character.
func translate(glob, wild string) string {
	var out strings.Builder
	for glob != "" {
		length := 1
		switch closing := strings.IndexByte(glob[min(2, len(glob)):], ']'); {
		case glob[0] == '\\' && len(glob) > 1 && strings.Contains(`[]{}()*?,!\ `, glob[1:2]):
			length = 2
			out.WriteString(regexp.QuoteMeta(glob[1:2]))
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
		case glob[0] == '{':
			var choices []string
			choices, length = cutBraces(glob)
			for i := range choices {
				choices[i] = translate(strings.TrimSuffix(choices[i], "/"), wild) + strings.Repeat("/?", len(choices[i])-len(strings.TrimSuffix(choices[i], "/")))
			}
			out.WriteString("(" + strings.Join(append(choices, regexp.QuoteMeta(glob[:length])), "|") + ")")
		default:
			out.WriteString(regexp.QuoteMeta(glob[:1]))
		}
		glob = glob[length:]
	}
	return out.String()
}

// cutBraces reads the {a,b} that starts a glob. A brace that nothing closes has no choices, and is one byte long.
func cutBraces(glob string) (choices []string, length int) {
	for i, start, depth := 1, 1, 0; i < len(glob); i++ {
		switch c := glob[i]; {
		case c == '\\':
			i++
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == '}':
			return append(choices, glob[start:i]), i + 1
		case c == ',' && depth == 0:
			choices, start = append(choices, glob[start:i]), i+1
		}
	}
	return nil, 1
}

func (g globs) match(name string) bool {
	return slices.ContainsFunc(g, func(glob glob) bool { return glob.MatchString(name) })
}

// readGlobs needs the pack's root.
func (p *packing) readGlobs() (err error) {
	exists := func(name string) bool { return p.disk.Lstat(p.Root() + "/" + name).Exists }
	if p.include, err = newGlobs(p.Include, exists); err == nil {
		p.exclude, err = newGlobs(p.Exclude, exists)
	}
	return err
}

// warnOfIdleGlobs names each glob that matches nothing, which is most often a slip.
func (p *packing) warnOfIdleGlobs() {
	if len(p.include)+len(p.exclude) == 0 {
		return
	}
	var offered, unlisted []string
	for _, name := range p.listed {
		offered = append(offered, p.relative(name))
	}
	for _, part := range p.parts {
		if part.section == sectionDiff || part.spelled != "" {
			offered = append(offered, part.name)
		}
	}
	for o := range p.omitted {
		if o.Reason == reasonIgnored || o.Reason == reasonInstalled {
			unlisted = append(unlisted, o.Path, strings.TrimSuffix(o.Path, "/"))
		} else {
			offered = append(offered, o.Path)
		}
	}
	for i, g := range slices.Concat(p.include, p.exclude) {
		switch included := i < len(p.include); {
		case slices.ContainsFunc(offered, g.MatchString):
		case !slices.ContainsFunc(unlisted, g.MatchString):
			p.warn(fmt.Sprintf("the glob %s matches no file", g.typed))
		case included:
			p.warn(fmt.Sprintf("the glob %s matches only ignored files: give one as the path to pack it", g.typed))
		}
	}
}
