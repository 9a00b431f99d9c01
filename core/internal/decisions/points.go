package decisions

import (
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/lang"
	"github.com/tracelet/tracelet/core/internal/tasklet"
)

// A point is a sentence that may be a decision about a file.
type point struct {
	text string
	// under is the heading or the start of the paragraph in which it stands, if that names a file.
	under string
	// alternatives are the options that an answer turned down.
	alternatives []string
	// answered is set for a person's answer to a question.
	answered bool
	// announced is set under a heading such as "Design decisions".
	announced bool
}

// pointsOf lists the candidates in a redacted tasklet. A summary has room for
// a few about the whole change, so the last reply and the plan are read as well.
func pointsOf(t api.Tasklet) (points []point) {
	add := func(p point) {
		if p.text != "" && !slices.ContainsFunc(points, func(q point) bool { return q.text == p.text }) {
			points = append(points, p)
		}
	}
	for _, prompt := range t.Prompts {
		for _, q := range prompt.Questions {
			answer := point{text: oneLine(strings.Join(tasklet.Summarise([]api.Prompt{{Questions: []api.Question{q}}}).Decisions, " ")), answered: true}
			for _, option := range q.Options {
				if option != "" && !slices.Contains(q.Answers, option) {
					answer.alternatives = append(answer.alternatives, clip(oneLine(option), maxQuoted)+" (not chosen for: "+clip(oneLine(q.Text), maxQuoted)+")")
				}
			}
			// A dismissed question turned nothing down, and a long answer is talk or a pasted log.
			if len(q.Answers) > 0 && (len(answer.alternatives) < len(q.Options) || len(strings.Join(q.Answers, "")) < maxQuoted/2) {
				add(answer)
			}
		}
	}
	last := t.Prompts[len(t.Prompts)-1]
	texts := []string{conclusion(last.Reply)}
	if first, _, _ := strings.Cut(strings.ToLower(last.Text), "\n"); strings.Contains(first, "following plan") {
		texts = append(texts, last.Text)
	}
	for _, text := range texts {
		for _, p := range statements(text) {
			if t.Summary.Model == "" && (decides(p.text) || p.announced && standsAlone(p.text)) {
				add(p)
			}
		}
	}
	// A rule counts only if the user gave it. The last reply has been read already, with its headings.
	isPoint := func(text string) bool {
		typed := slices.ContainsFunc(t.Prompts, func(p api.Prompt) bool { return len(p.Text) < longPrompt && strings.Contains(oneLine(p.Text), text) })
		return typed && standsAlone(text) && mentions(text, rules...) ||
			decides(text) && !strings.Contains(oneLine(strings.ReplaceAll(last.Reply+" "+texts[len(texts)-1], "**", "")), text)
	}
	for _, text := range slices.Concat(t.Summary.Decisions, t.Summary.Reasons) {
		if text = oneLine(text); t.Summary.Model != "" || isPoint(text) {
			add(point{text: text})
		}
	}
	return points
}

var (
	choices = []string{"instead of", "rather than", "chose", "opted", "decided", "deliberately", "intentionally", "on purpose", "by design"}
	causes  = []string{"because", "so that", ", so", ", since", "to avoid", "to prevent", "to ensure", "otherwise", "which avoids", "avoiding"}
	rules   = []string{"must", "never", "always", "only", "don't", "do not", "use", "uses", "keep", "keeps", "avoid", "should"}
	// asides mark status, narration, offers and accounts of how the code was before.
	asides = []string{
		"let me", "i'll", "i will", "i'm", "i need", "let's", "could", "might", "maybe", "if you", "you're", "sorry", "tests pass", "lint", "linter",
		"was", "were", "wasn't", "weren't", "didn't", "previously", "currently", "the bug", "the problem", "the issue", "root cause", "old code",
		"i've", "our", "we're", "we need", "we can", "would", "current", "existing", "already", "still", "fine", "correct", "correctly", "passed", "fails",
		"the fix", "the change", "this is", "that's", "there's", "insufficient", "duplicated", "need fixing", "doesn't have", "you", "your", "commit is",
	}
)

const (
	maxQuoted = 200
	// longPrompt is the size from which a prompt is likely to be pasted.
	longPrompt = 2000
)

// conclusion is what follows the last line with which a model announced its next tool call.
func conclusion(reply string) string {
	start, end := 0, 0
	for line := range strings.Lines(reply) {
		end += len(line)
		line = strings.TrimSpace(line)
		announces := mentions(line, "let me", "i'll", "let's", "i need to") || hasPrefix(line, "Now ", "Next") && strings.HasSuffix(line, ":")
		if announces && !mentions(line, "let me know", "if you", "summarize", "summary") && strings.TrimSpace(reply[end:]) != "" {
			start = end
		}
	}
	return reply[start:]
}

// repeats reports whether two sentences have most of their words in common.
func repeats(a, b string) bool {
	x, y, common := lang.Terms(a), lang.Terms(b), 0
	for term := range x {
		common += min(1, y[term])
	}
	return common > 0 && 10*common >= 7*min(len(x), len(y))
}

func mentions(sentence string, phrases ...string) bool {
	padded := " " + strings.NewReplacer("’", "'", ",", " ,", ".", " ", ":", " ", "(", " ", ")", " ").Replace(strings.ToLower(sentence)) + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(padded, " "+phrase+" ") })
}

func decides(sentence string) bool {
	return (mentions(sentence, choices...) || mentions(sentence, causes...)) && standsAlone(sentence)
}

// standsAlone refuses what needs the conversation around it to be understood.
func standsAlone(sentence string) bool {
	const fewest, longest = 4, 400
	return len(strings.Fields(sentence)) >= fewest && len(sentence) <= longest && !mentions(sentence, asides...) &&
		!strings.HasSuffix(sentence, "?") && !strings.HasSuffix(sentence, ":") && !strings.HasSuffix(sentence, "…") &&
		!hasPrefix(sentence, "This ", "That ", "These ", "They ", "Both ", "Before", "Also ", "But ", "So ", "Otherwise", "Now ", "Good", "Line", "Test ")
}

// statements lists the sentences of Markdown, without its code, tables and headings.
func statements(text string) (points []point) {
	var heading, lead string
	fenced := false
	for raw := range strings.Lines(text) {
		line := oneLine(strings.ReplaceAll(raw, "**", ""))
		if strings.HasPrefix(line, "```") {
			fenced = !fenced
			continue
		}
		item := strings.TrimLeft(line, "0123456789")
		listed := hasPrefix(line, "- ", "* ") || item != line && hasPrefix(item, ". ", ") ")
		switch {
		case fenced || line == "" || hasPrefix(line, "|", ">"):
			continue
		case line[0] == '#':
			heading, lead = line, ""
			continue
		case listed:
			line = item[2:]
		}
		// A list belongs to the line that leads into it, and an indented one to the item above.
		if names := len(filesIn(line)) > 0; names && (!listed || item != oneLine(strings.ReplaceAll(raw, "**", ""))) || !listed && raw[0] != ' ' {
			lead = line
		}
		under := heading
		if len(filesIn(lead)) > 0 {
			under = lead
		}
		// The plan's account of the problem tells how the code was.
		if mentions(heading, "context", "problem", "background", "verification", "cause") {
			continue
		}
		for _, sentence := range sentencesOf(line) {
			if len(filesIn(sentence)) > 0 {
				under = sentence
			}
			points = append(points, point{text: withoutLineNumbers(sentence), under: under, announced: mentions(heading, "decision", "decisions", "rationale")})
		}
	}
	return points
}

// withoutLineNumbers drops asides such as "(line 12)", which the next edit makes wrong.
func withoutLineNumbers(sentence string) string {
	before, rest, _ := strings.Cut(sentence, " (line")
	if numbers, after, closed := strings.Cut(rest, ")"); closed && numbers != "" && strings.Trim(numbers, "s ~,-–0123456789") == "" {
		return before + after
	}
	return sentence
}

func sentencesOf(line string) (sentences []string) {
	start, quoted := 0, false
	for i := range len(line) {
		quoted = quoted != (line[i] == '`')
		ends := !quoted && strings.Contains(".?!", line[i:i+1]) && strings.HasPrefix(line[i+1:], " ")
		if ends && !slices.ContainsFunc([]string{"e.g", "i.e", " vs", "etc"}, func(short string) bool { return strings.HasSuffix(line[:i], short) }) {
			sentences, start = append(sentences, line[start:i+1]), i+2
		}
	}
	return append(sentences, line[start:])
}

func firstSentence(text string) string { return sentencesOf(oneLine(text))[0] }

// filesIn lists the words that look like a file's name or path.
func filesIn(text string) (files []string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" `'\"(),:;*#", r) }) {
		word = strings.TrimPrefix(strings.TrimRight(word, ".?!"), "./")
		if dot := strings.LastIndexByte(word, '.'); dot > 0 &&
			(lang.OfSuffix(word[dot+1:]).Suffixes != "" || slices.Contains([]string{"json", "yaml", "toml", "html", "sql"}, word[dot+1:])) {
			files = append(files, word)
		}
	}
	return files
}
