package agents

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf16"
	"unicode/utf8"
)

// Skim is Decode for a transcript's lines, which are mostly long strings that nobody wants. It jumps from quote
// to quote, where encoding/json steps through every byte twice. Names must match the tags exactly, and a
// json.RawMessage shares data's bytes. It reports whether data is one whole value, judging what it passes over
// by its quotes and brackets alone.
func Skim(data []byte, into any) bool {
	s := skimmer{data: data}
	return s.value(reflect.ValueOf(into).Elem()) && s.peek() == 0 && s.at == len(data)
}

type skimmer struct {
	data []byte
	at   int
}

var rawType = reflect.TypeFor[json.RawMessage]()

// peek moves to the next token and gives its first byte, or 0 at the end.
func (s *skimmer) peek() byte {
	for ; s.at < len(s.data); s.at++ {
		if c := s.data[s.at]; c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c
		}
	}
	return 0
}

func (s *skimmer) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

func (s *skimmer) value(v reflect.Value) bool {
	switch first, kind := s.peek(), v.Kind(); {
	case kind == reflect.Struct && first == '{':
		return s.object(v)
	case kind == reflect.Slice && first == '[' && v.Type() != rawType:
		v.SetLen(0)
		return s.list(']', func() bool {
			v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
			return s.value(v.Index(v.Len() - 1))
		})
	case kind == reflect.Pointer && first != 'n':
		if want := v.Type().Elem().Kind(); want == reflect.String && first != '"' || want == reflect.Struct && first != '{' {
			return s.pass() != nil
		}
		v.Set(reflect.New(v.Type().Elem()))
		return s.value(v.Elem())
	}
	raw := s.pass()
	if raw == nil {
		return false
	}
	switch into := v.Addr().Interface().(type) {
	case *string:
		if raw[0] == '"' {
			*into = unquote(raw)
		}
	case *bool:
		*into = raw[0] == 't'
	case *json.RawMessage:
		*into = raw
	case *time.Time:
		if into.UnmarshalJSON(raw) != nil {
			// strftime's %z writes the offset without a colon. Any other time stays zero.
			*into, _ = time.Parse(`"2006-01-02T15:04:05Z0700"`, string(raw))
		}
	default:
		Decode(raw, into)
	}
	return true
}

func (s *skimmer) object(v reflect.Value) bool {
	fields := fieldsOf(v.Type())
	return s.list('}', func() bool {
		name := s.pass()
		if name == nil || name[0] != '"' || !s.take(':') {
			return false
		}
		if i, wanted := fields[string(name)]; wanted {
			return s.value(v.Field(i))
		}
		return s.pass() != nil
	})
}

// list reads from an opening bracket to the closing one.
func (s *skimmer) list(closing byte, item func() bool) bool {
	if s.at++; s.take(closing) {
		return true
	}
	for item() {
		if !s.take(',') {
			return s.take(closing)
		}
	}
	return false
}

// pass moves over a value and gives its bytes, or nil if there is none or it does not end.
func (s *skimmer) pass() []byte {
	first := s.peek()
	data, from := s.data, s.at
	if first != '"' && first != '{' && first != '[' {
		for s.at < len(data) && strings.IndexByte("0123456789+-.Etruefalsn", data[s.at]) >= 0 {
			s.at++
		}
		if s.at == from {
			return nil
		}
		return data[from:s.at:s.at]
	}
	for at, depth := from, 0; at < len(data); at++ {
		switch data[at] {
		case '"':
			if at = closingQuote(data, at); at < 0 {
				return nil
			}
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		if depth == 0 {
			s.at = at + 1
			return data[from:s.at:s.at]
		}
	}
	return nil
}

// closingQuote finds the end of the string that opens at a position, or gives -1.
func closingQuote(data []byte, at int) int {
	for {
		next := bytes.IndexByte(data[at+1:], '"')
		if next < 0 {
			return -1
		}
		at += next + 1
		slashes := 0
		for data[at-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return at
		}
	}
}

// unquote leaves what is rare to encoding/json: surrogates, bad escapes and bytes that are not UTF-8.
func unquote(raw []byte) string {
	var text strings.Builder
	text.Grow(len(raw) - 2)
	for rest, valid := raw[1:len(raw)-1], utf8.Valid(raw); valid; {
		at := bytes.IndexByte(rest, '\\')
		if at < 0 {
			text.Write(rest)
			return text.String()
		}
		text.Write(rest[:at])
		if i := strings.IndexByte(`nt"\r/bf`, rest[at+1]); i >= 0 {
			text.WriteByte("\n\t\"\\\r/\b\f"[i])
			rest = rest[at+2:]
		} else if valid = rest[at+1] == 'u' && at+6 <= len(rest); valid {
			code, err := strconv.ParseUint(string(rest[at+2:at+6]), 16, 16)
			text.WriteRune(rune(code))
			rest, valid = rest[at+6:], err == nil && !utf16.IsSurrogate(rune(code))
		}
	}
	var slow string
	Decode(raw, &slow)
	return slow
}

var knownFields sync.Map

// fieldsOf maps a struct's tags, in quotes, to its fields.
func fieldsOf(t reflect.Type) map[string]int {
	if fields, known := knownFields.Load(t); known {
		return fields.(map[string]int)
	}
	fields := map[string]int{}
	for i := range t.NumField() {
		if name := t.Field(i).Tag.Get("json"); name != "" && name != "-" {
			fields[`"`+name+`"`] = i
		}
	}
	knownFields.Store(t, fields)
	return fields
}
