package faults

import (
	"io/fs"
	"maps"
	"os"
	"testing"
)

// files is the work tree, without git's folder and the one in which a revert stages its files.
func (w *world) files() map[string]string {
	files := map[string]string{}
	w.check(fs.WalkDir(os.DirFS(w.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == ".git" || name == ".tracelet-revert" {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(w.Dir + "/" + name)
			files[name] = string(data)
		}
		return err
	}))
	return files
}

func (w *world) holds(want map[string]string, when string) {
	w.t.Helper()
	if got := w.files(); !maps.Equal(got, want) {
		w.t.Errorf("%s the files are %q, and not %q", when, got, want)
	}
}

// revertible has a tasklet that edits, makes, deletes and renames, under edits that were never committed.
func revertible(t *testing.T) (w *world, id string, before, after map[string]string) {
	const page = "the first line of a page\nthe second line of a page\nthe third line of a page\n"
	w = newWorld(t)
	w.Write("old/gone.txt", "to be deleted\n")
	w.Write("page.txt", page)
	w.Commit("More")
	w.record(prompt("change"))
	w.record(tool("tool-start", "change"))
	w.check(w.appendLine("app.txt", "written by an agent"))
	w.check(os.RemoveAll(w.Dir + "/old"))
	w.check(os.Rename(w.Dir+"/page.txt", w.Dir+"/renamed.txt"))
	w.Write("new/made.txt", "made by an agent\n")
	id = w.record(tool("tool-end", "change")).Tasklet
	w.Write("app.txt", "never committed\n"+w.files()["app.txt"])
	w.check(w.appendLine("renamed.txt", "nor was this"))
	after = map[string]string{"app.txt": "never committed\nwritten by a person\n", "old/gone.txt": "to be deleted\n"}
	after["page.txt"] = w.files()["renamed.txt"]
	return w, id, w.files(), after
}

func TestAKillAtEveryWriteOfARevert(t *testing.T) {
	slow(t)
	t.Parallel()
	w, id, before, after := revertible(t)
	sweep(t, w, 1, func(w *world, n int) (struck bool) {
		_, _ = w.with(native(w.t, withFault(w.Host, from(n, &struck)))).try("revert", object{"id": id})
		left := w.files()
		for name, text := range left {
			if text != before[name] && text != after[name] {
				w.t.Errorf("%s is neither old nor new: %q", name, text)
			}
		}
		if left["page.txt"]+left["renamed.txt"] == "" {
			w.t.Error("the renamed file has neither of its names")
		}
		finished := w.copy(w.t)
		finished.call("revert", object{"id": id})
		finished.holds(after, "after a second revert")
		finished.call("revert", object{"id": id, "undo": true})
		finished.holds(before, "after undoing both")

		if !maps.Equal(left, before) {
			w.call("revert", object{"id": id, "undo": true})
		}
		w.holds(before, "after an undo")
		return struck
	})
}

func TestARevertThatCannotWriteOneFileWritesNone(t *testing.T) {
	slow(t)
	t.Parallel()
	w, id, before, after := revertible(t)
	sweep(t, w, 1, func(w *world, n int) (struck bool) {
		_, err := w.with(native(w.t, withFault(w.Host, func() error {
			if n--; n != -1 {
				return nil
			}
			struck = true
			return errFull
		}))).try("revert", object{"id": id})
		if err == nil {
			w.holds(after, "after a success")
		} else {
			w.contains(err, errFull.Error())
			w.holds(before, "after a failure")
		}
		return struck
	})
}
