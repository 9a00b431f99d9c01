package tasklet

import (
	"cmp"
	"slices"
	"strings"
)

var (
	// intentions come before what an agent is about to do.
	intentions = []string{"let me", "let's", "i'll", "i’ll", "i will", "i need to", "i should", "we need to", "need to", "i'm going to", "i’m going to", "i'm", "i’m", "i am"}
	// asides come before either that or what it did.
	asides = []string{"now", "first", "next", "then", "also", "just", "good", "great", "perfect", "ok", "okay", "so", "finally", "successfully"}
	doers  = []string{"i've", "i’ve", "i have", "i"}
	deeds  = []string{"the fix", "the change", "this change", "this fix", "the patch"}
)

// narrates knows the sentences with which an agent introduces its next tool call.
func narrates(sentence string) bool {
	rest := cutAll(sentence, asides)
	_, intends := cutPhrase(rest, intentions)
	intends = intends || rest != sentence && (strings.HasPrefix(rest, "verify ") || strings.HasPrefix(rest, "run "))
	word, _, _ := strings.Cut(rest, " ")
	return intends || slices.Contains([]string{"Checking", "Running", "Looking", "Reading", "Verifying"}, word) ||
		rest != sentence && strings.HasSuffix(sentence, ":") && (command(rest, plain) != "" || command(rest, gerund) != "")
}

// closing splits a reply's sentences into those said along the way, and the report after the last narration.
func closing(reply string) (along, report []string) {
	said := sentences(reply)
	for i, sentence := range slices.Backward(said) {
		// An offer at the very end is part of the report.
		if narrates(sentence) && !strings.HasPrefix(sentence, "Let me know") && (i < len(said)-1 || strings.HasSuffix(sentence, ":")) {
			return said[:i+1], said[i+1:]
		}
	}
	return nil, said
}

// statement is what a reply says was done, as a title. Of several it takes the one that is most about what was
// asked and what changed, and among equals the first. The closing report counts for more than what was said along the way.
func statement(along, report []string, asked string, c change) (best string) {
	all := slices.Concat(along, report)
	topic := stems(things(wordsOf(asked[:min(len(asked), reach/3)])))
	onlyTests := len(c.files) > 0 && len(c.sources()) == 0
	wantsTests := onlyTests || mentions(firstLine(asked), testWords)
	wantsTidying := mentions(asked[:min(len(asked), reach/3)], tidyingWords)
	const leading = 5
	highest := -100
	if c.words != nil { // What the diff tells is better than a side issue.
		highest = 2
	}
	for _, pass := range []struct {
		said  []string
		read  func(string) string
		worth int
	}{{report, done, leading}, {report, labelled, 4}, {along, done, 2}, {all, announced, 1}, {all, diagnosed, 1}, {report, described, -2}} {
		for _, sentence := range pass.said {
			title := shorten(pass.read(sentence))
			if title == "" || !namesChange(title, 2) || !c.has(title, 0.6) || c.misreads(title) {
				continue
			}
			about := stems(substance(title))
			score := pass.worth + min(len(about), 3)
			if c.words != nil {
				_, central := c.words.Fit(title)
				score += int(10 * central)
			}
			if len(about) < 2 {
				score -= 2
			}
			score += min(2, len(slices.DeleteFunc(about, func(word string) bool { return !slices.Contains(topic, word) })))
			// Tests and tidying usually come with another change, which is the one to name.
			if aboutTests(title) != wantsTests || mentions(title, tidyingWords) && !wantsTidying {
				score -= 5
			}
			// So do removals, of what the other change replaced.
			if !wantsTidying && (strings.HasPrefix(title, "Remove ") || strings.HasPrefix(title, "Delete ")) {
				score--
			}
			if c.namesOtherFile(title) {
				score -= 3
			}
			if strings.HasSuffix(title, "…") {
				score--
			}
			// It leans on another sentence, or is mostly code.
			if pointsBack(title) || mentions(title, []string{"i", "one", "this"}) || strings.ContainsAny(title, "%{") {
				score -= 2
			}
			if score > highest {
				best, highest = title, score
			}
			// A report leads with what matters.
			if pass.worth == leading {
				pass.worth -= 2
			}
		}
	}
	return best
}

var (
	testWords    = strings.Fields(`assertion assertions coverage regression test tests`)
	tidyingWords = strings.Fields(`clean cleanup complete complexity dead debug formatting import imports lint nolint redundant unused`)
)

func mentions(text string, words []string) bool {
	return slices.ContainsFunc(wordsOf(text), func(word string) bool { return slices.Contains(words, word) })
}

// stems cuts words to their starts, so that "cached" matches "caching".
func stems(words []string) []string {
	for i, word := range words {
		word = strings.TrimSuffix(word, "s")
		if len(word) < 10 {
			words[i] = word[:min(len(word), 5)]
		}
	}
	return words
}

// diagnosed reads "The problem is that X" and "Bug: X".
func diagnosed(sentence string) string {
	rest, _ := cutPhrase(sentence, []string{"the"})
	fault, ok := cutPhrase(rest, []string{"problem:", "issue:", "bug:", "root cause:"})
	if rest, named := cutPhrase(rest, []string{"problem", "issue", "bug", "root cause"}); named {
		fault, ok = cutPhrase(rest, []string{"is that", "was that"})
		// "The issue was `limit`, which hid X" has the clause "limit hid X".
		if name, stated := cutPhrase(rest, []string{"is", "was"}); !ok && stated && strings.HasPrefix(name, "`") {
			fault, ok = strings.Replace(strings.Replace(name, "`, which ", "` ", 1), "` which ", "` ", 1), true
		}
	}
	if !ok || strings.HasPrefix(fault, "When ") || mentions(fault, []string{"i"}) || !specific(fault, 3) {
		return ""
	}
	return "Fix: " + tidy(fault)
}

// labelled reads what a report itself calls its point: "The fix: X", "Result: X".
func labelled(sentence string) string {
	rest, ok := cutPhrase(sentence, []string{"the fix:", "fix:", "solution:", "the solution:", "result:"})
	if !ok || strings.HasPrefix(strings.ToLower(rest), "when ") || !specific(rest, 3) {
		return ""
	}
	rest = cutAll(rest, asides)
	return tidy(cmp.Or(command(rest, past), command(rest, third), command(rest, plain), described(rest)))
}

// described reads how a piece of code works, which a report tells of the code that it changed: "`parse` keeps the zone".
func described(sentence string) string {
	name, rest, _ := strings.Cut(strings.TrimPrefix(sentence, "The "), "` ")
	if !strings.HasPrefix(name, "`") || command(rest, third) == "" {
		return ""
	}
	return tidy(name + " " + rest)
}

// purpose takes the change from a clause that only leads up to it: "Fix by replacing X", "Update the code to share X", "Fix issue 3 - add X".
func purpose(title string) string {
	if label, rest, ok := cutClause(title); ok && title[len(label)] != ',' && len(substance(label)) < 2 {
		rest = cutAll(rest, asides)
		// After a name, "adds X" tells what that code does, and not what changed.
		title = cmp.Or(command(rest, past), command(rest, plain), title)
	}
	for _, mark := range []string{" and run ", " and then ", " and verify ", " and find ", " and check ", " and push", ", then "} {
		title, _, _ = strings.Cut(title, mark)
	}
	_, rest, _ := strings.Cut(title, " ")
	for _, mark := range []string{" by ", " to "} {
		if at := strings.Index(title, mark); at > 0 && len(substance(title[:at])) == 0 && !mentions(title[:at], testWords) && !strings.Contains(title[:at], ".") {
			rest = title[at+1:]
		}
	}
	if means, ok := cutPhrase(rest, []string{"by"}); ok {
		return cmp.Or(command(means, gerund), title)
	}
	if aim, ok := cutPhrase(rest, []string{"to"}); ok {
		return cmp.Or(command(cutAll(aim, asides), plain), title)
	}
	return title
}

// offer is the change that a reply ends by offering: "Want me to add X?"
func offer(reply string) string {
	said := sentences(reply)
	if len(said) == 0 {
		return ""
	}
	rest, ok := cutPhrase(said[len(said)-1], []string{"want me to", "do you want me to", "would you like me to", "should i", "shall i"})
	if !ok || strings.Contains(rest, " or ") {
		return ""
	}
	return tidy(command(cutAll(rest, leadIns), plain))
}

// done reads "I added X", "The fix adds X" and "X now does Y", also after a label such as "Done:" or a file's name.
func done(sentence string) string {
	if asks(sentence) || narrates(sentence) {
		return ""
	}
	clauses := []string{sentence}
	if label, rest, ok := cutClause(sentence); ok && len(label) < maxTitle && sentence[len(label)] != ',' {
		clauses = append(clauses, rest)
		if len(strings.Fields(label)) == 1 {
			clauses = clauses[1:]
		}
	}
	for _, clause := range clauses {
		if title := command(cutAll(cutAll(cutAll(clause, asides), doers), asides), past); title != "" {
			// "`parse`: changed to do X" has its object in the label.
			if verb, rest, _ := strings.Cut(title, " "); clause != sentence && strings.HasPrefix(rest, "to ") && sentence[0] == '`' {
				label, _, _ := cutClause(sentence)
				title = verb + " " + label + " " + rest
			}
			if title = tidy(purpose(title)); namesChange(title, 1) {
				return title
			}
		}
		if rest, ok := cutPhrase(clause, deeds); ok {
			if title := command(rest, third) + command(cutAll(rest, []string{"is to", "was to"}), plain); title != "" {
				return tidy(title)
			}
		}
	}
	if !strings.Contains(sentence, "Now ") && !strings.Contains(sentence, "now ") && !strings.Contains(sentence, " no longer ") { // Spares most sentences the rest.
		return ""
	}
	clause := tidy(clauses[0])
	// What comes before the clause with "now" is a label or a remark.
	for label, rest, ok := cutClause(clause); ok && !strings.Contains(label, " now ") && clause[len(label)] != ',' && strings.Contains(rest, " now "); {
		clause = rest
		label, rest, ok = cutClause(clause)
	}
	// What introduces a list or code has left its point to them.
	if strings.HasSuffix(sentence, ":") && !specific(clause, 4) {
		return ""
	}
	if result, ok := cutPhrase(clause, []string{"now"}); ok && !strings.HasSuffix(sentence, ":") && specific(result, 3) {
		if _, stated := cutPhrase(result, []string{"the", "all", "each", "every", "only"}); stated {
			return capital(result)
		}
	}
	for _, mark := range []string{" now ", " no longer "} {
		if who, what, ok := strings.Cut(shorten(clause), mark); ok && !mentions(what, []string{"but"}) && len(who) < maxTitle*2/3 && len(things(wordsOf(who))) > 0 && len(things(wordsOf(what))) > 1 && !mentions(who, pointers) && !mentions(who, []string{"but", "change", "if", "should", "since", "was", "when"}) && !strings.ContainsAny(who, ",:") {
			return capital(clause)
		}
	}
	// Without its subject, "it now rejects X" is "Reject X".
	if _, what, ok := strings.Cut(clause, " now "); ok && specific(what, 3) {
		return command(what, third)
	}
	return ""
}

// announced reads "Let me add X", "Now add X" and "I'm adding X".
func announced(sentence string) string {
	if label, rest, ok := strings.Cut(sentence, ": "); ok && len(strings.Fields(label)) <= 2 {
		sentence = rest
	}
	rest := cutAll(cutAll(cutAll(sentence, asides), intentions), asides)
	// Without words before it, a verb may be a noun, unless the sentence leads to an edit.
	if rest == sentence && !strings.HasSuffix(sentence, ":") {
		return ""
	}
	return tidy(purpose(command(rest, plain) + command(rest, gerund)))
}
