package vars

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"unicode/utf8"
)

// Set gathers variables from several sources, none of which may overwrite another. The zero Set is empty.
type Set struct {
	Values  map[string]string
	sources map[string]string
}

func (s *Set) add(typed, value, source string) error {
	name, err := Name(typed)
	if err != nil {
		return err
	}
	if first, taken := s.sources[name]; taken && first == source {
		return refuse("duplicate variable %q: it is given twice", name)
	} else if taken {
		return refuse("duplicate variable %q: it is also given %s", name, first)
	}
	if s.Values == nil {
		s.Values, s.sources = map[string]string{}, map[string]string{}
	}
	s.Values[name], s.sources[name] = strings.TrimSpace(value), source
	return nil
}

// Assign adds variables that are written NAME=VALUE.
func (s *Set) Assign(assignments []string) error {
	for _, assignment := range assignments {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return refuse("invalid variable %.60q: the format is NAME=VALUE", assignment)
		}
		if err := s.add(name, value, "as NAME=VALUE"); err != nil {
			return err
		}
	}
	return nil
}

// AddFile adds the variables of a file that holds a JSON object of strings.
func (s *Set) AddFile(file, text string) error {
	if err := s.addObject(text, "in "+file); err != nil {
		return refuse("the variables file %s: %v", file, err)
	}
	return nil
}

// addObject reads token by token, since decoding into a map would hide a repeated key.
func (s *Set) addObject(text, source string) error {
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return errors.New("it is not UTF-8 or UTF-16")
	}
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		line := 1
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line += strings.Count(strings.TrimSuffix(text[:syntax.Offset], "\n"), "\n")
		}
		return refuse("invalid JSON on line %d: %v", line, err)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return errors.New(`it must contain a JSON object, such as {"ticket": "T-1"}`)
	}
	for decoder.More() {
		key, keyErr := decoder.Token()
		value, valueErr := decoder.Token()
		if keyErr != nil || valueErr != nil {
			return io.ErrUnexpectedEOF
		}
		name, _ := key.(string)
		text, ok := value.(string)
		if !ok {
			return refuse("the value of %.60q must be a string", name)
		}
		if err := s.add(name, text, source); err != nil {
			return err
		}
	}
	return nil
}
