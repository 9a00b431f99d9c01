package contextpack

import (
	"fmt"
	"path"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/gitpath"
	"github.com/tracelet/tracelet/core/internal/lang"
	"github.com/tracelet/tracelet/core/internal/markdown"
	"github.com/tracelet/tracelet/core/internal/publish"
	"github.com/tracelet/tracelet/predicate"
)

// MaxRead is the size of the largest file from which a diff or an excerpt is cut.
const MaxRead = 16 << 20

const reasonKeys = "key or credential file"

// Builder gathers a pack. Its methods take paths from the work tree's root.
type Builder struct {
	*Request
	// WorkTree is absolute, and Folder is the pack's root within it.
	WorkTree, Folder string
	Filter           *publish.Filter

	parts   []*part
	files   map[string]*part
	omitted map[api.Omission]bool
	changed map[string]bool
	// sealed has the filter of each file that git may encrypt, and that the user has not named.
	sealed map[string]string
	// mentioned holds the names of files in the goal and the error log.
	mentioned map[string]bool
	// listLimit is the most lines that the list of omissions has for one reason.
	listLimit int
	sources   []*source
	warnings  []string
}

// Start must come before the other methods.
func (b *Builder) Start() {
	b.files, b.omitted, b.changed, b.mentioned = map[string]*part{}, map[api.Omission]bool{}, map[string]bool{}, map[string]bool{}
	b.addLog()
}

func (b *Builder) add(p *part) { b.parts = append(b.parts, p) }

// Root is the pack's root folder.
func (b *Builder) Root() string {
	if b.Folder == "" {
		return b.WorkTree
	}
	return b.absolute(b.Folder)
}

func (b *Builder) absolute(file string) string {
	return strings.TrimSuffix(b.WorkTree, "/") + "/" + file
}

// relative gives a path from the pack's root.
func (b *Builder) relative(file string) string {
	up := ""
	for folder := b.Folder; folder != "" && folder != "."; folder, up = path.Dir(folder), up+"../" {
		if rest, ok := strings.CutPrefix(file, folder+"/"); ok {
			return up + rest
		}
	}
	return up + file
}

// spell makes a path fit for one line, where it must not pass for another.
func (b *Builder) spell(name string) string {
	name = b.Filter.Code(name)
	if !utf8.ValidString(name) || name != strings.TrimSpace(name) || strings.Contains(name, "  ") ||
		strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) || r == '"' }) {
		return strings.ReplaceAll(strconv.Quote(name), "  ", ` \x20`)
	}
	return name
}

func (b *Builder) code(file string) string { return markdown.Code(b.spell(b.relative(file))) }

// Omit notes that a file, or a folder that ends in a slash, is left out. The
// output and its folders are never noted, or a second run would differ from the first.
func (b *Builder) Omit(file, reason string) {
	if !gitpath.Within(b.Output, strings.TrimSuffix(b.absolute(file), "/")) {
		b.omitted[api.Omission{Path: b.relative(file), Reason: reason}] = true
	}
}

// Excludes reports whether an exclude glob matches a file.
func (b *Builder) Excludes(file string) bool { return b.exclude.match(b.relative(file)) }

// Admit reports whether a file's name lets it into the pack, and otherwise
// notes why not. A related file needs to match no include glob.
func (b *Builder) Admit(file string, related bool) bool {
	reason := ""
	switch _, isPredicate := predicate.SourceOf(file); {
	case b.absolute(file) == b.Output:
		return false
	case holdsKeys(file):
		reason = reasonKeys
	case b.Excludes(file):
		reason = "matches an exclude glob"
	case b.sealed[file] != "":
		reason = "may be encrypted in git, by the filter " + b.spell(b.sealed[file]) + ", and the user has not named it"
	case isPredicate:
		reason = reasonPredicate
	case among(path.Base(file), DefaultOutput+" promptmint-output.md"):
		reason = "an earlier pack"
	case !related && len(b.include) > 0 && !b.include.match(b.relative(file)):
		reason = reasonNotIncluded
	default:
		delete(b.omitted, api.Omission{Path: b.relative(file), Reason: reasonNotIncluded})
		return true
	}
	b.Omit(file, reason)
	return false
}

const (
	reasonNotIncluded = "matches no include glob"
	reasonPredicate   = "a predicate, which is told only along with its file"
)

// File is a file that is on offer.
type File struct {
	Path string
	// Focus is set for a file that the request's scope names.
	Focus bool
	// Lines, unless empty, are the only ones wanted.
	Lines []api.Excerpt
	// Relation, for a file that only a predicate brought in, is how that ties Source to Target.
	Relation       string
	Source, Target string
}

// Fits reports whether a file of some size is worth reading, and otherwise notes it.
func (b *Builder) Fits(f File, size int64) bool {
	limit := b.MaxFileBytes
	if len(f.Lines) > 0 || isNotebook(f.Path) { // AddFile holds a notebook's cells to the limit.
		limit = max(limit, MaxRead)
	}
	if size > int64(limit) {
		b.Omit(f.Path, fmt.Sprintf("too large: over the limit of %d bytes", limit))
	}
	return size <= int64(limit)
}

// Has reports whether a file has been added.
func (b *Builder) Has(file string) bool { return b.files[file] != nil }

// MarkChanged makes a file that is yet to be added more relevant.
func (b *Builder) MarkChanged(file string) { b.changed[file] = true }

// AddFile adds a file that Admit and Fits have passed.
func (b *Builder) AddFile(f File, data []byte) error {
	text, reason := decode(data)
	if reason != "" {
		b.Omit(f.Path, reason)
		return nil
	}
	fence, asCells := lang.Fence(f.Path), isNotebook(f.Path) && len(f.Lines) == 0
	if asCells {
		text, fence = cellsOf(text)
		if fence = lang.Fence("cells." + fence); len(text) > b.MaxFileBytes {
			b.Omit(f.Path, fmt.Sprintf("too large: over the limit of %d bytes", b.MaxFileBytes))
			return nil
		}
	}
	text = b.Filter.Code(text) // Before any cut, since half a secret would not be recognised.
	p := &part{section: sectionFiles, name: b.relative(f.Path), rank: b.rank(f), garbled: garbled(data)}
	if isManifest(path.Base(f.Path)) {
		p.section = sectionManifests
	}
	p.spelled = b.spell(p.name)
	blocks := []string{"### " + markdown.Code(p.spelled)}
	if f.Relation != "" {
		blocks = append(blocks, "Related: "+b.code(f.Source)+" "+markdown.Code(b.Filter.Code(f.Relation))+" "+b.code(f.Target)+".")
	}
	if p.garbled {
		blocks = append(blocks, notUTF8)
	}
	if asCells && fence != "json" {
		blocks = append(blocks, "The notebook's cells, without their outputs:")
	}
	if len(f.Lines) == 0 {
		blocks = append(blocks, markdown.Fenced(fence, text))
	}
	for _, wanted := range f.Lines {
		lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		if wanted.Start > len(lines) {
			return refuse("%s ends at line %d", wanted.Path, len(lines))
		}
		end := min(wanted.End, len(lines))
		blocks = append(blocks, fmt.Sprintf("Lines %d-%d of %d:", wanted.Start, end, len(lines)),
			markdown.Fenced(fence, strings.Join(lines[wanted.Start-1:end], "\n")))
	}
	p.forms = []form{{text: strings.Join(blocks, "\n")}}
	b.files[f.Path] = p
	if b.MaxTokens > 0 && b.Goal+b.ErrorLog != "" && p.rank != rankLock {
		b.sources = append(b.sources, &source{part: p, path: f.Path, text: text})
	}
	b.add(p)
	return nil
}

func (b *Builder) rank(f File) rank {
	switch name := path.Base(f.Path); {
	case lang.IsLock(name) && !b.mentioned[name]:
		return rankLock
	case f.Focus && b.Range == "":
		return rankFocus
	case b.mentioned[name]:
		return rankMentioned
	case f.Focus || b.changed[f.Path]:
		return rankChanged
	case f.Relation != "" || isManifest(name):
		return rankRelated
	}
	return rankOther
}
