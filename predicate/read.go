package predicate

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/beevik/etree"
)

var (
	formats           = []string{"markdown", "plain", "html"}
	relationshipTypes = []string{
		"depends_on", "influences", "related_to", "supersedes", "blocks", "implements",
		"uses", "imports", "extends", "configures", "tests", "documents",
	}
)

// RelationshipTypes lists the values of Relationship.Type.
func RelationshipTypes() []string { return slices.Clone(relationshipTypes) }

// children lists what each element may hold, in the order in which it is written.
func children(name string) []string {
	switch name {
	case "predicate":
		return []string{"metadata", "decisions", "context", "relationships", "tags"}
	case "metadata":
		return []string{"sourceFile", "lastModified", "author", "description"}
	case "decisions":
		return []string{"oneLiner", "short", "long", "context"}
	case "context":
		return []string{"frameworks", "patterns", "dependencies", "alternatives", "tradeoffs"}
	case "dependencies":
		return []string{"dependency"}
	case "frameworks", "patterns", "alternatives", "tradeoffs", "relationships", "tags":
		return []string{strings.TrimSuffix(name, "s")}
	}
	return nil
}

func (d *document) read() *Predicate {
	d.checkShape(d.root)
	switch version, ok := attribute(d.root, "version"); {
	case !ok:
		d.fail(d.lines[d.root], "<predicate> has no version", `add version="1.0"`)
	case collapse(version) != "1.0":
		d.fail(d.lines[d.root], fmt.Sprintf("the version %.40q is not known", version), `write version="1.0"`)
	}
	metadata, decisions := d.required(d.root, "metadata"), d.required(d.root, "decisions")
	p := &Predicate{
		SourceFile:  d.requiredText(metadata, "sourceFile", MaxSize),
		Author:      textOf(d.first(metadata, "author")),
		Description: textOf(d.first(metadata, "description")),
		OneLiner:    d.requiredText(decisions, "oneLiner", MaxOneLiner),
		Short:       d.requiredText(decisions, "short", MaxShort),
		Long:        d.requiredText(decisions, "long", MaxSize),
		Format:      formats[0],
	}
	if e := d.required(metadata, "lastModified"); e != nil {
		var ok bool
		if p.LastModified, ok = parseTime(rawText(e)); !ok {
			d.fail(d.lines[e], fmt.Sprintf("<lastModified> holds %.40q, which is no ISO 8601 time", textOf(e)), "write it like 2026-03-31T14:05:00Z")
		}
	}
	long := d.first(decisions, "long")
	if format, ok := attribute(long, "format"); ok {
		p.Format = d.oneOf(long, "format", format, formats)
	}
	for _, l := range p.lists() {
		for _, context := range []*etree.Element{d.first(decisions, "context"), d.first(d.root, "context")} {
			for _, e := range d.all(d.first(context, l.name), l.item) {
				*l.values = append(*l.values, textOf(e))
			}
		}
	}
	for _, e := range d.all(d.first(d.root, "relationships"), "relationship") {
		p.Relationships = append(p.Relationships, d.relationship(e))
	}
	for _, e := range d.all(d.first(d.root, "tags"), "tag") {
		p.Tags = append(p.Tags, d.tag(e))
	}
	if stamp := d.stamp(); stamp != nil {
		p.Stamp = stamp.Inst
	}
	return p
}

// checkShape reports what is unknown, repeated or out of place, below and in an element.
func (d *document) checkShape(e *etree.Element) {
	for _, a := range e.Attr {
		switch e.Tag + " " + a.FullKey() {
		case "predicate version", "long format", "relationship target", "relationship type", e.Tag + " xmlns":
		default:
			if a.Space != "xmlns" && a.Space != "xml" && (a.Space == "" || a.NamespaceURI() == "") {
				d.warn(d.lines[e], fmt.Sprintf("the attribute %.40s of <%s> is not in the schema", a.FullKey(), e.Tag), "remove it, or declare a namespace for it")
			}
		}
	}
	allowed := children(e.Tag)
	if stray := collapse(rawText(e)); allowed != nil && stray != "" {
		d.fail(d.lines[e], fmt.Sprintf("<%s> holds the loose text %.40q", e.Tag, stray), "put it inside "+choices(allowed))
	}
	seen := map[string]int{}
	for child := range e.ChildElementsSeq() {
		switch line := d.lines[child]; {
		case allowed == nil:
			d.fail(line, fmt.Sprintf("<%s> holds the element <%.40s>", e.Tag, child.FullTag()), "put the text inside <![CDATA[ ]]>, or write < as &lt;")
			return
		case !d.ours(child) || !slices.Contains(allowed, child.Tag):
			d.warn(line, fmt.Sprintf("<%.40s> is not in the schema, and is kept but not read", child.FullTag()), fmt.Sprintf("in <%s> use %s", e.Tag, choices(allowed)))
		case seen[child.Tag] > 0 && len(allowed) > 1:
			d.fail(line, fmt.Sprintf("<%s> appears twice", child.Tag), fmt.Sprintf("merge it into the one on line %d", seen[child.Tag]))
		default:
			seen[child.Tag] = line
			d.checkShape(child)
		}
	}
}

func choices(names []string) string { return "<" + strings.Join(names, ">, <") + ">" }

// required is silent when the parent is missing too, since that has been reported.
func (d *document) required(parent *etree.Element, name string) *etree.Element {
	e := d.first(parent, name)
	if e == nil && parent != nil {
		d.fail(d.lines[parent], fmt.Sprintf("<%s> is missing", name), fmt.Sprintf("add it inside <%s>", parent.Tag))
	}
	return e
}

func (d *document) requiredText(parent *etree.Element, name string, limit int) string {
	e := d.required(parent, name)
	switch length := utf8.RuneCountInString(collapse(rawText(e))); {
	case e != nil && length == 0 && len(e.ChildElements()) == 0:
		d.fail(d.lines[e], fmt.Sprintf("<%s> is empty", name), "give it some text")
	case length > limit:
		d.fail(d.lines[e], fmt.Sprintf("<%s> has %d characters, and the limit is %d", name, length, limit),
			fmt.Sprintf("cut %d, or move detail to <long>", length-limit))
	}
	return textOf(e)
}

func (d *document) oneOf(e *etree.Element, what, value string, allowed []string) string {
	if value = collapse(value); !slices.Contains(allowed, value) {
		d.fail(d.lines[e], fmt.Sprintf("the %s %.40q is not known", what, value), "use one of "+strings.Join(allowed, ", "))
	}
	return value
}

func relationshipOf(e *etree.Element) Relationship {
	target, _ := attribute(e, "target")
	kind, _ := attribute(e, "type")
	return Relationship{Target: target, Type: collapse(kind), Description: textOf(e)}
}

func (d *document) relationship(e *etree.Element) Relationship {
	r := relationshipOf(e)
	r.Line = d.lines[e]
	if collapse(r.Target) == "" {
		d.fail(r.Line, "<relationship> has no target", `add target="PATH", from the repository's root`)
	}
	if r.Type == "" {
		d.fail(r.Line, "<relationship> has no type", "add one of "+strings.Join(relationshipTypes, ", "))
	} else {
		d.oneOf(e, "relationship type", r.Type, relationshipTypes)
	}
	return r
}

func (d *document) tag(e *etree.Element) string {
	tag := collapse(rawText(e))
	foreign := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_'
	}
	if len(tag) < 2 || len(tag) > 30 || strings.ContainsFunc(tag, foreign) {
		d.fail(d.lines[e], fmt.Sprintf("the tag %.40q is not allowed", tag), "use 2 to 30 of A-Z, a-z, 0-9, - and _")
	}
	return tag
}
