package blame

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/diff"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/repo"
	"github.com/tracelet/tracelet/core/internal/store"
)

// testLines names the lines of the tests' files. Each comment is the line's weight.
var testLines = map[string]string{
	"top":   "import configurationLoader",                 // 25
	"end":   "export default applicationRouter",           // 30
	"sum":   "invoiceTotal = computeInvoiceTotal(order)",  // 36
	"sum2":  "invoiceTotal = computeInvoiceTotal(cart)",   // 35, an edit of sum
	"sum3":  "invoiceTotal=computeInvoiceTotal( order )",  // 36, sum in another layout
	"send":  "sendReceipt(customerAddress, messageBody)",  // 37
	"save":  "archive.store(shipment, warehouseLocation)", // 37
	"warn":  "logger.warning(paymentGatewayTimeout)",      // 34
	"mine":  "while queue and not stopping",               // 24
	"yours": "yield from walk_children_first",             // 26
	"ret":   "return nil",                                 // 9
	"blank": "",
	"ours":  "<<<<<<< HEAD",
	"split": "=======",
}

// parse reads a file such as "top sum=A end", in which tasklet A wrote the second line.
func parse(file string) blamed {
	var content string
	var owners []*Owner
	for field := range strings.FieldsSeq(file) {
		name, tasklet, _ := strings.Cut(field, "=")
		line, ok := testLines[name]
		if !ok {
			panic("no line is named " + name)
		}
		content, owners = content+line+"\n", append(owners, nil)
		if tasklet != "" {
			owners[len(owners)-1] = written(&store.Window{Tasklet: tasklet}, nil)
		}
	}
	return blamed{diff.Parse([]byte(content)), owners}
}

// show writes each line's tasklet and its steps after the first, "-" for a line that is settled as untraced, or "?" for an open one.
func show(d *draft) string {
	var fields []string
	for i, owner := range d.owners {
		field := cmp.Or(owner.head(), map[bool]string{true: "?", false: "-"}[d.open[i]])
		if owner != nil {
			for _, step := range owner.Via[1:] {
				field += strings.TrimSuffix(","+string(step.Kind)+":"+step.Path, ":")
			}
		}
		fields = append(fields, field)
	}
	return strings.Join(fields, " ")
}

// fakeWitness is a file as parse reads it. It is offered to one search, and to any search by content.
type fakeWitness struct {
	path, file                string
	search                    search
	latest, onParent, removed bool
}

type fakeSource struct {
	witnesses []fakeWitness
	parent    map[string]string
}

func (s fakeSource) offer(accept func(fakeWitness) bool) (offered []witness) {
	for n, w := range s.witnesses {
		if file, base := parse(w.file), blobOf(s.parent[w.path]); accept(w) {
			offered = append(offered, witness{
				id: w, path: cmp.Or(w.path, "f"), latest: w.latest, removed: w.removed, order: int64(n),
				text: func(*draft) *diff.Text { return file.text }, lineMap: func() Map { return compress(file.owners) },
				step: func(*draft) api.Step { return api.Step{} }, base: map[bool]*objects.ID{true: &base}[w.onParent],
			})
		}
	}
	return offered
}

func (s fakeSource) ofFile(d *draft, which search) []witness {
	return s.offer(func(w fakeWitness) bool { return w.search == which && !d.tried[w] })
}

func (s fakeSource) ofLines(marks store.Marks) []witness {
	return s.offer(func(w fakeWitness) bool {
		return slices.ContainsFunc(marks, func(mark uint32) bool { return len(parse(w.file).text.Marked(mark)) > 0 })
	})
}

func (s fakeSource) count(mark uint32, _ int) int { return len(s.ofLines(store.Marks{mark})) }

// blobOf stands for the hash of a file's content.
func blobOf(file string) objects.ID {
	if file == "" {
		return objects.ID{}
	}
	return objects.Blob([]byte(file)).ID()
}

// fakeFiles is the files around a version, and its parent's.
type fakeFiles struct{ parent, now map[string]string }

func (f fakeFiles) read(path string) *diff.Text {
	if f.now[path] == "" {
		return nil
	}
	return parse(f.now[path]).text
}

func (f fakeFiles) changed(objects.ID) *changes {
	var deltas []objects.Delta
	for _, path := range testPaths {
		if before, after := blobOf(f.parent[path]), blobOf(f.now[path]); before != after {
			deltas = append(deltas, objects.Delta{Path: path, Before: objects.Entry{ID: before}, After: objects.Entry{ID: after}})
		}
	}
	return changesOf(deltas)
}

var testPaths = []string{"f", "g", "h"}

type tree = map[string]string

// passCase derives the file f, whose content is version.
type passCase struct {
	name string
	// parent and merged are the files of the first and second parent, and others those beside f.
	parent, merged, others tree
	witnesses              []fakeWitness
	published              string
	// recorded is a tasklet with a window in this clone.
	recorded      string
	version, want string
}

// runPasses checks what some passes leave. The engine finds all commits, blobs and maps in its caches, so git is never run.
func runPasses(t *testing.T, passes []func(*draft), cases []passCase) {
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			e := New(store.New(oshost.New(), &repo.Repo{CommonDir: filepath.ToSlash(t.TempDir())}))
			e.begin()
			if test.recorded != "" {
				e.check(e.store.Create())
				e.check(e.store.Evidence.Append(store.Record{Window: &store.Window{Tasklet: test.recorded, Session: "s", Prompt: "p", Changes: []store.Change{{Path: "f"}}}}))
				_, err := e.store.Evidence.Refresh()
				e.check(err)
			}
			const bound = 2
			var commits []objects.ID
			for n, files := range []tree{test.parent, test.merged} {
				if n > 0 && files == nil {
					break
				}
				id := objects.ID{byte(n + 1)}
				commits, e.walk.bounds[id] = append(commits, id), bound
				e.commits.Put(id, objects.Commit{}, 1)
				for _, path := range testPaths {
					file, blob := parse(files[path]), blobOf(files[path])
					e.walk.blobs[fileAt{id, path}] = blob
					e.texts.Put(blob, file.text, 1)
					e.cache.put(e.key(ofCommit, id, path, bound), cached{lineMap: compress(file.owners)})
				}
			}
			now := tree{"f": test.version}
			maps.Copy(now, test.others)
			v := version{path: "f", blob: blobOf(test.version), bound: bound, parents: e.parentsAt(commits, "f", bound), files: fakeFiles{test.parent, now}}
			d := &draft{
				version: v, engine: e, first: v.parents[0], published: compress(parse(test.published).owners),
				sources: []source{fakeSource{test.witnesses, test.parent}},
			}
			d.start(parse(test.version).text)
			for _, pass := range passes {
				pass(d)
			}
			if got := show(d); got != test.want || e.err != nil {
				t.Errorf("got %q, want %q (error: %v)", got, test.want, e.err)
			}
		})
	}
}
