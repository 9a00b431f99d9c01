package decisions

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/imports"
	"github.com/tracelet/tracelet/core/internal/lang"
	"github.com/tracelet/tracelet/core/internal/publish"
	"github.com/tracelet/tracelet/predicate"
)

const (
	// maxTasklets keeps a much-edited file's predicate readable.
	maxTasklets = 20
	maxPoints   = 5
	// fewFiles is the most that a tasklet may change for its title alone to say why one of them exists.
	fewFiles = 2
	idLength = 8
	// noDecisions fills the required fields of a predicate that has nothing else for them.
	noDecisions = "No decisions are recorded for this file yet."
)

// draft is what the generator offers. Its only words of its own are labels.
type draft struct {
	predicate.Predicate
	sections, tasklets []string
	// stated is set if the file itself says what it is for.
	stated bool
}

func (t Tree) draft(source, text string, authors []Author, filter *publish.Filter) draft {
	d := draft{Predicate: predicate.Predicate{OneLiner: noDecisions, Short: noDecisions}}
	found := imports.Scan(t, source, text)
	for _, name := range found.Packages {
		d.Dependencies = append(d.Dependencies, oneLine(filter.Text(name)))
	}
	for _, file := range found.Files {
		d.Relationships = append(d.Relationships, predicate.Relationship{Target: gitpath.Quote(file), Type: "imports"})
	}
	for _, file := range found.Tested {
		d.Relationships = append(d.Relationships, predicate.Relationship{Target: gitpath.Quote(file), Type: "tests"})
	}

	// Redacting comes first, since half a secret would not be recognised.
	safe := filter.Code(text)
	about, stated := purpose(source, safe, lang.Symbols(source, safe), found.Tested)
	tellings := tell(source, text, authors, filter)
	var points []string
	for _, told := range tellings {
		if about == "" && told.origin {
			about = told.title
		}
		for _, p := range told.points {
			points, d.Alternatives = append(points, p.text), append(d.Alternatives, p.alternatives...)
		}
		d.tasklets = append(d.tasklets, told.ID[:min(len(told.ID), idLength)])
	}
	d.stated = stated
	if about == "" && len(tellings) == 0 {
		return d
	}
	d.OneLiner = clip(oneLine(filter.Text(cmp.Or(about, path.Base(gitpath.Quote(source))))), predicate.MaxOneLiner)
	d.Short = fit(slices.Insert(points, 0, d.OneLiner), predicate.MaxShort)
	slices.SortStableFunc(tellings, func(a, b telling) int { return when(a.Tasklet).Compare(when(b.Tasklet)) })
	for _, told := range tellings {
		d.sections = append(d.sections, told.section(filter))
	}
	return d
}

// telling is what a tasklet has to say about a file, fit to be committed.
type telling struct {
	*share
	// title is empty unless it tells of this file. Origin is set if the tasklet then wrote most of the file.
	title  string
	origin bool
	points []point
}

// tell gives the tasklets that have something to say, those with the most lines first.
func tell(source, text string, authors []Author, filter *publish.Filter) (tellings []telling) {
	lines, symbols, present := strings.Split(strings.TrimSuffix(text, "\n"), "\n"), lang.Symbols(source, text), identifierSet(text)
	authors = slices.DeleteFunc(slices.Clone(authors), func(a Author) bool { return len(a.Prompts) == 0 })
	slices.SortStableFunc(authors, func(a, b Author) int { return when(b.Tasklet).Compare(when(a.Tasklet)) })
	var later []string
	for _, author := range authors {
		author.Tasklet = filter.Tasklet(author.Tasklet)
		told := telling{share: newShare(author, source, lines, symbols, present)}
		said := slices.DeleteFunc(pointsOf(author.Tasklet), func(p point) bool { return !told.bears(p) })
		reversed := func(p point) bool {
			return slices.ContainsFunc(later, func(sentence string) bool { return told.reverses(sentence, p) })
		}
		for _, p := range said {
			fresh := len(told.points) < maxPoints && !slices.ContainsFunc(told.points, func(q point) bool { return repeats(q.text, p.text) })
			if (fresh || p.answered) && !told.outlived(p) && !reversed(p) {
				told.points = append(told.points, p)
			}
		}
		title := oneLine(author.Title)
		if most := 2*author.Lines >= len(lines); told.names(title) && !reversed(point{text: title}) && (most || len(author.Files) == 1) {
			told.title, told.origin = title, most && len(author.Files) <= fewFiles
		}
		if told.origin || len(told.points) > 0 {
			tellings = append(tellings, told)
		}
		later = append(later, title)
		for _, p := range said {
			later = append(later, p.text)
		}
	}
	slices.SortStableFunc(tellings, func(a, b telling) int { return cmp.Compare(b.Lines, a.Lines) })
	return tellings[:min(len(tellings), maxTasklets)]
}

func (told telling) section(filter *publish.Filter) string {
	var points []string
	for _, p := range told.points {
		points = append(points, p.text)
	}
	title := told.title
	if title == "" {
		code := codeIn(strings.Join(points, " "))
		named := slices.DeleteFunc(slices.Clone(told.symbols), func(s lang.Symbol) bool { return !slices.Contains(code, s.Name) })
		title = "In " + oneLine(filter.Text(cmp.Or(listNames(named), listNames(mainSymbols(told.source, told.symbols)), path.Base(gitpath.Quote(told.source)))))
	}
	parts := []string{"## " + escape(title)}
	if len(points) > 0 {
		parts = append(parts, "- "+strings.Join(escapeAll(points), "\n- "))
	}
	credit := fmt.Sprintf("%s%.*s, %s", creditPrefix, idLength, told.ID, when(told.Tasklet).Format("2006-01-02"))
	if told.Summary.Model != "" {
		credit += ", summarised by " + escape(oneLine(told.Summary.Model))
	}
	return strings.Join(append(parts, credit+"."), "\n\n")
}

// oneLine also drops what XML cannot hold.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\ufffd"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == 0xfffe || r == 0xffff
	}), " ")
}

// clip cuts text to a number of characters, between words where it can.
func clip(text string, limit int) string {
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	text = string(runes[:limit-1])
	if i := strings.LastIndexByte(text, ' '); i > len(text)/2 {
		text = text[:i]
	}
	return text + "…"
}

// fit joins as many whole sentences as the limit allows.
func fit(sentences []string, limit int) string {
	var kept []string
	for _, sentence := range sentences {
		if sentence = clip(sentence, limit-1); sentence == "" {
			continue
		}
		if runes := []rune(sentence); !strings.ContainsRune(".?!…。？！", runes[len(runes)-1]) {
			sentence += "."
		}
		if longer := append(kept, sentence); !slices.Contains(kept, sentence) && len([]rune(strings.Join(longer, " "))) <= limit {
			kept = longer
		}
	}
	return strings.Join(kept, " ")
}
