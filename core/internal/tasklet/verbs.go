package tasklet

import (
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// tense is the form that a verb was found in.
type tense uint8

const (
	plain tense = iota + 1
	past
	third
	gerund
)

type verb struct {
	base  string
	tense tense
}

// verbs has every form of the English verbs that name a change to code. An odd past follows its verb after a slash.
var verbs = sync.OnceValue(func() map[string]verb {
	forms := map[string]verb{}
	for entry := range strings.FieldsSeq(`accept add adjust align allow animate apply avoid build/built bump cache calculate cap/capped center centralize change clarify clean
		clear collapse combine configure consolidate convert copy correct count create debounce decouple deduplicate default define delegate detect delete deprecate design disable
		display document drop/dropped eliminate emit/emitted enable encrypt enforce ensure escape exclude expand export expose extend extract filter fix format/formatted
		generate group guard handle harden hide/hid highlight honor honour inform ignore implement import improve include increase initialize inline insert install integrate introduce limit link load log/logged
		lower make/made mark match merge migrate modify move normalize optimise optimize paginate parse pass persist pin/pinned port preserve prevent print
		polish put/put raise redact refine redesign redirect reduce refactor regenerate register reject relax remove rename render reorder reorganize replace resize resolve respect restore restrict restructure retry return
		reuse revert rework rewrite/rewrote round sanitize save set/set setup share show simplify skip/skipped sort split/split stop/stopped store strip/stripped
		support swap/swapped switch throttle tighten track translate trim/trimmed truncate tweak unify update upgrade use validate warn wire wrap/wrapped write/wrote`) {
		base, odd, _ := strings.Cut(entry, "/")
		stem := strings.TrimSuffix(base, "e")
		did, does := stem+"ed", base+"s"
		if root, ok := strings.CutSuffix(base, "y"); ok && !strings.HasSuffix(root, "a") {
			did, does = root+"ied", root+"ies"
		} else if strings.HasSuffix(base, "x") || strings.HasSuffix(base, "s") || strings.HasSuffix(base, "ch") {
			does = base + "es"
		}
		if odd != "" {
			did = odd
			if doubled, ok := strings.CutSuffix(odd, "ed"); ok {
				stem = doubled
			}
		}
		forms[did], forms[does], forms[stem+"ing"] = verb{base, past}, verb{base, third}, verb{base, gerund}
		forms[base] = verb{base, plain}
	}
	return forms
})

// command turns a clause that starts with such a verb into a command: "added a retry" gives "Add a retry". Any other gives nothing.
func command(clause string, in tense) string {
	word, rest, _ := strings.Cut(clause, " ")
	v := verbs()[strings.ToLower(word)]
	if v.tense != in || rest == "" {
		return ""
	}
	// Verbs that are joined to the first change with it.
	words := strings.Split(rest, " ")
	for i := 1; in == past && i < len(words); i++ {
		if joined := verbs()[words[i]]; words[i-1] == "and" && joined.tense == past {
			words[i] = joined.base
		}
	}
	return capital(v.base) + " " + strings.Join(words, " ")
}

// capital leaves a name from the code as it is.
func capital(text string) string {
	if word, _, _ := strings.Cut(text, " "); word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != "" {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

var (
	// vague words could be said of any change.
	vague = strings.Fields(`about accordingly across actions actual address all approach attached behavior behaviour correctly part parts places properly again also an another any anything are at be been both bug bugs but by can callers case ci codebase coderabbit comment comments comprehensive
		could couple else error errors everything failing failure failures feedback few file files findings fix fixes following from function functionality has have helper
		here how i've if in instead into issue issues item items its last latest line lines logs minor missing more my necessary needed new next not only or other our out pr problem
		problems quick related remaining rest review same should simple small some something still stuff suggestion suggestions sure test tests their there
		thing things too two three four unit was we well were what when which will would`)
	// pointers stand for something that was named earlier.
	pointers = strings.Fields(`both it it's that that's them these they this those`)
	// commonWords are in nearly every English sentence, and are rare in other languages.
	commonWords = strings.Fields(`and are be for from has have is it not now of that the this to was were with you`)
)

// specific reports whether a clause names enough things after its first word, and does not start by pointing back.
func specific(clause string, least int) bool {
	words := wordsOf(shorten(clause))
	if len(words) < 2 || slices.Contains(pointers, words[0]) {
		return false
	}
	if slices.Contains(pointers, words[1]) {
		least += 2
	} else if last := words[len(words)-1]; last != "it" && slices.Contains(pointers, last) {
		least += 3
	}
	return len(things(words[1:])) >= least
}

// pointsBack reports whether a command's object is only "it", "them" or "both".
func pointsBack(clause string) bool {
	words := strings.Fields(clause)
	return len(words) > 1 && slices.Contains([]string{"both", "it", "them"}, words[1])
}

// things are the words that set one change apart from another.
func things(words []string) []string {
	return slices.DeleteFunc(subject(words), func(word string) bool {
		return slices.Contains(vague, word) || word == "up" || !strings.ContainsFunc(word, unicode.IsLetter)
	})
}

// substance is the things that a title names after its first word, leaving out where they are and what kind of code.
func substance(title string) []string {
	_, rest, _ := strings.Cut(title, " ")
	var found []string
	for word := range strings.FieldsSeq(rest) {
		if !isFile(word) {
			found = append(found, things(wordsOf(word))...)
		}
	}
	return slices.DeleteFunc(found, func(word string) bool { return slices.Contains(kinds, word) })
}

// kinds say what sort of thing changed, and not which.
var kinds = strings.Fields(`call caller calls check command complete existing explicit field full handle handling logic method proper safety script statement
	section sites solution type update updated used version`)

// isFile knows a file's name by its ending, which a field or a method has only by chance.
func isFile(word string) bool {
	ending := strings.TrimPrefix(path.Ext(strings.TrimRight(word, "),.:")), ".")
	return ending == "json" || ending == "yaml" || ending != "" && len(ending) <= 3 && strings.Trim(ending, "abcdefghijklmnopqrstuvwxyz") == ""
}

// namesChange reports whether a clause is specific, has an object, and is about the code rather than a chore.
func namesChange(clause string, least int) bool {
	words := strings.Fields(strings.ToLower(clause))
	return specific(clause, least) && len(words) > 1 && cues.in(shorten(clause))&chore == 0 && strings.Count(clause, `"`)%2 == 0 && words[1][0] != '(' &&
		!slices.Contains([]string{"as", "by", "by:", "entirely", "entirely;", "from", "in", "what", "with", "/"}, words[1]) && (words[1] != "to" || words[0] == "switch")
}

// english guesses. A sentence with few letters outside ASCII and without a common word may be either, and passes for English.
func english(sentence string) bool {
	foreign := strings.ContainsFunc(sentence, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) })
	return !foreign || slices.ContainsFunc(wordsOf(sentence), func(word string) bool { return slices.Contains(commonWords, word) })
}
