package diff

import (
	"bytes"

	"github.com/tracelet/tracelet/core/internal/lang"
)

// number takes a decimal with a point or an exponent, spelled one way: ".50" is
// "0.5" and "1E+3" is "1e3". Only in JavaScript is "1.0" the same as "1".
func (l *lexer) number() bool {
	from := l.at
	// Not in a comment, a version such as 1.2.30, a range or a tuple's field.
	if !l.dialect.IsInfix() || l.inBlock || l.followedBy(0, "* ") ||
		from > 0 && (l.line[from-1] == '.' || isWordByte(l.line[from-1]) || isClosing(l.line[from-1])) {
		return false
	}
	at := from
	digits := func() []byte {
		start := at
		for at < len(l.line) && isDigit(l.line[at]) {
			at++
		}
		return l.line[start:at]
	}
	skip := func(set string) bool {
		if at == len(l.line) || !bytes.ContainsAny(l.line[at:at+1], set) {
			return false
		}
		at++
		return true
	}
	whole, point, fraction := digits(), skip("."), digits()
	if len(whole)+len(fraction) == 0 || point && len(fraction) == 0 && wordEnd(l.line, at) > at {
		return false
	}
	var exponent []byte
	if mantissa := at; skip("eE") {
		sign := "e"
		if !skip("+") && skip("-") {
			sign = "e-"
		}
		if power := digits(); len(power) > 0 {
			exponent = append([]byte(sign), power...)
		} else {
			at = mantissa
		}
	}
	if !point && exponent == nil || l.followedBy(at, ".") {
		return false
	}
	spelled := bytes.Clone(whole)
	if len(whole) == 0 {
		spelled = []byte("0")
	}
	if fraction = bytes.TrimRight(fraction, "0"); len(fraction) > 0 || point && l.dialect != lang.JavaScript {
		spelled = append(append(spelled, '.'), fraction...)
	}
	l.emit(append(spelled, exponent...), word)
	l.at = at
	return true
}
