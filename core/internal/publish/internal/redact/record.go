package redact

import "strings"

// record finds the value of a record whose name is itself a value: name: DB_PASSWORD, <key>Password</key>, variable "password".
func (n named) record(after int) {
	text := n.text
	start := skipBack(text, n.start, word|dot|padding)
	line := strings.TrimRight(lineBefore(text, start), " \t\"'\\")
	if strings.HasSuffix(text[:n.start], "ParameterKey=") {
		line = "key="
	}
	key := strings.TrimRight(line, " \t\"'\\:=>")
	parted := key != line
	from := skipBack(key, len(key), word)
	_, last := lastWord(key[from:])
	switch {
	case last == "variable" && after > n.end:
		n.sibling(after, 0)
	case parted && among(last, "name key"):
		column := len(strings.TrimRight(key[:from], `"'`))
		if strings.Trim(key[:from], " \t-\"'") != "" {
			column = 0
		}
		if at(text, after) == '>' && !among(lastTag(key), "a td th label span div button li") {
			n.content(after + 1)
		}
		n.sibling(after, column)
		n.valueFirst(start - len(lineBefore(text, start)) + from)
	}
}

// valueFirst finds the value of a record in which it is the first field, just before the key that gives the name.
func (n named) valueFirst(key int) {
	from := max(0, key-reach)
	before := n.text[from:key]
	i := strings.LastIndex(lowerASCII(before), "value")
	if opener := strings.TrimRight(before[:max(0, i)], " \t\r\n\"'"); !strings.HasSuffix(opener, "-") && !strings.HasSuffix(opener, "{") {
		return
	}
	value, operator := valueAfter(n.text, from+i+len("value"))
	l := wordAt(n.text, value)
	if operator == ":" && l.next <= key && strings.Trim(n.text[l.next:key], " \t\r\n,\"'") == "" && (l.quoted || atLineEnd(n.text, l.next)) {
		n.takeWord(value, labelled)
	}
}

// sibling finds the field that holds a record's value. The record ends at the next name,
// at its closing bracket, or at a line that starts left of its column.
func (n named) sibling(from, column int) {
	text := n.text
	for i, depth := from, 0; i < min(len(text), from+reach); i++ {
		switch c := text[i]; {
		case c == '{':
			depth++
		case c == '}':
			if depth--; depth <= 0 {
				return
			}
		case c == '/' && at(text, i+1) == '>', c == '\n' && skip(text, i+1, blank)-i-1 < column:
			return
		case is(text, i, letter):
			start, end := i, skip(text, i, word)
			i = end - 1
			key := text[start:end]
			value, operator := valueAfter(text, end)
			opens := at(text, start-1) == '<' && at(text, end) == '>'
			if operator != ":" && operator != "=" && operator != "=>" && !opens {
				continue
			}
			_, last := lastWord(key)
			field := named{n.scanner, n.name, n.role, start, end}
			switch {
			case among(last, "name key from"):
				return
			case !among(last, "value default") && (key != "string" || !opens):
				continue
			case opens:
				field.element()
			case literalAt(text, value).quoted:
				n.takeString(value, labelled)
			case strings.IndexByte("|>", at(text, value)) >= 0:
				field.below(value, "|", ":")
			case operator == ":" && atLineEnd(text, wordAt(text, value).next) && at(text, wordAt(text, value).next) != ',' && at(text, value) != '!',
				key == "ParameterValue":
				n.takeWord(value, labelled)
			}
			return
		}
	}
}

// element finds the text of the XML element whose tag the name opens.
func (n named) element() {
	rest := n.text[n.end:min(len(n.text), n.end+reach)]
	if tag := strings.IndexByte(rest, '>'); tag >= 0 && strings.Contains(rest, "</"+n.text[n.start:n.end]+">") {
		n.content(n.end + tag + 1)
	}
}

// content finds the text between a tag and the closing one.
func (n named) content(from int) {
	content, _, closed := strings.Cut(n.text[from:min(len(n.text), from+reach)], "</")
	value := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(content), "<![CDATA["), "]]>")
	if closed && !strings.ContainsAny(value, "<\n") {
		n.take(literal{value: value, start: from + strings.Index(content, value)}, labelled)
	}
}

func lastTag(line string) string {
	from := strings.LastIndexByte(line, '<') + 1
	return line[from:skip(line, from, word)]
}
