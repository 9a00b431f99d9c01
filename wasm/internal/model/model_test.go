package model

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core"
	"pgregory.net/rapid"
)

// A short, seeded run is the default. For a long one:
//
//	go test ./wasm/internal/model -rapid.checks=1000 -rapid.seed=0 -timeout=0
//
// With -tags tinybudgets every search is cut short, and only a false claim fails.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"checks": "12", "steps": "25", "seed": "1", "nofailfile": "true"} {
		if err := flag.Set("rapid."+name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func TestBlameAgreesWithTheModel(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		w := newWorld(outer, t)
		defer w.core.Close()
		t.Repeat(map[string]func(*rapid.T){
			"": w.check,

			"add a function": w.addFunction, "add another": w.addFunction, "add a line": w.addLine,
			"change a line": w.changeLine, "change another": w.changeLine, "delete": w.deleteFunction,
			"move": w.moveFunction, "indent": w.indent, "rename": w.rename, "copy": w.copyFile, "restore": w.restore,

			"commit": w.commitAll, "commit again": w.commitAll, "switch": w.switchBranch, "switch again": w.switchBranch,
			"combine": w.combine, "combine again": w.combine,
			"rewrite": w.rewrite, "stash": w.stash, "discard": w.discard, "prune": w.prune, "drop the cache": w.dropCache,
		})
		w.dropCache(t)
	})
}

func (w *world) check(t *rapid.T) {
	var all strings.Builder
	for _, name := range w.files(t) {
		all.WriteString(w.read(t, name))
	}
	w.forgetDuplicates(all.String())
	for _, name := range w.files(t) {
		text := w.read(t, name)
		want, got := w.truth(text), w.blame(t, w.core, name)
		var wrong []int
		for line, by := range want {
			// No window sees a person's copy, so once it has drifted from its original, it may have gaps.
			gap := w.personCopied && got[line] == author{} && w.inCopy(text, line)
			if got[line] != by && !gap && (!tinyBudgets || got[line].origin == "agent" && by.origin == "") {
				wrong = append(wrong, line)
			}
		}
		if len(wrong) > 0 {
			t.Fatalf("%s: wanted, got, and the line:\n%s", name, listing(text, want, got, wrong))
		}
	}
}

func (w *world) dropCache(t *rapid.T) {
	cached := map[string]map[int]author{}
	for _, name := range w.files(t) {
		cached[name] = w.blame(t, w.core, name)
	}
	w.core.Close()
	if err := os.RemoveAll(w.dir + "/.git/tracelet/cache"); err != nil {
		t.Fatal(err)
	}
	w.core = core.New(w.host)
	for name, before := range cached {
		if after := w.blame(t, w.core, name); !maps.Equal(before, after) {
			t.Fatalf("%s: with the cache, without it, and the line:\n%s", name, listing(w.read(t, name), before, after, nil))
		}
	}
}

// pick chooses a file that has a function, and one of its functions.
func (w *world) pick(t *rapid.T) (name string, list [][]string, at int) {
	names := slices.DeleteFunc(w.files(t), func(name string) bool { return w.read(t, name) == "" })
	if len(names) == 0 {
		t.Skip("no code")
	}
	name = rapid.SampledFrom(names).Draw(t, "file")
	list = functions(w.read(t, name))
	return name, list, rapid.IntRange(0, len(list)-1).Draw(t, "function")
}

// place chooses a file, which may be new, and a place between its functions.
func (w *world) place(t *rapid.T) (name string, list [][]string, at int) {
	name = rapid.SampledFrom(append(w.files(t), w.word()+".go")).Draw(t, "into")
	list = functions(w.read(t, name))
	return name, list, rapid.IntRange(0, len(list)).Draw(t, "at")
}

func (w *world) addFunction(t *rapid.T) {
	name, list, at := w.place(t)
	by := w.actor(t)
	function := w.function(by.author, rapid.Bool().Draw(t, "boilerplate"))
	by.tool(func() { w.write(t, name, slices.Insert(list, at, function)) }, name)
}

func (w *world) addLine(t *rapid.T) {
	name, list, at := w.pick(t)
	by := w.actor(t)
	list[at] = slices.Insert(list[at], max(1, len(list[at])-2), w.statement(by.author))
	by.tool(func() { w.write(t, name, list) }, name)
}

func (w *world) changeLine(t *rapid.T) {
	name, list, at := w.pick(t)
	line := rapid.IntRange(0, len(list[at])-1).Filter(func(i int) bool { return strings.Contains(list[at][i], ":=") }).Draw(t, "line")
	by := w.actor(t)
	list[at][line] = w.tweak(list[at][line], by.author)
	by.tool(func() { w.write(t, name, list) }, name)
}

func (w *world) deleteFunction(t *rapid.T) {
	name, list, at := w.pick(t)
	w.actor(t).tool(func() { w.write(t, name, slices.Delete(list, at, at+1)) }, name)
}

func (w *world) indent(t *rapid.T) {
	name, list, at := w.pick(t)
	for i, line := range list[at] {
		if list[at][i] = strings.ReplaceAll(line, "\t", "    "); list[at][i] == line {
			list[at][i] = strings.ReplaceAll(line, "    ", "\t")
		}
	}
	w.actor(t).tool(func() { w.write(t, name, list) }, name)
}

// moveFunction takes two tool calls, in either order.
func (w *world) moveFunction(t *rapid.T) {
	from, list, at := w.pick(t)
	function := list[at]
	to, _, place := w.place(t)
	by := w.actor(t)
	remove := func() {
		current := functions(w.read(t, from))
		w.write(t, from, slices.Delete(current, at, at+1))
	}
	insert := func() {
		current := functions(w.read(t, to))
		place = min(place, len(current))
		w.write(t, to, slices.Insert(current, place, function))
		if to == from && place <= at {
			at++
		}
	}
	if rapid.Bool().Draw(t, "copy first") {
		by.tool(insert, to)
		by.tool(remove, from)
	} else {
		by.tool(remove, from)
		by.tool(insert, to)
	}
}

func (w *world) rename(t *rapid.T) {
	from, _, _ := w.pick(t)
	to := w.word() + ".go"
	t.Log("to", to)
	w.actor(t).tool(func() {
		if err := os.Rename(w.dir+"/"+from, w.dir+"/"+to); err != nil {
			t.Fatal(err)
		}
	}, from, to)
}

// copyFile copies in the shell, and changes one line of the copy.
func (w *world) copyFile(t *rapid.T) {
	from, list, at := w.pick(t)
	to, by := w.word()+".go", w.shell(t)
	if len(slices.Concat(list...)) < 12 {
		t.Skip("a few lines are as likely to have been written again")
	}
	for _, line := range slices.Concat(list...) {
		w.copied[key(line)] = true
	}
	w.personCopied = w.personCopied || by.origin == ""
	if line := slices.IndexFunc(list[at], func(line string) bool { return strings.Contains(line, ":=") }); line >= 0 {
		list[at][line] = w.tweak(list[at][line], by.author)
	}
	by.run(t, "cp "+from+" "+to+" && edit "+to, func() { w.write(t, to, list) })
}

// restore takes a file out of any commit, and may add a line to it.
func (w *world) restore(t *rapid.T) {
	w.commit(t)
	commit := rapid.SampledFrom(slices.Clip(w.commits(t))).Draw(t, "commit")
	names := strings.Fields(w.output(t, "ls-tree", "--name-only", commit))
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, ".go") })
	if len(names) == 0 {
		t.Skip("no code")
	}
	name, by := rapid.SampledFrom(names).Draw(t, "file"), w.shell(t)
	how := rapid.SampledFrom([]string{"checkout " + commit + " --", "restore --source=" + commit}).Draw(t, "how")
	add := rapid.Bool().Draw(t, "add")
	by.run(t, "git "+how+" "+name, func() {
		w.git(t, append(strings.Fields(how), name)...)
		if list := functions(w.read(t, name)); add && len(list) > 0 {
			list[0] = slices.Insert(list[0], max(1, len(list[0])-2), w.statement(w.maybe(by.author)))
			w.write(t, name, list)
		}
	})
}

func (w *world) commitAll(t *rapid.T) { w.actor(t).tool(func() { w.commit(t) }) }

func (w *world) switchBranch(t *rapid.T) {
	w.commit(t)
	branch := rapid.SampledFrom(append(slices.Clone(w.others), fmt.Sprint("topic", len(w.others)))).Draw(t, "branch")
	w.actor(t).tool(func() {
		if !w.git(t, "switch", branch) {
			w.git(t, "switch", "--create", branch)
		}
	})
	w.others = append(slices.DeleteFunc(w.others, func(other string) bool { return other == branch }), w.branch)
	w.branch = branch
}

// combine brings in another branch, and gives up on a conflict.
func (w *world) combine(t *rapid.T) {
	if len(w.others) == 0 {
		t.Skip("one branch")
	}
	w.commit(t)
	branch := rapid.SampledFrom(w.others).Draw(t, "branch")
	how := rapid.SampledFrom([]string{"merge --no-edit", "merge --squash", "rebase", "cherry-pick", "cherry-pick --no-commit"}).Draw(t, "how")
	w.actor(t).tool(func() {
		if !w.git(t, append(strings.Fields(how), branch)...) && !w.git(t, "rebase", "--abort") {
			w.git(t, "reset", "--hard")
		}
	})
}

func (w *world) rewrite(t *rapid.T) {
	how := rapid.SampledFrom([]string{"amend", "squash", "revert"}).Draw(t, "how")
	w.actor(t).tool(func() {
		switch how {
		case "amend":
			w.commit(t, "--amend")
		case "squash":
			w.git(t, "reset", "--soft", "HEAD~2")
			w.commit(t)
		default:
			w.commit(t)
			if !w.git(t, "revert", "--no-edit", "HEAD") {
				w.git(t, "reset", "--hard")
			}
		}
	})
}

func (w *world) stash(t *rapid.T) {
	pop := rapid.Bool().Draw(t, "pop")
	if pop {
		w.commit(t)
	}
	w.actor(t).tool(func() {
		if !pop {
			w.git(t, "stash", "--include-untracked")
		} else if !w.git(t, "stash", "pop") {
			w.discard(t)
		}
	})
}

func (w *world) discard(t *rapid.T) {
	w.git(t, "reset", "--hard")
	w.git(t, "clean", "--force")
}

func (w *world) prune(t *rapid.T) {
	w.git(t, "reflog", "expire", "--expire=now", "--all")
	w.git(t, "gc", "--prune=now")
}
