package redact

import "strings"

// mapping is an object of YAML or JSON that is still open. Its kind may come after its data, so the data waits for its end.
type mapping struct {
	column int
	key    string
	secret bool
	data   []span
}

// objects is the stack of open mappings.
type objects struct {
	*scanner
	open []mapping
}

func (o *objects) top() *mapping { return &o.open[len(o.open)-1] }

func (o *objects) close() {
	if m := o.top(); m.secret {
		o.spans = append(o.spans, m.data...)
	}
	o.open = o.open[:len(o.open)-1]
}

// value takes note of the value of the innermost mapping's current key.
func (o *objects) value(l literal) {
	if m := o.top(); m.key == "kind" && l.value == "Secret" {
		m.secret = true
	}
	if len(o.open) < 2 || l.value == "" || placeholder(l.value) && !strings.HasPrefix(l.value, `{"`) {
		return
	}
	found := span{l.start, l.start + len(l.value), "data of a Kubernetes Secret"}
	switch parent := &o.open[len(o.open)-2]; parent.key {
	case "stringData":
		o.add(found)
	case "data":
		parent.data = append(parent.data, found)
	}
}

// flow takes note of the values of data: {name: value, …}.
func (o *objects) flow(entries string, start int) {
	o.open = append(o.open, mapping{})
	for entry := range strings.SplitSeq(entries, ",") {
		if _, value, found := strings.Cut(entry, ": "); found {
			bare := strings.Trim(value, " \"'}")
			o.value(literal{value: bare, start: start + len(entry) - len(value) + strings.Index(value, bare)})
		}
		start += len(entry) + 1
	}
	o.close()
}

// yamlSecrets finds every value under the data or stringData of a Secret in YAML's block style.
func (s *scanner) yamlSecrets() {
	o := objects{scanner: s}
	offset, scalar := 0, false
	for line := range strings.Lines(s.text) {
		start := offset
		offset += len(line)
		line = strings.TrimRight(line, " \t\r\n")
		for _, margin := range []string{"> ", ">", "+"} { // A quotation, or a line that a diff adds.
			for strings.HasPrefix(line, margin) {
				line, start = line[len(margin):], start+len(margin)
			}
		}
		indent := skip(line, 0, blank)
		if indent == len(line) || line[indent] == '#' || strings.HasPrefix(line[indent:], "{{") {
			continue
		}
		if scalar && indent > o.top().column {
			o.value(literal{value: line[indent:], start: start + indent})
			continue
		}
		column := indent
		if strings.HasPrefix(line[indent:], "- ") {
			column = skip(line, indent+1, blank)
		}
		key, rest, keyed := strings.Cut(line[column:], ":")
		key = strings.Trim(key, `"'`)
		keyed = keyed && only(key, word|dot|padding) && (rest == "" || rest[0] == ' ')
		for len(o.open) > 0 && (o.top().column > indent || line == "---" || strings.HasPrefix(line, "```")) {
			o.close()
		}
		if scalar = false; !keyed {
			continue
		}
		if len(o.open) == 0 || o.top().column < column {
			o.open = append(o.open, mapping{column: column})
		}
		o.top().key = key
		from := skip(line, len(line)-len(rest), blank)
		value, _, _ := strings.Cut(line[from:], " #")
		inData := len(o.open) > 1 && among(o.open[len(o.open)-2].key, "data stringData")
		block := at(value, 0) == '|' || at(value, 0) == '>'
		scalar = inData && (block || value == "" && o.open[len(o.open)-2].secret)
		if strings.HasSuffix(value, `",`) {
			value = value[:len(value)-1]
		}
		if len(value) >= 2 && isQuote(value[0]) && value[len(value)-1] == value[0] {
			value, from = value[1:len(value)-1], from+1
		}
		if at(value, 0) == '{' && among(key, "data stringData") {
			o.flow(value, start+from)
		} else if !block {
			o.value(literal{value: value, start: start + from})
		}
	}
	for len(o.open) > 0 {
		o.close()
	}
}

// jsonSecrets does the same between braces.
func (s *scanner) jsonSecrets() {
	text, o := s.text, objects{scanner: s}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '{':
			o.open = append(o.open, mapping{})
		case len(o.open) == 0:
		case c == '}':
			o.close()
		case c == '"' || c == '\'' || is(text, i, alnum):
			end := skip(text, i, word|dot|padding)
			l := literal{text[i:end], i, false, end}
			if isQuote(c) {
				l = literalAt(text, i)
			}
			if at(text, skip(text, l.next, blank)) == ':' {
				o.top().key = l.value
			} else if l.quoted || o.top().key == "kind" {
				o.value(l)
			}
			i = max(i, l.next-1)
		}
	}
	for len(o.open) > 0 {
		o.close()
	}
}
