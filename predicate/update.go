package predicate

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/beevik/etree"
)

const declaration = `version="1.0" encoding="UTF-8"`

const blank = `<?xml ` + declaration + `?>
<predicate version="1.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="https://predicate.sh/schema/v1 https://predicate.sh/schema/v1/predicate.xsd">
</predicate>
`

// Update returns the file that says p, made by editing old, which is empty for
// a new file. Comments, unknown elements, order, indentation and line ends
// stay. If old already says p, it is returned as it is; otherwise the result is UTF-8.
//
// Update fails if old is not well-formed, or if the result would not be valid.
// The error then joins each Problem.
func Update(old []byte, p *Predicate) ([]byte, error) {
	start := old
	if len(old) == 0 {
		start = []byte(blank)
	}
	d := load(start)
	if d.root == nil {
		return nil, errorsIn(d.problems)
	}
	if current := d.read(); reflect.DeepEqual(current.normal(), p.normal()) && errorsIn(d.problems) == nil {
		return old, nil
	}
	if err := p.checkCharacters(); err != nil {
		return nil, err
	}
	d.write(p)
	d.WriteSettings = etree.WriteSettings{CanonicalText: true, CanonicalAttrVal: true}
	text, err := d.WriteToString()
	if err != nil {
		return nil, err
	}
	if d.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if d.marked {
		text = byteOrderMark + text
	}
	_, problems := Parse([]byte(text))
	if err := errorsIn(problems); err != nil {
		return nil, err
	}
	return []byte(text), nil
}

func errorsIn(problems []Problem) error {
	var all []error
	for _, p := range problems {
		if !p.Warning {
			all = append(all, p)
		}
	}
	return errors.Join(all...)
}

// normal removes the differences that a file cannot show.
func (p Predicate) normal() Predicate {
	p.LastModified, p.Format = p.LastModified.UTC().Round(0), cmp.Or(p.Format, formats[0])
	for _, l := range append(p.lists(), list{values: &p.Tags}) {
		*l.values = append([]string{}, *l.values...)
	}
	p.Relationships = append([]Relationship{}, p.Relationships...)
	for i := range p.Relationships {
		p.Relationships[i].Line = 0
	}
	return p
}

// checkCharacters refuses what etree would silently replace.
func (p *Predicate) checkCharacters() error {
	if strings.Contains(p.Stamp, "?>") {
		return Problem{Message: "the stamp holds ?>", Mend: "remove it"}
	}
	texts := []string{p.SourceFile, p.Author, p.Description, p.OneLiner, p.Short, p.Long, p.Stamp}
	for _, l := range p.lists() {
		texts = append(texts, *l.values...)
	}
	for _, r := range p.Relationships {
		texts = append(texts, r.Target, r.Description)
	}
	for _, text := range texts {
		if i := illegal(text); i >= 0 {
			return Problem{Message: fmt.Sprintf("XML cannot hold the character that starts %.20q", text[i:]), Mend: "remove it"}
		}
	}
	return nil
}

func (d *document) write(p *Predicate) {
	d.writeProlog(p.Stamp)
	metadata, decisions := d.ensure(d.root, "metadata"), d.ensure(d.root, "decisions")
	setText(d.ensure(metadata, "sourceFile"), p.SourceFile)
	modified := d.ensure(metadata, "lastModified")
	if current, ok := parseTime(rawText(modified)); !ok || !current.Equal(p.LastModified) {
		setText(modified, p.LastModified.UTC().Format(time.RFC3339Nano))
	}
	d.setOptional(metadata, "author", p.Author)
	d.setOptional(metadata, "description", p.Description)
	setText(d.ensure(decisions, "oneLiner"), p.OneLiner)
	setText(d.ensure(decisions, "short"), p.Short)
	long := d.ensure(decisions, "long")
	long.CreateAttr("format", cmp.Or(p.Format, formats[0]))
	setText(long, p.Long)

	d.nestContext(decisions)
	for _, l := range p.lists() {
		setList(d, decisions, []string{"context", l.name}, *l.values, textOf, setText)
	}
	setList(d, d.root, []string{"relationships"}, p.normal().Relationships, relationshipOf, func(e *etree.Element, r Relationship) {
		e.CreateAttr("target", r.Target)
		e.CreateAttr("type", r.Type)
		setText(e, r.Description)
	})
	setList(d, d.root, []string{"tags"}, p.Tags, textOf, setText)
}

// writeProlog declares the encoding that is written, and puts the stamp last, out of a reader's way.
func (d *document) writeProlog(stamp string) {
	for _, token := range slices.Clone(d.Child) {
		if instruction, ok := token.(*etree.ProcInst); ok && instruction.Target == "xml" {
			instruction.Inst = declaration
			instruction.Remove()
			d.InsertChildAt(0, instruction)
		}
	}
	switch current := d.stamp(); {
	case current != nil && stamp == "":
		remove(current)
	case current != nil:
		current.Inst = stamp
	case stamp != "":
		d.InsertChildAt(d.root.Index()+1, etree.NewProcInst(stampTarget, stamp))
		d.InsertChildAt(d.root.Index()+1, etree.NewText("\n"))
	}
}

func (d *document) setOptional(parent *etree.Element, name, text string) {
	if e := d.first(parent, name); text != "" {
		setText(d.ensure(parent, name), text)
	} else if textOf(e) != "" {
		remove(e)
	}
}

// nestContext moves a context that is a section of its own into decisions.
func (d *document) nestContext(decisions *etree.Element) {
	if outer := d.first(d.root, "context"); outer != nil {
		d.moveInto(decisions, outer)
	}
}

// moveInto moves a context or one of its lists to a parent, or merges it with its like there.
func (d *document) moveInto(parent, e *etree.Element) {
	like := d.first(parent, e.Tag)
	if like == nil {
		d.move(e, parent)
		return
	}
	for _, token := range slices.Clone(e.Child) {
		switch child, _ := token.(*etree.Element); {
		case child != nil && e.Tag == "context" && d.ours(child) && slices.Contains(children(e.Tag), child.Tag):
			d.moveInto(like, child)
		case !isSpace(token):
			d.move(token, like)
		}
	}
	remove(e)
}

// setList makes the items of the list at a path say values, in that order. An
// item that already says one keeps its element, and so its comments and attributes.
func setList[T comparable](d *document, parent *etree.Element, path []string, values []T, get func(*etree.Element) T, set func(*etree.Element, T)) {
	for _, name := range path {
		if len(values) == 0 && d.first(parent, name) == nil {
			return
		}
		parent = d.ensure(parent, name)
	}
	name := children(parent.Tag)[0]
	items := d.all(parent, name)
	missing := map[T]int{}
	for _, value := range values {
		missing[value]++
	}
	var kept []*etree.Element
	for _, e := range items {
		if missing[get(e)]--; missing[get(e)] < 0 {
			remove(e)
		} else {
			kept = append(kept, e)
		}
	}
	for _, value := range values {
		var next *etree.Element
		if len(kept) > 0 {
			next = kept[0]
		}
		switch i := slices.IndexFunc(kept, func(e *etree.Element) bool { return get(e) == value }); {
		case i == 0:
			kept = kept[1:]
		case i > 0:
			remove(kept[i])
			d.insert(parent, kept[i], next)
			kept = slices.Delete(kept, i, i+1)
		default:
			e := d.create(name)
			set(e, value)
			d.insert(parent, e, next)
		}
	}
	for range path {
		if len(items) == 0 || slices.ContainsFunc(parent.Child, func(t etree.Token) bool { return !isSpace(t) }) {
			break
		}
		emptied := parent
		parent = parent.Parent()
		remove(emptied)
	}
}
