package conformance

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/tracelet/tracelet/core/host"
)

var pathCases = map[string]func(*probe){
	"what is missing does not exist": func(p *probe) {
		for _, name := range []string{p.path("absent/x"), p.write("file", "") + "/x"} {
			for verb, err := range map[string]error{
				"Open":       errorOf(p.Open(name)),
				"Create":     errorOf(p.Create(name)),
				"Stat":       errorOf(p.Stat(name)),
				"ReadDir":    errorOf(p.ReadDir(name)),
				"Readlink":   errorOf(p.Readlink(name)),
				"Realpath":   errorOf(p.Realpath(name)),
				"Remove":     p.Remove(name),
				"Rename":     p.Rename(name, p.path("other")),
				"Sync":       p.Sync(name),
				"SetModTime": p.SetModTime(name, time.Unix(1, 0)),
			} {
				p.fails(verb, err, fs.ErrNotExist, p.Dir)
				p.equal(verb+": os.IsNotExist", os.IsNotExist(err), true)
			}
			p.equal("LstatAll", p.lstat(name), host.Info{})
		}
	},

	"folders are made, listed in order and removed": func(p *probe) {
		check(p.MkdirAll(p.path("a/b/c"), 0o755))
		check(p.MkdirAll(p.path("a/b"), 0o755))
		p.write("a/z", "12345")
		p.write("a/.hidden", "")
		var listed []string
		for _, entry := range must(p.ReadDir(p.path("a"))) {
			listed = append(listed, fmt.Sprint(entry.Name(), " ", entry.IsDir(), " ", entry.Size() == 5))
		}
		p.equal("entries", listed, []string{".hidden false false", "b true false", "z false true"})
		p.equal("entries of an empty folder", len(must(p.ReadDir(p.path("a/b/c")))), 0)
		for _, name := range []string{"a/z", "a/z/y"} {
			err := p.MkdirAll(p.path(name), 0o755)
			p.equal("MkdirAll "+name+" fails, and not as if it existed", err != nil && !errors.Is(err, fs.ErrExist), true)
		}
		p.fails("Remove of a full folder", p.Remove(p.path("a/b")), fs.ErrExist, "a/b")
		check(p.Remove(p.path("a/b/c")))
		check(p.Remove(p.path("a/z")))
		p.equal("left", p.LstatAll([]string{p.path("a/b/c"), p.path("a/z")}), make([]host.Info, 2))
		p.equal("Join", p.Join(p.Dir, "a", "", "../b/"), p.path("b"))
	},

	"modes and links are exact": func(p *probe) {
		if p.OS == "windows" {
			return // It has no modes, and links take a privilege.
		}
		check(must(p.OpenFile(p.path("tool"), os.O_WRONLY|os.O_CREATE, 0o700)).Close())
		check(p.MkdirAll(p.path("private/inner"), 0o700))
		p.node(`fs.symlinkSync("tool", "link"); fs.symlinkSync("nowhere", "dangling"); fs.symlinkSync("private", "door")`)
		p.equal("file", p.lstat(p.path("tool")).Mode, fs.FileMode(0o700))
		p.equal("parent folder", p.lstat(p.path("private")).Mode, fs.ModeDir|0o700)
		p.equal("link", p.lstat(p.path("link")).Mode.Type(), fs.ModeSymlink)
		p.equal("Stat through a link", must(p.Stat(p.path("link"))).Mode(), fs.FileMode(0o700))
		p.equal("listed link", must(p.ReadDir(p.Dir))[0].Mode().Type(), fs.ModeSymlink)
		p.equal("device", p.lstat("/dev/null").Mode.Type(), fs.ModeDevice|fs.ModeCharDevice)
		p.equal("Readlink", must(p.Readlink(p.path("dangling"))), "nowhere")
		p.equal("Realpath", must(p.Realpath(p.path("door/inner"))), p.path("private/inner"))
		p.node(`fs.symlinkSync(path.resolve("door/inner"), "back\\slash")`)
		p.equal("Realpath through two links", must(p.Realpath(p.path(`back\slash`))), p.path("private/inner"))
		check(p.Remove(p.path("door")))
		p.equal("a removed link's target exists", p.lstat(p.path("private")).Exists, true)
	},

	"LstatAll is exact": func(p *probe) {
		info := p.lstat(p.write("f", "12345"))
		if p.OS != "windows" {
			want := p.node(`s = fs.lstatSync("f", {bigint: true}); console.log([s.size, s.mtimeNs, s.ctimeNs, s.ino].join(" "))`)
			p.equal("size, times and inode", fmt.Sprintln(info.Size, info.Modified, info.Changed, info.Inode), want)
		}
		p.equal("Stat's time", must(p.Stat(p.path("f"))).ModTime().UnixNano(), info.Modified)

		paths, want := make([]string, 30_000), make([]host.Info, 30_000)
		for i := range paths {
			if paths[i] = p.path("absent"); i%7 != 0 {
				paths[i], want[i] = p.path("f"), info
			}
		}
		p.equal("a long list", p.LstatAll(paths), want)
		p.equal("an empty list", len(p.LstatAll(nil)), 0)
		p.equal("a name with a NUL", p.lstat(p.path("f\x00")), host.Info{})
	},

	"Sync leaves a file as it is": func(p *probe) {
		name := p.write("f", "text")
		before := p.lstat(name)
		check(p.Sync(name))
		if after := p.lstat(name); after != before {
			p.failf("%v became %v", before, after)
		}
	},

	"SetModTime never rounds up": func(p *probe) {
		name := p.write("f", "")
		for _, nanoseconds := range []int64{0, 1, 999, 1000, 3000, 100_000_000, 123_456_789, 999_999_999} {
			want := time.Unix(1_800_000_000, nanoseconds)
			check(p.SetModTime(name, want))
			if lost := want.Sub(time.Unix(0, p.lstat(name).Modified)); lost < 0 || lost > time.Duration(nanoseconds) {
				p.failf("%d ns past the second: lost %v", nanoseconds, lost)
			}
		}
	},

	"names are bytes": func(p *probe) {
		for _, name := range p.oddNames() {
			dir := p.path(name)
			check(p.MkdirAll(dir+"/"+name, 0o755))
			check(p.Remove(dir + "/" + name))
			check(p.Rename(p.write("plain", "text"), dir+"/"+name))
			p.equal("listed", must(p.ReadDir(dir))[0].Name(), name)
			p.equal("read", p.read(dir+"/"+name), "text")
			p.equal("size", p.lstat(dir+"/"+name).Size, int64(4))
			p.equal("Realpath", must(p.Realpath(dir+"/"+name)), dir+"/"+name)
		}
	},
}

// oddNames are the awkward names that the system can store.
func (p *probe) oddNames() []string {
	names := []string{"two words", "日本語 🙂", "\ufeffmark", "\ufffd"}
	if p.OS != "windows" {
		names = append(names, "line\nend\n", `back\slash`)
	}
	if p.OS == "linux" {
		names = append(names, "caf\xe9", "\xff $(x) `y` %s\n")
	}
	return names
}
