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
var dangling = strings.Fields(`a also an and are be both but by covering even explaining for from if in including instead is it like longer not now of on only or should so stating sure that the them to was when where which with`)

// tidy takes the marks of code, line numbers and the final stop from a sentence, and the words that lead to a list.
func tidy(sentence string) string {
	line := strings.TrimRight(strings.ReplaceAll(sentence, "`", ""), ".:?!,; ")
	if strings.Contains(line, "line") || strings.Contains(line, ":") {
		line = withoutLineNumbers(line)
	}
	if !strings.HasSuffix(sentence, ":") {
		return line
	}
	for _, lead := range []string{" the following", " with these ", " with this ", " as follows"} {
		line, _, _ = strings.Cut(line, lead)
	}
	for dangles(line) && strings.Contains(line, " ") {
		line = strings.TrimRight(line[:strings.LastIndexByte(line, ' ')], ",;:-— ")
	}
	return line
}

// withoutLineNumbers leaves out "(lines 3-9)", "at line 3" and the number in "cart.go:3", which the next edit makes wrong.
func withoutLineNumbers(line string) string {
	const digits = "0123456789-–~"
	var kept []string
	for word := range strings.SplitSeq(line, " ") {
		bare, n := strings.TrimRight(word, "),"), len(kept)
		name, number, _ := strings.Cut(bare, ":")
		switch {
		case number != "" && strings.Trim(number, digits) == "" && path.Ext(name) != "" && !strings.ContainsAny(path.Ext(name), digits):
			word = name + word[len(bare):]
		case n < 2 || bare == "" || strings.Trim(bare, digits) != "":
		case strings.TrimSuffix(kept[n-1], "s") == "(line" && strings.HasSuffix(word, ")"):
			kept = kept[:n-1]
			continue
		case n > 2 && strings.TrimSuffix(kept[n-1], "s") == "line" && (kept[n-2] == "at" || kept[n-2] == "on") && word == bare:
			kept = kept[:n-2]
			continue
		}
		kept = append(kept, word)
	}
	return strings.Join(kept, " ")
}

// dangles reports whether a line's end waits for more, as "with", "that explains" and "to require" do.
func dangles(line string) bool {
	at := strings.LastIndexByte(line, ' ')
	if slices.Contains(dangling, line[at+1:]) {
		return true
	}
	switch head := line[:max(at, 0)]; head[strings.LastIndexByte(head, ' ')+1:] {
	case "that", "which", "now", "if", "whether":
		return true
	case "to":
		return verbs()[line[at+1:]].tense == plain || slices.Contains([]string{"check", "require", "verify"}, line[at+1:])
	}
	return false
}

// balanced reports whether every quotation and bracket is closed.
func balanced(line string) bool {
	return strings.Count(line, `"`)%2 == 0 && strings.Count(line, "`")%2 == 0 && strings.Count(line, "(") == strings.Count(line, ")")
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
				if at = strings.LastIndex(line[:at], mark); at > end && canEnd(line[:at], rank) && !halves(line[:at], mark) {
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
	return utf8.RuneCountInString(head) >= least && !dangles(head) && balanced(head)
}

// halves reports whether a break would part "Change X to Y" or "between X and Y".
func halves(head, mark string) bool {
	switch mark {
	case " to ":
		_, turns := cutPhrase(head, []string{"change", "rename", "convert", "switch"})
		return turns && !strings.Contains(head, " to ")
	case " and ":
		return strings.Contains(head, " between ") && !strings.Contains(head, " and ")
	}
	return false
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
