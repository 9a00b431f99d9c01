package contextpack

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/imports"
	"github.com/tracelet/tracelet/core/internal/lang"
)

// A source is a file's text, kept only when a budget must choose by a goal.
type source struct {
	*part
	path, text string
	score      float64
	// named is set if the goal names the file, or something that it declares.
	named bool
}

// The relevance of a file within its rank. Its share of the best score, at most 1, is added.
const (
	importedByLikely = 2 * (iota + 1)
	likely
	importedBySubject
	subject
)

// favourGoal moves up the files that the goal is about, and those that they import.
func (b *Builder) favourGoal(tree imports.Tree, files []string) {
	const mostLikely, leastShare = 3, 0.6
	if len(b.sources) == 0 {
		return
	}
	b.score()
	workspace := imports.WorkspaceOf(tree, files)
	ranked := slices.Clone(b.sources)
	slices.SortStableFunc(ranked, func(x, y *source) int { return cmp.Compare(y.score, x.score) })
	share := func(s *source) float64 { return s.score / max(ranked[0].score, math.SmallestNonzeroFloat32) }
	raise := func(s *source, r rank, level float64) {
		s.rank, s.relevance = min(s.rank, r), max(s.relevance, level+share(s))
	}
	const mostFollowed = 20
	followed := 0
	for i, s := range ranked {
		level := 0.0
		switch raise(s, s.rank, 0); {
		case s.named || b.mentioned[path.Base(s.path)] || i == 0 && s.score > 0:
			level = subject
		case i < mostLikely && share(s) >= leastShare:
			level = likely
		default:
			continue
		}
		raise(s, rankMentioned, level)
		if followed++; followed > mostFollowed {
			continue
		}
		for j, imported := range b.importsOf(tree, workspace, s) {
			raise(imported, rankMentioned, level-(subject-importedBySubject))
			if j < mostFollowed && level == subject {
				for _, further := range b.importsOf(tree, workspace, imported) {
					raise(further, rankRelated, importedByLikely)
				}
			}
		}
	}
}

// score is BM25 over the goal's words. A word counts for more in a path or in a declared name.
func (b *Builder) score() {
	const saturation, lengthWeight, inPath, inSymbol, aside, mostDeclarers = 1.2, 0.75, 2, 1, 0.4, 3
	goal, identifiers := lang.Terms(b.Goal), lang.Identifiers(b.Goal)
	terms := slices.Sorted(maps.Keys(goal))
	weights, holders, declarers := make([][]float64, len(b.sources)), make([]float64, len(terms)), map[string][]*source{}
	count, total := float64(len(b.sources)), 1.0
	for _, s := range b.sources {
		total += float64(len(s.text))
	}
	for i, s := range b.sources {
		var names []string
		for _, symbol := range lang.Symbols(s.path, s.text) {
			if names = append(names, symbol.Name); slices.Contains(identifiers, symbol.Name) && !slices.Contains(declarers[symbol.Name], s) {
				declarers[symbol.Name] = append(declarers[symbol.Name], s)
			}
		}
		body, place, declared := lang.Terms(s.text), lang.Terms(s.name), lang.Terms(strings.Join(names, " "))
		length := 1 - lengthWeight + lengthWeight*float64(len(s.text))*count/total
		for j, term := range terms {
			n := float64(body[term])
			weight := n/(n+saturation*length) + float64(inPath*min(1, place[term])+inSymbol*min(1, declared[term]))
			if weights[i] = append(weights[i], weight); weight > 0 {
				holders[j]++
			}
		}
	}
	for i, s := range b.sources {
		for j, weight := range weights[i] {
			s.score += weight * math.Log(1+(count-holders[j]+0.5)/(holders[j]+0.5))
		}
		// Documents and tests repeat the words of the code that they are about.
		if _, test := lang.Tested(s.path); test && goal["test"] == 0 || lang.IsProse(s.path) {
			s.score *= aside
		}
	}
	for name, files := range declarers {
		for _, s := range files {
			s.named = s.named || len(files) <= mostDeclarers && (lang.IsCompound(name) || strings.Contains(b.Goal, "`"+name) || strings.Contains(b.Goal, name+"("))
		}
	}
}

// importsOf lists the sources that one imports. Where the import does not resolve to a file, it goes by
// names: in Go those declared in the folder, and elsewhere a file's own name in a line that imports.
func (b *Builder) importsOf(tree imports.Tree, workspace imports.Workspace, of *source) (found []*source) {
	resolved := workspace.Scan(tree, of.path, of.text).Files
	used, inImport := map[string]bool{}, map[string]bool{}
	for line := range strings.Lines(of.text) {
		words := lang.Identifiers(line)
		importing := len(words) > 1 && among(words[0], "import use using include require require_relative require_once mod source")
		if lang.Of(of.path).Imports != 0 {
			importing = strings.Contains(line, `"@/`) || strings.Contains(line, `'@/`) || strings.Contains(line, `"~/`) || strings.Contains(line, `'~/`)
		}
		for _, word := range words {
			used[word] = true
		}
		if importing {
			for _, word := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\n\"'<>/\\.:;,{}()", r) }) {
				inImport[word] = true
			}
		}
	}
	for _, s := range b.sources {
		folder, suffix := path.Dir(s.path), path.Ext(s.path)
		is := slices.Contains(resolved, s.path)
		switch {
		case s == of || is:
		case suffix == ".go" && path.Ext(of.path) == ".go":
			is = !strings.HasSuffix(s.path, "_test.go") && (folder == path.Dir(of.path) || slices.Contains(resolved, folder)) &&
				slices.ContainsFunc(lang.Symbols(s.path, s.text), func(symbol lang.Symbol) bool { return !symbol.Member && used[symbol.Name] })
		case inImport[strings.TrimSuffix(path.Base(s.path), suffix)]:
			is = lang.Of(s.path).Dialect != lang.Unknown && lang.Of(s.path).Suffixes == lang.Of(of.path).Suffixes
		}
		if is {
			found = append(found, s)
		}
	}
	return found
}
