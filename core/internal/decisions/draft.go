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
	maxPoints   = 4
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
	// decided is set if it has a decision that is worth a file nobody asked for.
	decided bool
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
	tellings, creator := tell(newFile(source, text), authors, filter)
	if !stated && creator != nil && creator.introduction() != "" {
		about, stated = creator.introduction(), true
		d.tasklets = append(d.tasklets, creator.shortID())
	}
	var points []string
	for _, told := range tellings {
		about = cmp.Or(about, told.title)
		for _, p := range told.points {
			points, d.Alternatives = append(points, p.text), append(d.Alternatives, p.alternatives...)
			d.decided = d.decided || told.suffices(p)
		}
		if !slices.Contains(d.tasklets, told.shortID()) {
			d.tasklets = append(d.tasklets, told.shortID())
		}
	}
	d.stated = stated
	if about == "" && len(tellings) == 0 {
		return d
	}
	d.OneLiner = shorten(oneLine(filter.Text(cmp.Or(about, outline(source, safe), path.Base(gitpath.Quote(source))))), predicate.MaxOneLiner)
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
	// title is empty unless the tasklet wrote most of the file, and its title tells of that.
	title  string
	points []point
}

// tell gives the tasklets that have something to say, those with the most lines first, and the one that created the file, if any.
func tell(f *file, authors []Author, filter *publish.Filter) (tellings []telling, creator *share) {
	authors = slices.DeleteFunc(slices.Clone(authors), func(a Author) bool { return len(a.Prompts) == 0 })
	slices.SortStableFunc(authors, func(a, b Author) int { return when(b.Tasklet).Compare(when(a.Tasklet)) })
	var later []remark
	var origin []telling
	for _, author := range authors {
		author.Tasklet = filter.Tasklet(author.Tasklet)
		told := telling{share: newShare(author, f)}
		current := func(p point) bool {
			return told.holds(p) && !slices.ContainsFunc(later, func(r remark) bool { return told.supersedes(r, p) })
		}
		for _, p := range pointsOf(author.Tasklet) {
			fresh := len(told.points) < maxPoints && !slices.ContainsFunc(told.points, func(q point) bool { return repeats(q.text, p.text) })
			if fresh && told.bears(p) && current(p) {
				told.points = append(told.points, p)
			}
		}
		if title := plain(author.Title); 2*author.Lines >= len(f.lines) && len(author.Files) <= fewFiles && told.names(title) && current(point{text: title}) {
			told.title, origin = title, []telling{{share: told.share, title: title}}
		}
		if len(told.points) > 0 {
			tellings = append(tellings, told)
		}
		if author.Created && creator == nil {
			creator = told.share
		}
		later = append(later, told.remarks()...)
	}
	if len(tellings) == 0 {
		return origin, creator
	}
	slices.SortStableFunc(tellings, func(a, b telling) int { return cmp.Compare(b.Lines, a.Lines) })
	return tellings[:min(len(tellings), maxTasklets)], creator
}

// suffices reports whether a point alone is worth a predicate. A rule or an answer gives no reason, so it must be plainly about this file.
func (told telling) suffices(p point) bool {
	if p.kind == reason || p.kind == summary {
		return true
	}
	here, _ := told.pointsAt(p.text)
	return here || len(told.named(p.text)) > 0 || p.kind == answer && shared(p.subject(), told.kept) >= 2
}

func (told telling) section(filter *publish.Filter) string {
	var points, claims []string
	for _, p := range told.points {
		points, claims = append(points, p.text), append(claims, p.claim())
	}
	// A symbol heads the section only if every decision names one.
	place := listNames(told.named(strings.Join(claims, " ")))
	if place == "" || slices.ContainsFunc(claims, func(claim string) bool { return len(told.named(claim)) == 0 }) {
		place = path.Base(gitpath.Quote(told.source))
	}
	title := cmp.Or(told.title, "In "+oneLine(filter.Text(place)))
	parts := []string{"## " + escape(title)}
	if len(points) > 0 {
		parts = append(parts, "- "+strings.Join(escapeAll(points), "\n- "))
	}
	credit := fmt.Sprintf("%s%s, %s", creditPrefix, told.shortID(), when(told.Tasklet).Format("2006-01-02"))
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

// shorten ends a sentence that is too long at its last clause that fits, or else clips it.
func shorten(text string, limit int) string {
	if len([]rune(text)) <= limit {
		return text
	}
	head := withoutCode(string([]rune(text)[:limit]))
	for _, mark := range []string{" — ", "; ", ": ", " (", " so ", ", "} {
		if i := strings.LastIndex(head, mark); i > limit/5 && strings.Count(head[:i], "(") == strings.Count(head[:i], ")") {
			return strings.TrimSuffix(text[:i], ",")
		}
	}
	return clip(text, limit)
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
