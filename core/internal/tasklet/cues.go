package tasklet

import (
	"strings"
	"unicode/utf8"
)

// cue is a set of things that a sentence's words suggest.
type cue uint8

const (
	choice cue = 1 << iota
	rule
	cause
	// A musing offers, narrates or apologises, and settles nothing.
	musing
	// A chore is about running, checking or handing in the work, and not about the code.
	chore
)

// Cues are English. In other languages a summary has the intent, the answered
// questions and the user's later instructions.
var cues = newPhrases(map[cue][]string{
	choice: {"instead", "rather than", "chose", "chosen", "decided", "opted", "went with", "go with", "in favour of",
		"in favor of", "deliberately", "intentionally", "on purpose"},
	rule: {"must", "never", "always", "only", "don't", "do not", "without", "keep", "avoid", "use", "make sure", "should"},
	cause: {"because", ", since", "so that", ", so", "to avoid", "to prevent", "to keep", "to ensure", "otherwise",
		"in order to", "due to", "the reason", "which avoids", "this avoids", "this way", "that way"},
	musing: {"could", "might", "maybe", "perhaps", "option", "alternatively", "if you", "let me", "i'll check", "i'll look",
		"i'll read", "i'll start", "i forgot", "i missed", "my mistake", "sorry", "apologies", "i think", "i wonder", "not sure", "probably",
		"i'll", "i'm", "i need", "i also need", "i see", "let's see", "you're right", "you can", "you'll", "want me", "seems", "appear to", "appears to", "likely", "consider", "one note", "example fix", "i would", "suggestion"},
	chore: {"tests pass", "test passes", "tests passed", "tests still pass", "tests now pass", "all pass", "passing", "passes cleanly", "both pass", "both passed",
		"lint", "linter", "linting", "gofmt", "verified", "verification", "pushed", "committed and", "pr", "ci passes",
		"did not run", "didn't run", "couldn't run", "could not run", "not run", "sandbox", "pre-existing", "unrelated",
		"build succeeded", "compiles", "diagnostics", "subagent", "skill", "superpower", "superpowers", "todo list", "unused import", "full transcript",
		"new branch", "the branch is", "the branch now", "and commit", "then commit", "don't commit", "before committing", "force push", "force-push",
		"rebuild the", "all tasks", "task list", "the tasks in", "task status", "mark task", "todowrite", "verifies", "the task and", "subagents", "as intended", "as expected", "looks good", "like to do", "to proceed", "ready to", "ready for",
		"are we done", "more questions", "can you reproduce", "want to do", "plan agent", "the tasks", "memory file", "correct me", "on retry", "unpublish",
		"next step", "what's next", "keep running", "current branch", "on branch", "look good", "look right", "like to implement", "like to execute", "handle commits", "review findings", "spawn", "spawned", "tmux"},
})

type phrase struct {
	text string
	cue  cue
}

// phrases lists the cues under their first bytes, so that a sentence is read once.
type phrases [256][]phrase

func newPhrases(byCue map[cue][]string) *phrases {
	var p phrases
	for cue, texts := range byCue {
		for _, text := range texts {
			p[text[0]] = append(p[text[0]], phrase{text, cue})
		}
	}
	return &p
}

func (p *phrases) in(sentence string) (found cue) {
	rest := strings.ToLower(strings.ReplaceAll(sentence, "’", "'"))
	for ; rest != ""; rest = rest[max(1, wordEnd(rest)):] {
		for _, phrase := range p[rest[0]] {
			if n := len(phrase.text); n <= len(rest) && rest[1] == phrase.text[1] && rest[:n] == phrase.text && wordEnd(rest[n:]) == 0 {
				found |= phrase.cue
			}
		}
	}
	return found
}

func wordEnd(text string) int {
	for i := range len(text) {
		if b := text[i]; (b < 'a' || b > 'z') && b != '\'' && b != '_' && b < utf8.RuneSelf {
			return i
		}
	}
	return len(text)
}
