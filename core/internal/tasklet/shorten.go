package tasklet

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// boundaries are where a long line can end, from the cleanest break to the roughest.
var boundaries = [][]string{
	{". ", "? ", "! ", "。"},
	{"; ", ": ", " — ", " – ", " - ", ", so ", " so ", " because ", " since ", ", which ", ", but ", ", and "},
	{", ", " instead of ", " rather than ", " and ", " which ", " while ", " by ", " using ", " based on ", " including "},
	{" that ", " when ", " with ", " before ", " after ", " in ", " for ", " from ", " to ", " at ", " on ", " as ", " into ", " via ", " where ", " whenever ", " regardless ", " even ", " without ", " against "},
}

// dangling words cannot end a title.
var dangling = strings.Fields(`a also an and are be both but by even for from in is it longer not now of on only or should so sure that the them to was when where which with`)

// tidy takes the marks of code and the final stop from a sentence, and the words that lead to a list.
func tidy(sentence string) string {
	line := strings.TrimRight(strings.ReplaceAll(sentence, "`", ""), ".:?!,; ")
	if strings.HasSuffix(sentence, ":") {
		for _, lead := range []string{" with these changes", " with the following changes", " as follows", " the following", " with", " to", " by"} {
			line = strings.TrimSuffix(line, lead)
		}
	}
	return line
}

// shorten fits a line into a title. It gives up folders and brackets first, then clauses, and cuts at a word only if it must.
func shorten(line string) string {
	if utf8.RuneCountInString(line) <= maxTitle {
		return line
	}
	if line = withoutDetail(line); utf8.RuneCountInString(line) <= maxTitle {
		return line
	}
	room := len(string([]rune(line)[:maxTitle]))
	for rank, marks := range boundaries {
		end := 0
		for _, mark := range marks {
			for at := min(len(line), room+len(mark)); at > end; {
				if at = strings.LastIndex(line[:at], mark); at > end && canEnd(line[:at], rank) {
					end = at
				}
			}
		}
		if end > 0 {
			return strings.TrimRight(line[:end], ",;: ")
		}
	}
	return clip(line, maxTitle)
}

// canEnd wants more to be left of a line the rougher the break is, and no open quotation or bracket.
func canEnd(head string, rank int) bool {
	least := maxTitle / 3
	if rank >= 2 {
		least = maxTitle / 2
	}
	return utf8.RuneCountInString(head) >= least && !slices.Contains(dangling, head[strings.LastIndexByte(head, ' ')+1:]) &&
		strings.Count(head, `"`)%2 == 0 && strings.Count(head, "`")%2 == 0 && strings.Count(head, "(") == strings.Count(head, ")")
}

// withoutDetail leaves out remarks in brackets, and the folders of files.
func withoutDetail(line string) string {
	for {
		before, rest, _ := strings.Cut(line, " (")
		inside, after, closed := strings.Cut(rest, ")")
		if !closed || strings.Contains(inside, "(") {
			break
		}
		line = before + after
	}
	words := strings.Split(line, " ")
	for i, word := range words {
		if name := path.Base(word); strings.Contains(strings.Trim(name, "."), ".") && !strings.ContainsAny(word, ":`\"'*=") {
			words[i] = name
		}
	}
	return strings.Join(words, " ")
}
