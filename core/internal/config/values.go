package config

import (
	"fmt"
	"strconv"
	"strings"
)

// Values is the settings of one source. A key is "section.name", in any case.
// Unknown keys are ignored, since a newer release may have written them, unless a caller asks Strays.
type Values struct {
	entries []entry
	// text is the repository's file, in which errors look up their line.
	text   string
	prefix string
}

type entry struct {
	origin, key, value string
	// bare is a key without "=", which git takes for true.
	bare bool
	// repeat counts the earlier entries with this key.
	repeat int
}

func (v *Values) add(origin, listed string) {
	key, value, assigned := strings.Cut(listed, "\n")
	v.entries = append(v.entries, entry{origin: origin, key: key, value: value, bare: !assigned, repeat: len(v.find(key))})
}

func (v Values) find(key string) []entry {
	var found []entry
	for _, e := range v.entries {
		if strings.EqualFold(e.key, key) {
			found = append(found, e)
		}
	}
	return found
}

func (v Values) last(key string) (entry, bool) {
	found := v.find(key)
	if len(found) == 0 {
		return entry{}, false
	}
	return found[len(found)-1], true
}

// All gives every value of a repeatable key, in order.
func (v Values) All(key string) []string {
	var all []string
	for _, e := range v.find(key) {
		all = append(all, e.value)
	}
	return all
}

// String gives a key's last value.
func (v Values) String(key, unset string) string {
	if e, ok := v.last(key); ok {
		return e.value
	}
	return unset
}

// Bool gives a key's last value, spelled in any way that git accepts.
func (v Values) Bool(key string, unset bool) (bool, error) {
	e, ok := v.last(key)
	if !ok {
		return unset, nil
	}
	switch strings.ToLower(e.value) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off", "":
		return e.bare, nil
	}
	number, err := strconv.Atoi(e.value)
	if err != nil {
		return unset, v.invalid(e, fmt.Sprintf("write true or false, not %q", e.value))
	}
	return number != 0, nil
}

// Check passes each value of a key to check, and adds the file and line to its first error.
func (v Values) Check(key string, check func(value string) error) error {
	for _, e := range v.find(key) {
		if err := check(e.value); err != nil {
			return v.invalid(e, err.Error())
		}
	}
	return nil
}

// Strays fails on a key that is none of the known ones, yet has the name of one or a part
// that begins with stem. Ignoring a misspelt rule would let out what it was meant to hold back.
func (v Values) Strays(stem string, known ...string) error {
	for _, e := range v.entries {
		key := "." + strings.ToLower(e.key)
		exact, alike := false, strings.Contains(key, "."+stem)
		for _, k := range known {
			exact = exact || strings.EqualFold(k, e.key)
			alike = alike || strings.HasSuffix(key, strings.ToLower(k[strings.IndexByte(k, '.'):]))
		}
		if alike && !exact {
			return v.invalid(e, "there is no such setting, and it may be meant to keep text private: correct it to "+
				v.prefix+strings.Join(known, " or "+v.prefix)+", or remove it")
		}
	}
	return nil
}

func (v Values) invalid(e entry, reason string) error {
	place := e.origin
	if line := v.lineOf(e); line > 0 {
		place += ":" + strconv.Itoa(line)
	}
	return fmt.Errorf("%s: %s%s: %s", place, v.prefix, e.key, reason)
}

// lineOf finds an entry in the repository's file, since git tells no line for one that it can parse.
func (v Values) lineOf(e entry) int {
	section, seen := "", 0
	for i, line := range strings.Split(v.text, "\n") {
		if header, ok := strings.CutPrefix(strings.TrimSpace(line), "["); ok {
			header, line, _ = strings.Cut(header, "]")
			section = strings.Join(strings.Fields(strings.ReplaceAll(header, `"`, "")), ".") + "."
		}
		name, _, _ := strings.Cut(line, "=")
		if strings.EqualFold(section+strings.TrimSpace(name), e.key) {
			if seen++; seen > e.repeat {
				return i + 1
			}
		}
	}
	return 0
}
