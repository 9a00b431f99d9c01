// Package predicate reads, validates and updates Predicate files: XML records
// of the decisions behind a source file, kept beside it as .NAME.predicate.
//
// It works on bytes, and opens no file and no URL.
package predicate

import (
	_ "embed" // For the schema.
	"fmt"
	"path"
	"sort"
	"strings"
	"time"
)

// The limits of the format, in characters, and of this package, in bytes.
const (
	MaxOneLiner = 150
	MaxShort    = 500
	MaxSize     = 1 << 20
)

//go:embed predicate.xsd
var schema string

// Schema is the format's XSD. A file satisfies it when Parse finds no problem, not even a warning.
func Schema() string { return schema }

// Predicate is what a file says.
type Predicate struct {
	SourceFile   string
	LastModified time.Time
	Author       string
	Description  string

	OneLiner string
	Short    string
	Long     string
	// Format is that of Long: "markdown", "plain" or "html". Empty is written as markdown.
	Format string

	Frameworks, Patterns, Dependencies, Alternatives, Tradeoffs []string

	Relationships []Relationship
	Tags          []string

	// Stamp is the content of a <?tracelet ...?> instruction, in which a
	// generator keeps its notes. Schemas do not see it.
	Stamp string
}

// Relationship ties the source to another file.
type Relationship struct {
	Target, Type, Description string
	// Line is where Parse found it.
	Line int
}

// Problem is one fault in a file.
type Problem struct {
	// Line counts from 1.
	Line int
	// Message names the cause, and Mend says what to do.
	Message, Mend string
	// Warning marks what the schema does not allow, yet hides nothing that it defines.
	Warning bool
}

func (p Problem) Error() string { return p.Message + ": " + p.Mend }

// Parse reads a file and lists its problems by line. The Predicate holds what
// could be read, and is nil only if the file is no well-formed <predicate>.
func Parse(data []byte) (*Predicate, []Problem) {
	d := load(data)
	var p *Predicate
	if d.root != nil {
		p = d.read()
	}
	sort.SliceStable(d.problems, func(i, j int) bool { return d.problems[i].Line < d.problems[j].Line })
	return p, d.problems
}

const extension = ".predicate"

// PathOf gives the predicate's path for a slash-separated source path.
func PathOf(source string) string {
	folder, name := path.Split(source)
	return fmt.Sprintf("%s.%s%s", folder, name, extension)
}

// SourceOf undoes PathOf. It reports false for a path that is not a predicate's.
func SourceOf(file string) (string, bool) {
	folder, name := path.Split(file)
	name, hidden := strings.CutPrefix(name, ".")
	name, marked := strings.CutSuffix(name, extension)
	if !hidden || !marked || name == "" || name == "." || name == ".." {
		return "", false
	}
	return folder + name, true
}

// list is one of the five lists of a context.
type list struct {
	name, item string
	values     *[]string
}

func (p *Predicate) lists() []list {
	return []list{
		{"frameworks", "framework", &p.Frameworks},
		{"patterns", "pattern", &p.Patterns},
		{"dependencies", "dependency", &p.Dependencies},
		{"alternatives", "alternative", &p.Alternatives},
		{"tradeoffs", "tradeoff", &p.Tradeoffs},
	}
}
