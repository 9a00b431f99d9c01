package lang

import (
	"strings"
	"unicode"
)

func inName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// Identifiers lists a text's runs of letters, digits and underscores.
func Identifiers(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !inName(r) })
}

// IsCompound reports whether an identifier is no plain word, as parse_order and parseOrder are not.
func IsCompound(identifier string) bool { return len(parts(identifier)) > 1 }

func parts(identifier string) (found []string) {
	start, lower := 0, false
	for i, r := range identifier + "_" {
		if r == '_' || lower && unicode.IsUpper(r) {
			if start < i {
				found = append(found, identifier[start:i])
			}
			if start = i; r == '_' {
				start++
			}
		}
		lower = unicode.IsLower(r)
	}
	return found
}

const fillers = ` a an the and or but not no of to in on at by for from with without as is are was were be been it its this that these
those i we you they my our your so if then than when why how what which where who does do did can could should would will now also
only all any each both has have had there here into instead rather because since use uses used using add adds added fix make please
ok just new get `

var numbers = map[string]string{
	"zero": "0", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8", "nine": "9", "ten": "10",
}

var isFiller = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(fillers) {
		set[word] = true
	}
	return set
}()

// Terms counts the words by which prose can be compared with code. Identifiers are
// split, filler words and common English endings are dropped, and small numbers become digits.
func Terms(text string) map[string]int {
	terms := map[string]int{}
	for _, identifier := range Identifiers(text) {
		for _, word := range parts(identifier) {
			if word = strings.ToLower(word); numbers[word] != "" {
				terms[numbers[word]]++
			} else if !isFiller[word] && (len(word) > 1 || unicode.IsDigit(rune(word[0]))) {
				terms[stem(word)]++
			}
		}
	}
	return terms
}

func stem(word string) string {
	for _, ending := range []string{"ies", "ied", "ing", "ed", "es", "s", "e", "y"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= 3 && !strings.HasSuffix(word, "ss") {
			return strings.TrimSuffix(rest, "y")
		}
	}
	return word
}
