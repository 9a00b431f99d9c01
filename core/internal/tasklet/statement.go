package tasklet

import (
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
)

var (
	// intentions come before what an agent is about to do.
	intentions = []string{"let me", "let's", "i'll", "i’ll", "i will", "i need to", "i should", "we need to", "need to", "i'm going to", "i’m going to", "i'm", "i’m", "i am"}
	// asides come before either that or what it did.
	asides = []string{"now", "first", "next", "then", "also", "just", "good", "great", "perfect", "ok", "okay", "so", "finally", "successfully"}
	doers  = []string{"i've", "i’ve", "i have", "i", "we"}
	deeds  = []string{"the fix", "the change", "this change", "this fix", "the patch"}
)

// narrates knows the sentences with which an agent introduces its next tool call.
func narrates(sentence string) bool {
	rest := cutAll(sentence, asides)
	_, intends := cutPhrase(rest, intentions)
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

// statement is what a reply says was done, as a title. Failing that, it is the first change that the agent announced.
func statement(reply string) string {
	along, report := closing(reply)
	var aboutTests string
	for _, pass := range []struct {
		said []string
		read func(string) string
	}{{report, done}, {along, done}, {along, announced}} {
		for _, sentence := range pass.said {
			title := pass.read(sentence)
			if !specific(title, 2) || cues.in(shorten(title))&chore != 0 {
				continue
			}
			// Tests usually come with another change, which is the one to name.
			if !slices.ContainsFunc(wordsOf(shorten(title)), func(word string) bool { return slices.Contains(testWords, word) }) {
				return title
			} else if aboutTests == "" {
				aboutTests = title
			}
		}
		if aboutTests != "" {
			break
		}
	}
	return aboutTests
}

var testWords = strings.Fields(`coverage regression test tests`)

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
			return tidy(title)
		}
		if rest, ok := cutPhrase(clause, deeds); ok {
			if title := command(rest, third) + command(cutAll(rest, []string{"is to", "was to"}), plain); title != "" {
				return tidy(title)
			}
		}
	}
	clause := tidy(clauses[0])
	for _, mark := range []string{" now ", " no longer "} {
		if who, what, ok := strings.Cut(clause, mark); ok && len(who) < maxTitle*2/3 && specific("x "+who, 1) && specific("x "+what, 1) && !strings.ContainsAny(who, ",:") {
			return capital(clause)
		}
	}
	return ""
}

// announced reads "Let me add X" and "I'm adding X".
func announced(sentence string) string {
	if !narrates(sentence) {
		return ""
	}
	rest := cutAll(cutAll(cutAll(sentence, asides), intentions), asides)
	return tidy(command(rest, plain) + command(rest, gerund))
}

// commitSubject is the subject of the commit that a turn made of its work. Of several, it is the first.
func commitSubject(commands []api.Command) string {
	// A commit that was followed by edits and by no other commit holds earlier work.
	var first string
	for _, c := range commands {
		if subject := subjectIn(c.Text); subject != "" && (c.ExitCode == nil || *c.ExitCode == 0) {
			if first == "" {
				first = subject
			}
			if !c.Stale {
				return first
			}
		}
	}
	return ""
}

// subjectIn reads the first line of the message in a "git commit -m", quoted or in a here-document.
func subjectIn(line string) string {
	before, args, _ := strings.Cut(line, "git commit ")
	if before = strings.TrimRight(before, " \t"); before != "" && !strings.ContainsRune("&;(\n", rune(before[len(before)-1])) {
		return ""
	}
	for {
		var flag string
		flag, args, _ = strings.Cut(strings.TrimLeft(args, " "), " ")
		if message, ok := strings.CutPrefix(flag, "--message="); ok {
			args = message + " " + args
			break
		}
		if !strings.HasPrefix(flag, "-") || flag == "--amend" {
			return ""
		}
		if flag == "--message" || flag == "-F" || !strings.HasPrefix(flag, "--") && strings.HasSuffix(flag, "m") {
			break
		}
	}
	message, below, _ := strings.Cut(args, "\n")
	switch {
	case strings.Contains(message, "<<") && below != "":
		message = firstLine(below)
	case strings.HasPrefix(message, `"`) && !strings.HasPrefix(message, `"$`), strings.HasPrefix(message, "'"):
		message, _, _ = strings.Cut(strings.ReplaceAll(message[1:], `\"`, "'"), message[:1])
	default:
		return ""
	}
	if message = oneLine(message, maxIntent); !specific(message, 2) {
		return ""
	}
	return message
}
