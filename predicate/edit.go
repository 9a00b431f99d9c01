package predicate

import (
	"slices"
	"strings"

	"github.com/beevik/etree"
)

// These edits touch only the tokens that they must. Etree's Indent would lay
// out the whole file afresh, unknown elements and their text included.

func isSpace(token etree.Token) bool {
	data, ok := token.(*etree.CharData)
	return ok && !data.IsCData() && strings.Trim(data.Data, spaces) == ""
}

// spaceBefore is the white space that leads up to a token, or nil.
func spaceBefore(token etree.Token) *etree.CharData {
	if i := token.Index(); i > 0 && isSpace(token.Parent().Child[i-1]) {
		return token.Parent().Child[i-1].(*etree.CharData)
	}
	return nil
}

func indentOf(token etree.Token) string {
	if space := spaceBefore(token); space != nil {
		return space.Data[strings.LastIndexByte(space.Data, '\n')+1:]
	}
	return ""
}

func remove(token etree.Token) {
	if space := spaceBefore(token); space != nil {
		space.Remove()
	}
	token.Remove()
}

// step is one level of the file's own indentation.
func (d *document) step() string {
	for e := range d.root.ChildElementsSeq() {
		return indentOf(e)
	}
	return "  "
}

func (d *document) create(name string) *etree.Element {
	e := etree.NewElement(name)
	e.Space = d.root.Space
	return e
}

// ensure finds a child, or adds it at its place in the usual order.
func (d *document) ensure(parent *etree.Element, name string) *etree.Element {
	if e := d.first(parent, name); e != nil {
		return e
	}
	var next *etree.Element
	order := children(parent.Tag)
	for _, later := range slices.Backward(order[slices.Index(order, name)+1:]) {
		if e := d.first(parent, later); e != nil {
			next = e
		}
	}
	e := d.create(name)
	d.insert(parent, e, next)
	return e
}

// insert puts a token on a line of its own: last, or before next and the comments that lead up to it.
func (d *document) insert(parent *etree.Element, token etree.Token, next *etree.Element) {
	indent := indentOf(parent) + d.step()
	if len(parent.Child) == 0 || !isSpace(parent.Child[len(parent.Child)-1]) {
		parent.CreateText("\n" + indentOf(parent))
	}
	i := len(parent.Child)
	if next != nil {
		for i = next.Index(); i >= 2 && isSpace(parent.Child[i-1]) && startsLine(parent.Child[i-2]); {
			i -= 2
		}
	}
	if i > 0 && isSpace(parent.Child[i-1]) {
		i--
	}
	parent.InsertChildAt(i, token)
	parent.InsertChildAt(i, etree.NewText("\n"+indent))
}

// startsLine reports whether a token is a comment with nothing before it on its line.
func startsLine(token etree.Token) bool {
	_, comment := token.(*etree.Comment)
	return comment && spaceBefore(token) != nil && strings.Contains(spaceBefore(token).Data, "\n")
}

// move makes a token the last child of a parent that lies one level deeper than its own.
func (d *document) move(token etree.Token, parent *etree.Element) {
	remove(token)
	d.insert(parent, token, nil)
	if e, ok := token.(*etree.Element); ok {
		d.deepen(e)
	}
}

func (d *document) deepen(e *etree.Element) {
	if !d.ours(e) || children(e.Tag) == nil {
		return
	}
	for _, token := range e.Child {
		if child, ok := token.(*etree.Element); ok {
			d.deepen(child)
		} else if data, ok := token.(*etree.CharData); ok && isSpace(data) && strings.Contains(data.Data, "\n") {
			data.SetData(data.Data + d.step())
		}
	}
}

// setText makes textOf give exactly this text, and keeps the element's comments.
func setText(e *etree.Element, text string) {
	if textOf(e) == text && len(e.ChildElements()) == 0 {
		return
	}
	for _, token := range slices.Backward(e.Child) {
		switch token.(type) {
		case *etree.CharData, *etree.Element:
			token.Remove()
		}
	}
	e.RemoveAttr("xml:space")
	laidOut, read := text, unwrap
	if e.Tag == "long" {
		laidOut, read = "\n"+text+"\n", dedent
	}
	if read(laidOut) != text {
		laidOut = text
		e.CreateAttr("xml:space", "preserve")
	}
	if e.Tag != "long" {
		if text != "" {
			e.CreateText(laidOut)
		}
		return
	}
	// CDATA can hold neither its own end nor a carriage return.
	for i, piece := range strings.Split(laidOut, "\r") {
		if i > 0 {
			e.CreateText("\r")
		}
		for {
			end := strings.Index(piece, "]]>")
			if end < 0 {
				break
			}
			e.CreateCData(piece[:end+len("]]")])
			piece = piece[end+len("]]"):]
		}
		e.CreateCData(piece)
	}
}
