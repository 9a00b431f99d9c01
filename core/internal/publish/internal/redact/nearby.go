package redact

import "strings"

// nearby finds a generated value on the same line as a secret's name, whatever the syntax between them.
func (n named) nearby() {
	const distance = 100
	text := n.text
	from := max(n.start-len(lineBefore(text, n.start)), n.start-distance)
	to := n.end + min(len(restOfLine(text, n.end)), distance)
	for i := from; i < to; i++ {
		if !is(text, i, alnum) || i > 0 && strings.IndexByte(" \t\n\"'`>{=", text[i-1]) < 0 {
			continue
		}
		end := skip(text[:min(len(text), i+reach)], i, word|base64)
		sentenceEnds := at(text, end) == '.' && !is(text, end+1, word)
		if generated(text[i:end]) && (sentenceEnds || strings.IndexByte("\x00 \t\r\n\"'`<},;)|\\", at(text, end)) >= 0) && !identifies(text, i) {
			n.add(span{i, end, "value near " + n.name})
		}
	}
}

// generated reports whether a value changes between small letters, capitals and digits more often than any name does.
func generated(value string) bool {
	value = strings.TrimRight(value, "=")
	if len(value) < 12 || !has(value, lower) || !has(value, upper) || strings.Contains(value, "=") ||
		!only(value, alnum) && (len(value) < 32 || skip(value, 0, lower|digit) >= 2 && is(value, skip(value, 0, lower|digit), joiner)) {
		return false
	}
	changes := flips(value)
	for i := 1; i < len(value); i++ {
		if is(value, i, digit) != is(value, i-1, digit) {
			changes++
		}
	}
	return random(value) && changes*4 > len(value) && roleOf(value) == ordinary || has(value, digit) && changes*5 >= len(value)*2
}

// identifies reports whether the word before a value says that it is an id or a hash.
func identifies(text string, value int) bool {
	before := strings.TrimRight(lineBefore(text, value), " \t\"'`:=")
	_, last := lastWord(before[skipBack(before, len(before), word):])
	return among(last, "id sid kid hash sha digest checksum integrity nonce state etag commit version")
}
