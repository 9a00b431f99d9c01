package redact

import "strings"

// tables finds the cells below a secret's name, in CSV, tab-separated text and Markdown's or a database's tables.
func (s *scanner) tables() {
	var header []string
	var separator string
	offset := 0
	for line := range strings.Lines(s.text) {
		start := offset
		offset += len(line)
		if header == nil || strings.Count(line, separator) != len(header)-1 {
			if strings.Trim(line, "-+=| \r\n") != "" || strings.TrimSpace(line) == "" { // A rule goes on with the table.
				header, separator = headerOf(line)
			}
			continue
		}
		for i, cell := range strings.Split(line, separator) {
			value := strings.Trim(cell, " \r\n\"`")
			if name := header[i]; name != "" && value != "" && secret(name, roleOf(name), value, guessed) {
				from := start + strings.Index(cell, value)
				s.add(span{from, from + len(value), "value of " + name})
			}
			start += len(cell) + len(separator)
		}
	}
}

// headerOf gives the secrets' names among a line's columns, and "" for each other column. It is nil if there is none.
func headerOf(line string) (header []string, separator string) {
	i := strings.IndexAny(line, "|,;\t")
	if i < 0 || strings.ContainsAny(line, "=:{}[]()") {
		return nil, ""
	}
	separator = line[i : i+1]
	names, found := strings.Split(line, separator), false
	for i, name := range names {
		names[i] = ""
		if name = strings.ReplaceAll(strings.Trim(name, " \r\n\"`*"), " ", "_"); name != "" && only(name, word) && roleOf(name) != ordinary {
			names[i], found = name, true
		}
	}
	if !found {
		return nil, ""
	}
	return names, separator
}
