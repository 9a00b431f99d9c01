package decisions

import (
	"errors"
	"io/fs"
	"regexp"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/predicate"
)

const (
	severityError   = "error"
	severityWarning = "warning"
)

// Read describes a source's predicate, or returns nil if it has none.
func (t Tree) Read(source string) *api.Predicate {
	name := predicate.PathOf(source)
	if !t.info(name).Exists {
		return nil
	}
	p, problems := parseFile(t.Disk, t.Repo.Path(name), name)
	if p == nil {
		p = &predicate.Predicate{Format: "plain"}
	}
	filled := func(values []string) []string { return append([]string{}, values...) }
	read := &api.Predicate{
		Path: gitpath.Quote(name), Source: gitpath.Quote(source), SourceFile: p.SourceFile, Author: p.Author, Description: p.Description,
		OneLiner: p.OneLiner, Short: p.Short, Long: p.Long, Format: p.Format,
		Frameworks: filled(p.Frameworks), Patterns: filled(p.Patterns), Dependencies: filled(p.Dependencies),
		Alternatives: filled(p.Alternatives), Tradeoffs: filled(p.Tradeoffs), Tags: filled(p.Tags),
		Relationships: []api.Relationship{}, Problems: problems,
	}
	if !p.LastModified.IsZero() {
		read.LastModified = p.LastModified.Format(time.RFC3339)
	}
	for _, r := range p.Relationships {
		found, _ := t.resolve(source, r.Target)
		read.Relationships = append(read.Relationships, api.Relationship{
			Target: r.Target, Type: r.Type, Description: r.Description, Path: gitpath.Quote(found), Line: r.Line,
		})
	}
	return read
}

// ValidateFile lists the problems of a file, under the given name.
func ValidateFile(d disk.Disk, absolute, name string) []api.PredicateProblem {
	_, problems := parseFile(d, absolute, name)
	return problems
}

// ValidateText does the same for an editor's text, which is UTF-8 whatever it declares.
func ValidateText(text, name string) []api.PredicateProblem {
	declared := regexp.MustCompile(`^(\x{feff}?\s*<\?xml[^>]*encoding\s*=\s*["'])[\w.-]+`)
	_, problems := predicate.Parse([]byte(declared.ReplaceAllString(text, "${1}UTF-8")))
	return schemaProblems(name, problems)
}

func parseFile(d disk.Disk, absolute, name string) (*predicate.Predicate, []api.PredicateProblem) {
	data, err := readFile(d, absolute)
	if err != nil {
		return nil, schemaProblems(name, []predicate.Problem{{Line: 1, Message: "the file cannot be read: " + err.Error(), Mend: "make it a regular file that you may read"}})
	}
	p, problems := predicate.Parse(data)
	return p, schemaProblems(name, problems)
}

func schemaProblems(name string, problems []predicate.Problem) []api.PredicateProblem {
	described := []api.PredicateProblem{}
	for _, p := range problems {
		severity := severityError
		if p.Warning {
			severity = severityWarning
		}
		described = append(described, api.PredicateProblem{
			Path: gitpath.Quote(name), Line: p.Line, Severity: severity, Kind: "schema", Message: p.Message, Mend: p.Mend,
		})
	}
	return described
}

// Walk lists the predicates below a folder of which git knows nothing.
func Walk(d disk.Disk, folder string) ([]string, error) {
	entries, err := d.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var files []string
	for _, entry := range entries {
		name := strings.TrimSuffix(folder, "/") + "/" + entry.Name()
		if entry.IsDir() && entry.Name() != ".git" && entry.Name() != "node_modules" {
			below, walkErr := Walk(d, name)
			files, err = append(files, below...), errors.Join(err, walkErr)
		} else if strings.HasSuffix(name, ".predicate") {
			files = append(files, name)
		}
	}
	return files, err
}
