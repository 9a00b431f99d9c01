package redact

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// pattern is one of the repository's own rules.
type pattern struct {
	source string
	// needles holds lower-case literals of which every match contains one. It
	// is empty when the pattern has none, and then every line is searched.
	needles  []string
	compiled *regexp.Regexp
}

// CheckPattern says what is wrong with an entry of Options.Patterns.
func CheckPattern(source string) error {
	_, err := parsePattern(source)
	return err
}

func parsePattern(source string) (*pattern, error) {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, fmt.Errorf("the pattern cannot be read: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return &pattern{source: source, needles: needles(tree)}, nil
}

func needles(tree *syntax.Regexp) []string {
	switch tree.Op {
	case syntax.OpLiteral:
		if literal := string(tree.Rune); utf8.RuneCountInString(literal) == len(literal) {
			return []string{lowerASCII(literal)}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return needles(tree.Sub[0])
	case syntax.OpRepeat:
		if tree.Min > 0 {
			return needles(tree.Sub[0])
		}
	case syntax.OpConcat:
		var best []string
		for _, part := range tree.Sub {
			if found := needles(part); shortest(found) > shortest(best) {
				best = found
			}
		}
		return best
	case syntax.OpAlternate:
		var all []string
		for _, choice := range tree.Sub {
			found := needles(choice)
			if found == nil {
				return nil
			}
			all = append(all, found...)
		}
		return all
	}
	return nil
}

func shortest(literals []string) int {
	if literals == nil {
		return 0
	}
	return len(slices.MinFunc(literals, func(a, b string) int { return len(a) - len(b) }))
}

// lowerASCII keeps every byte's position, which strings.ToLower does not.
func lowerASCII(text string) string {
	lowered := []byte(text)
	for i, c := range lowered {
		if 'A' <= c && c <= 'Z' {
			lowered[i] = c + 'a' - 'A'
		}
	}
	return string(lowered)
}

func (p *pattern) find(text string, spans []span) []span {
	literals, haystack := []string{""}, text
	if p.needles != nil {
		literals, haystack = p.needles, lowerASCII(text)
	}
	for _, literal := range literals {
		for from := 0; from < len(text); {
			i := strings.Index(haystack[from:], literal)
			if i < 0 {
				break
			}
			start := from + strings.LastIndexByte(text[from:from+i], '\n') + 1
			line, _, _ := strings.Cut(text[start:], "\n")
			spans = p.findInLine(strings.TrimSuffix(line, "\r"), start, spans)
			from = start + len(line) + 1
		}
	}
	return spans
}

func (p *pattern) findInLine(line string, offset int, spans []span) []span {
	if p.compiled == nil {
		p.compiled = regexp.MustCompile(p.source) // parsePattern has accepted it.
	}
	group := 2 * max(0, p.compiled.SubexpIndex("secret"))
	for _, match := range p.compiled.FindAllStringSubmatchIndex(line, -1) {
		if match[group] < match[group+1] {
			spans = append(spans, span{offset + match[group], offset + match[group+1], "match of a configured pattern"})
		}
	}
	return spans
}
