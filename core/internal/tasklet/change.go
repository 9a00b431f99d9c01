package tasklet

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/lang"
	"github.com/tracelet/tracelet/core/internal/outline"
)

// change is what is known of a tasklet's diff. A teammate has only its files.
type change struct {
	files   []string
	outline outline.Outline
	words   outline.Vocabulary
	// lenient halves what has asks for.
	lenient bool
}

func changeOf(files []string, o outline.Outline) change {
	return change{files: files, outline: o, words: o.Vocabulary()}
}

// has reports whether the diff has at least a share of a title's words, or is too small to tell.
func (c change) has(title string, least float64) bool {
	if c.words == nil || !english(title) {
		return true
	}
	// A verb such as "retry" can be the subject too. One that the diff lacks says nothing against the rest.
	if verb, rest, _ := strings.Cut(title, " "); command(title, plain) != "" {
		if share, _ := c.words.Fit(verb); share == 0 {
			title = rest
		}
	}
	share, _ := c.words.Fit(strings.Join(things(strings.Fields(title)), " "))
	return share >= least || c.lenient && share >= least/2
}

// namesOtherFile reports whether a title names files, and none that is known to have changed.
func (c change) namesOtherFile(title string) bool {
	return len(c.files) > 0 && slices.ContainsFunc(strings.Fields(title), isFile) && !c.namesFile(title)
}

func (c change) namesFile(title string) bool {
	return slices.ContainsFunc(c.files, func(file string) bool { return strings.Contains(title, path.Base(file)) })
}

// sources are the changed files that are no tests.
func (c change) sources() []string {
	return slices.DeleteFunc(slices.Clone(c.files), aboutTests)
}

func aboutTests(text string) bool { return mentions(text, testWords) || lang.Terms(text)["test"] > 0 }

// placed says where a change was made, if its title names little else and one file holds all of it but the tests.
func (c change) placed(title string) string {
	files := c.sources()
	if len(files) != 1 || len(substance(title)) > 2 || aboutTests(title) || slices.ContainsFunc(strings.Fields(title), isFile) {
		return title
	}
	return firstFitting(title+" in "+Line(path.Base(files[0])), title)
}

var paperWords = strings.Fields(`changelog changeset doc docs document documentation guide note notes plan readme section skill`)

// misreads reports whether the agent's words tell of code, though only documents changed: they are then about what a document says.
func (c change) misreads(title string) bool {
	return c.outline.IsProse() && c.words != nil && !mentions(title, paperWords) && !c.namesFile(title) &&
		!mentions(c.outline[0].Path, []string{"changelog", "changeset"}) // These do tell of code.
}

// evident is the title of a change that names itself: a release, or a new document and nothing else.
func (c change) evident() string {
	code := slices.DeleteFunc(slices.Clone(c.outline), func(f outline.File) bool { return lang.IsProse(f.Path) || outline.Weight(f.Path, 1) == 0 })
	if len(code) > 0 && !slices.ContainsFunc(code, func(f outline.File) bool { return f.Version == "" }) {
		return firstFitting("Bump the version to " + Line(code[0].Version))
	}
	if !c.outline.IsProse() || !c.outline[0].Created || c.words == nil {
		return ""
	}
	if heading := document(c.outline[0]); heading != "" {
		return firstFitting(shorten("Add " + heading))
	}
	return ""
}

// document is a document's heading with its kind, as in "plan: Retry uploads", or empty if its name says more.
func document(f outline.File) string {
	name := strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path))
	heading := tidy(unbold(oneLine(f.Heading, maxIntent)))
	if len(subject(wordsOf(heading))) < 2 || name == strings.ToUpper(name) && !f.Created {
		return ""
	}
	for _, kind := range strings.Fields(`plan research design spec skill`) {
		if mentions(heading, []string{kind}) {
			return heading
		} else if mentions(f.Path, []string{kind, kind + "s"}) {
			return kind + ": " + heading
		}
	}
	return "doc: " + heading
}

// adds reports whether the main change is one of new symbols, whose names tell much of it.
func (c change) adds() bool {
	return len(c.outline) > 0 && len(c.outline[0].Added) > 0 && !lang.IsProse(c.outline[0].Path)
}

// told is a title made of the symbols or sections that changed most, or else of the files' names.
func (c change) told() string {
	if len(c.outline) == 0 {
		return c.listed()
	}
	f := c.outline[0]
	name := Line(path.Base(f.Path))
	verb, names := "Change ", f.Touched
	switch {
	case f.Deleted:
		return Line("Remove " + name)
	case len(f.Added) > 0:
		verb, names = "Add ", f.Added
	case len(f.Removed) > 0:
		verb, names = "Remove ", f.Removed
	}
	var titles []string
	quote := func(name string) string { return name }
	if lang.IsProse(f.Path) {
		quote = func(name string) string { return `"` + tidy(unbold(oneLine(name, maxIntent))) + `"` }
		if heading := document(f); heading != "" {
			titles = append(titles, shorten("Revise "+heading))
		}
	}
	for n := min(len(names), 2); n > 0; n-- {
		list := quote(names[0])
		if n > 1 {
			list += " and " + quote(names[1])
		}
		titles = append(titles, verb+list+" in "+name)
	}
	if f.Created {
		titles = append(titles, "Add "+name)
	}
	return firstFitting(append(titles, c.listed())...)
}

func (c change) listed() string {
	var names []string
	for _, file := range c.files[:min(len(c.files), 3)] {
		names = append(names, path.Base(file))
	}
	for ; ; names = names[:len(names)-1] {
		title := "Change " + strings.Join(slices.Compact(slices.Clone(names)), ", ")
		if more := len(c.files) - len(names); more > 0 {
			title += fmt.Sprintf(" and %d more", more)
		}
		if len(title) <= maxTitle || len(names) <= 1 {
			return Line(title)
		}
	}
}

// firstFitting passes over a title that is too long or was cut, since a cut may hide from redaction what a secret is.
func firstFitting(titles ...string) string {
	for i, title := range titles {
		if title == Line(title) && (!strings.HasSuffix(title, "…") || i > 0 && i == len(titles)-1) {
			return title
		}
	}
	return ""
}
