package decisions

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/predicate"
)

const runFix = "run `tracelet predicate check --fix`"

type checker struct {
	follower
	fix    bool
	report api.PredicateReport
}

// Check validates the predicates of some sources, and holds them against the work tree.
func (t Tree) Check(sources []string, fix bool) (api.PredicateReport, error) {
	head, err := t.Repo.Head()
	if err != nil {
		return api.PredicateReport{}, err
	}
	c := &checker{follower: follower{Tree: t, head: head}, fix: fix}
	c.report = api.PredicateReport{Root: t.Repo.Root, Files: len(sources), Problems: []api.PredicateProblem{}}
	for _, source := range sources {
		if err := c.check(source); err != nil {
			return c.report, err
		}
	}
	return c.report, nil
}

func (c *checker) problem(source string, line int, severity, kind, message, mend string) {
	c.report.Problems = append(c.report.Problems, api.PredicateProblem{
		Path: gitpath.Quote(predicate.PathOf(source)), Line: line, Severity: severity, Kind: kind, Message: message, Mend: mend,
	})
}

func (c *checker) fixed(format string, args ...any) {
	// A test has two relationships with its subject, and one rename mends both.
	if mend := fmt.Sprintf(format, args...); !slices.Contains(c.report.Fixed, mend) {
		c.report.Fixed = append(c.report.Fixed, mend)
	}
}

func (c *checker) check(source string) (err error) {
	if !c.info(source).Exists {
		if source, err = c.orphan(source); err != nil || source == "" {
			return err
		}
	}
	name := predicate.PathOf(source)
	if c.fix { // A predicate that was moved over a draft is checked under that name a second time.
		quoted := gitpath.Quote(name)
		c.report.Problems = slices.DeleteFunc(c.report.Problems, func(p api.PredicateProblem) bool { return p.Path == quoted })
	}
	p, problems := parseFile(c.Disk, c.Repo.Path(name), name)
	valid := !slices.ContainsFunc(problems, func(p api.PredicateProblem) bool { return p.Severity == severityError })
	if c.fix && valid {
		if err := c.mendPaths(source); err != nil {
			return err
		}
		p, problems = parseFile(c.Disk, c.Repo.Path(name), name)
	}
	if c.report.Problems = append(c.report.Problems, problems...); p == nil {
		return nil
	}
	if named := targetPaths(source, p.SourceFile); p.SourceFile != "" && !slices.Contains(named, source) {
		severity := severityError
		if strings.HasSuffix(source, "/"+p.SourceFile) { // It may count from the root of a package.
			severity = severityWarning
		}
		c.problem(source, 1, severity, "misnamed", fmt.Sprintf("<sourceFile> names %s, but the predicate lies beside %s", p.SourceFile, source), runFix)
	}
	stale, err := c.Stale(source)
	if stale != "" {
		c.problem(source, 1, severityError, "stale", stale, "edit it, or run `tracelet predicate generate` on the source")
	}
	for _, r := range p.Relationships {
		if _, found := c.resolve(source, r.Target); found || r.Target == "" || err != nil {
			continue
		}
		var moved string
		mend := "correct the path, or remove the relationship"
		if moved, err = c.movedTarget(source, r.Target); moved != "" {
			mend = fmt.Sprintf("it is now %s; %s", moved, runFix)
		}
		c.problem(source, r.Line, severityError, "missing-target", fmt.Sprintf("the target %s does not exist", r.Target), mend)
	}
	return err
}

func (c *checker) movedTarget(source, target string) (string, error) {
	for _, name := range targetPaths(source, target) {
		if moved, err := c.follow(name, ""); moved != "" || err != nil {
			return moved, err
		}
	}
	return "", nil
}

// orphan deals with the predicate of a source that is gone, and returns the source that it has been moved to.
func (c *checker) orphan(source string) (string, error) {
	name := predicate.PathOf(source)
	data, _ := c.load(source) // One that cannot be read is an orphan all the same.
	p, _ := predicate.Parse(data)
	var digest string
	if p != nil {
		digest = readStamp(p).source
	}
	moved, err := c.follow(source, digest)
	if err != nil {
		return "", err
	}
	if moved != "" {
		return c.renamed(source, moved)
	}
	commit, err := c.committed(name, data)
	switch message := source + " does not exist"; {
	case err != nil:
		return "", err
	case commit.IsZero() && !c.redraftable(source):
		c.problem(source, 1, severityError, "orphan", message, "move or delete this predicate yourself, since git has no copy of its text")
	case !c.fix:
		c.problem(source, 1, severityError, "orphan", message, runFix+" to delete this predicate")
	default:
		c.fixed("deleted %s, since %s", name, message)
		return "", c.relocate(name, "")
	}
	return "", nil
}

// renamed is orphan for a source that has a new name. A draft may have been generated under that name since.
func (c *checker) renamed(source, moved string) (string, error) {
	name, target := predicate.PathOf(source), predicate.PathOf(moved)
	message, taken := fmt.Sprintf("%s was renamed to %s", source, moved), c.info(target).Exists
	superseded := taken && c.redraftable(source)
	switch {
	case taken && !superseded && !c.redraftable(moved):
		c.problem(source, 1, severityError, "orphan", message, fmt.Sprintf("merge this predicate into %s, and delete it", target))
	case superseded && !c.fix:
		c.problem(source, 1, severityError, "orphan", message, runFix+" to delete this predicate")
	case !c.fix:
		c.problem(source, 1, severityError, "orphan", message, runFix+" to move this predicate")
	case superseded:
		c.fixed("deleted %s, since %s has taken its place", name, target)
		return "", c.relocate(name, "")
	default:
		c.fixed("moved %s to %s", name, target)
		return moved, c.relocate(name, target)
	}
	return "", nil
}

// redraftable reports whether a source's predicate holds nothing of a person's: no value, comment or unknown element.
func (c *checker) redraftable(source string) bool {
	data, _ := c.load(source) // One that cannot be read does not parse.
	p, problems := predicate.Parse(data)
	return p != nil && len(problems) == 0 && allGenerated(p) && !bytes.Contains(data, []byte("<!--"))
}

// relocate moves a predicate, or deletes it if it has no place to go.
func (c *checker) relocate(from, to string) error {
	if err := c.checkFolder(from); err != nil {
		return err
	}
	if to == "" {
		return c.Disk.Delete(c.Repo.Path(from))
	}
	if err := c.checkFolder(to); err != nil {
		return err
	}
	return c.Disk.Rename(c.Repo.Path(from), c.Repo.Path(to))
}

// mendPaths corrects the paths in a valid predicate. It leaves it as stale as it was.
func (c *checker) mendPaths(source string) error {
	old, err := c.load(source)
	p, _ := predicate.Parse(old)
	if err != nil || p == nil {
		return err
	}
	name, mends, s := predicate.PathOf(source), len(c.report.Fixed), readStamp(p)
	if !slices.Contains(targetPaths(source, p.SourceFile), source) {
		p.SourceFile = gitpath.Quote(source)
		c.fixed("named %s as the source of %s", source, name)
	}
	for i := range p.Relationships {
		r := &p.Relationships[i]
		if _, found := c.resolve(source, r.Target); found {
			continue
		}
		moved, err := c.movedTarget(source, r.Target)
		if err != nil {
			return err
		}
		if moved == "" {
			continue
		}
		c.fixed("pointed %s at %s instead of %s", name, moved, r.Target)
		j := slices.Index(s.generated, mark("relationship", relationshipText(*r)))
		if r.Target = gitpath.Quote(moved); j >= 0 {
			s.generated[j] = mark("relationship", relationshipText(*r))
			p.Stamp = s.String()
		}
	}
	if len(c.report.Fixed) == mends {
		return nil
	}
	data, err := predicate.Update(old, p)
	if err != nil {
		return invalidError{name, err}
	}
	return c.save(source, old, data)
}
