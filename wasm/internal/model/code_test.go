package model

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// author is who the model says wrote a line. The zero author is a person.
type author struct {
	origin string
	// prompt is the text of the prompt that last wrote it.
	prompt string
}

// unknown is for the lines that are not checked, such as those that git has applied twice: the model knows a line by its text.
var unknown = author{origin: "unknown"}

// code makes up source text, and remembers who wrote it. A file is a list of
// functions. Each has lines that occur nowhere else, and boilerplate that is the same in all.
type code struct {
	random  *rand.Rand
	serial  int
	authors map[string]author
	// newest is the last version that was made of each changed statement.
	newest map[string]string
	// copied marks the lines that occur twice for a reason, and so keep their authors.
	copied       map[string]bool
	personCopied bool
}

var boilerplate = []string{"\tif err != nil {", "\t\treturn nil, err", "\t}"}

func (c *code) word() string {
	letters := make([]byte, 7)
	for i := range letters {
		letters[i] = byte('a' + c.random.IntN(26))
	}
	return string(letters)
}

func (c *code) own(line string, by author) string {
	c.authors[key(line)] = by
	return line
}

// key is a line without its layout.
func key(line string) string { return strings.Join(strings.Fields(line), "") }

func (c *code) statement(by author) string {
	c.serial++
	return c.own(fmt.Sprintf("\t%s := %s.%s(%d)", c.word(), c.word(), c.word(), c.serial), by)
}

func (c *code) function(by author, repetitive bool) []string {
	lines := []string{c.own(fmt.Sprintf("func %s(%s %s) {", c.word(), c.word(), c.word()), by)}
	if repetitive {
		lines = append(lines, boilerplate...)
	}
	for range 2 + c.random.IntN(2) {
		lines = append(lines, c.statement(by))
	}
	return append(lines, "}", "")
}

// tweak changes the number in a statement. A person's change makes an agent's line mixed.
func (c *code) tweak(line string, by author) string {
	stem := line[:strings.LastIndexByte(line, '(')]
	// A person who changes an older version of the line might as well have changed the newer, and discarded it unseen.
	if was, newest := c.authors[key(line)], c.newest[key(stem)]; was == unknown || by.origin == "" && newest != "" && newest != key(line) {
		by = unknown
	} else if by.origin == "" && was.origin != "" {
		by = author{"mixed", was.prompt}
	}
	c.serial++
	line = fmt.Sprintf("%s(%d)", stem, c.serial)
	c.newest[key(stem)] = key(line)
	return c.own(line, by)
}

// functions cuts a file before each function.
func functions(text string) [][]string {
	var list [][]string
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "func ") || list == nil {
			list = append(list, nil)
		}
		list[len(list)-1] = append(list[len(list)-1], strings.TrimSuffix(line, "\n"))
	}
	return list
}

func join(list [][]string) string {
	if len(list) == 0 {
		return ""
	}
	return strings.Join(slices.Concat(list...), "\n") + "\n"
}

// truth gives the author of each line with a letter in it, by line number. Boilerplate is its function's.
func (c *code) truth(text string) map[int]author {
	authors, number := map[int]author{}, 0
	for _, function := range functions(text) {
		for _, line := range function {
			number++
			if by, unique := c.authors[key(line)]; unique {
				authors[number] = by
			} else if strings.Contains(line, "err") {
				authors[number] = c.authors[key(function[0])]
			}
		}
	}
	maps.DeleteFunc(authors, func(_ int, by author) bool { return by == unknown })
	return authors
}

// inCopy reports whether a line, counted from 1, is in a function that has been copied.
func (c *code) inCopy(text string, number int) bool {
	for _, function := range functions(text) {
		if number -= len(function); number <= 0 {
			return c.copied[key(function[0])]
		}
	}
	return false
}

// forgetDuplicates gives up on the lines that occur twice in the code base.
func (c *code) forgetDuplicates(text string) {
	seen := map[string]bool{}
	for line := range strings.Lines(text) {
		if _, unique := c.authors[key(line)]; unique && seen[key(line)] && !c.copied[key(line)] {
			c.own(line, unknown)
		}
		seen[key(line)] = true
	}
}
