package predicate

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/beevik/etree"
)

const (
	maxDepth      = 32
	maxAttributes = 64
	maxProblems   = 200
)

// document is a file's tree, with what etree does not keep.
type document struct {
	*etree.Document
	// root is nil if the file cannot be read.
	root         *etree.Element
	lines        map[*etree.Element]int
	marked, crlf bool
	problems     []Problem
}

func (d *document) report(p Problem) {
	// A flood of warnings must not crowd out the errors, which decide whether the file is valid.
	if len(d.problems) < maxProblems || !p.Warning && len(d.problems) < 2*maxProblems {
		d.problems = append(d.problems, p)
	}
}

// fail reports an error, and returns false for a caller that cannot go on.
func (d *document) fail(line int, message, mend string) bool {
	d.report(Problem{Line: line, Message: message, Mend: mend})
	return false
}

func (d *document) warn(line int, message, mend string) {
	d.report(Problem{Line: line, Message: message, Mend: mend, Warning: true})
}

func load(data []byte) *document {
	d := &document{Document: etree.NewDocument(), lines: map[*etree.Element]int{}}
	if len(data) > MaxSize {
		d.fail(1, fmt.Sprintf("the file is larger than %d MiB", MaxSize>>20), "shorten it")
		return d
	}
	text, ok := d.decode(data)
	if !ok || !d.build(text) {
		return d
	}
	switch root := d.Root(); {
	case root == nil:
		d.fail(1, "the file has no <predicate> element", `write one, starting with <predicate version="1.0">`)
	case root.Tag != "predicate":
		d.fail(d.lines[root], fmt.Sprintf("the root element is <%.40s>", root.Tag), "rename it to <predicate>")
	default:
		d.root = root
	}
	return d
}

// build makes the tree from encoding/xml's tokens, because etree's own reader
// tells no lines. That decoder resolves no entity but XML's five.
func (d *document) build(text string) bool {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	open := []*etree.Element{&d.Element}
	for {
		line, _ := decoder.InputPos()
		offset, parent := decoder.InputOffset(), open[len(open)-1]
		token, err := decoder.RawToken()
		switch {
		case errors.Is(err, io.EOF) && len(open) > 1:
			return d.fail(d.lines[parent], fmt.Sprintf("<%s> is never closed", parent.FullTag()), fmt.Sprintf("add </%s>", parent.FullTag()))
		case errors.Is(err, io.EOF):
			return true
		case err != nil:
			return d.malformed(err, line, text[offset:])
		}
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) > maxDepth {
				return d.fail(line, fmt.Sprintf("elements are nested more than %d deep", maxDepth), "flatten them")
			}
			if len(open) == 1 && d.Root() != nil {
				return d.fail(line, fmt.Sprintf("<%s> is a second root element", qualified(token.Name)), "move it inside <predicate>")
			}
			e := parent.CreateElement(qualified(token.Name))
			open, d.lines[e] = append(open, e), line
			if !d.setAttributes(e, token.Attr) {
				return false
			}
		case xml.EndElement:
			switch name := qualified(token.Name); {
			case len(open) == 1:
				return d.fail(line, fmt.Sprintf("</%s> closes nothing", name), "remove it")
			case name != parent.FullTag():
				return d.fail(line, fmt.Sprintf("</%s> does not close <%s> of line %d", name, parent.FullTag(), d.lines[parent]),
					fmt.Sprintf("close it with </%s>, or put markup inside <![CDATA[ ]]>", parent.FullTag()))
			}
			open = open[:len(open)-1]
		case xml.CharData:
			raw := text[offset:decoder.InputOffset()]
			switch body := strings.TrimLeft(raw, spaces); {
			case len(open) == 1 && body != "":
				return d.fail(line+strings.Count(raw[:len(raw)-len(body)], "\n"), "there is text outside <predicate>", "remove it, or put it inside <!-- -->")
			case strings.HasPrefix(raw, "<![CDATA["):
				parent.CreateCData(string(token))
			default:
				parent.CreateText(string(token))
			}
		case xml.Comment:
			parent.CreateComment(string(token))
		case xml.ProcInst:
			if token.Target == "xml" && offset > 0 {
				d.warn(line, "the XML declaration does not start the file", "remove what comes before it")
			}
			parent.CreateProcInst(token.Target, string(token.Inst))
		case xml.Directive:
			if directive := string(token); d.Root() != nil || !strings.HasPrefix(directive, "DOCTYPE") || strings.Contains(directive, "<") {
				return d.fail(line, "declarations of entities and elements are not read", "remove the <!...> declaration, and write each entity's text in its place")
			}
			parent.CreateDirective(string(token))
		}
	}
}

func (d *document) setAttributes(e *etree.Element, attributes []xml.Attr) bool {
	if len(attributes) > maxAttributes {
		return d.fail(d.lines[e], fmt.Sprintf("<%s> has more than %d attributes", e.FullTag(), maxAttributes), "remove some")
	}
	for i, a := range attributes {
		if a.Name.Local == "schemaLocation" { // It is often wrapped, and a line end would be written back as &#xA;.
			a.Value = collapse(a.Value)
		}
		if e.CreateAttr(qualified(a.Name), a.Value); len(e.Attr) == i {
			return d.fail(d.lines[e], fmt.Sprintf("<%s> has %s twice", e.FullTag(), qualified(a.Name)), "keep one")
		}
	}
	return true
}

func qualified(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

// malformed explains why the token at the start of rest, on the given line, cannot be read.
func (d *document) malformed(err error, line int, rest string) bool {
	cause, mend := strings.TrimPrefix(err.Error(), "xml: "), "quote each attribute, and write a literal < as &lt;"
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		if cause = syntax.Msg; !strings.Contains(cause, "EOF") {
			line = syntax.Line
		}
	}
	switch {
	case strings.HasPrefix(rest, "<<<<<<<"):
		cause, mend = "it holds a merge conflict", "resolve the conflict"
	case strings.Contains(cause, "entity"):
		mend = "write a literal & as &amp;, and other characters as themselves"
	case strings.Contains(cause, "]]>"):
		mend = "write it as ]]&gt;"
	case strings.HasPrefix(rest, "<![CDATA["):
		mend = "end the section with ]]>"
	case strings.HasPrefix(rest, "<!--"):
		mend = "end the comment with -->, and use no -- inside it"
	case strings.HasPrefix(rest, "<?"):
		mend = `start the file with <?xml version="1.0" encoding="UTF-8"?>`
	}
	return d.fail(line, fmt.Sprintf("the XML is not well-formed: %.100s", cause), mend)
}

// ours reports whether an element is in the root's namespace, whichever that is.
func (d *document) ours(e *etree.Element) bool { return e.NamespaceURI() == d.root.NamespaceURI() }

// all lists the children with a name. A nil parent has none.
func (d *document) all(parent *etree.Element, name string) []*etree.Element {
	var found []*etree.Element
	for e := range parent.NotNil().ChildElementsSeq() {
		if e.Tag == name && d.ours(e) {
			found = append(found, e)
		}
	}
	return found
}

func (d *document) first(parent *etree.Element, name string) *etree.Element {
	if found := d.all(parent, name); len(found) > 0 {
		return found[0]
	}
	return nil
}

// attribute looks only at those without a prefix, where etree's SelectAttr takes any.
func attribute(e *etree.Element, name string) (string, bool) {
	for _, a := range e.NotNil().Attr {
		if a.FullKey() == name {
			return a.Value, true
		}
	}
	return "", false
}

const stampTarget = "tracelet"

func (d *document) stamp() *etree.ProcInst {
	for _, token := range d.Child {
		if instruction, ok := token.(*etree.ProcInst); ok && instruction.Target == stampTarget {
			return instruction
		}
	}
	return nil
}
