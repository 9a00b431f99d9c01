package conformance

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
)

var fileCases = map[string]func(*probe){
	"a file keeps every byte": func(p *probe) {
		data := make([]byte, 3<<20)
		for i := range data {
			data[i] = byte(i * i >> 3)
		}
		p.equal("same bytes", bytes.Equal([]byte(p.read(p.write("large", string(data)))), data), true)
		p.equal("after a shorter rewrite", p.read(p.write("large", "short")), "short")
		p.equal("empty file", p.read(p.write("empty", "")), "")
	},

	"Seek and ReadAt are independent": func(p *probe) {
		f := must(p.Open(p.write("f", "0123456789")))
		defer func() { check(f.Close()) }()
		p.equal("name", f.Name(), p.path("f"))
		three := make([]byte, 3)
		must(io.ReadFull(f, three))
		must(f.ReadAt(three, 6))
		p.equal("ReadAt", string(three), "678")
		must(io.ReadFull(f, three))
		p.equal("Read after ReadAt", string(three), "345")
		p.equal("position", must(f.Seek(0, io.SeekCurrent)), int64(6))
		p.equal("from the end", must(f.Seek(-2, io.SeekEnd)), int64(8))
		p.equal("the rest", string(must(io.ReadAll(f))), "89")
		n, err := f.ReadAt(three, 8)
		p.equal("ReadAt over the end", []any{n, err}, []any{2, io.EOF})
		p.equal("Seek before the start fails", errorOf(f.Seek(-1, io.SeekStart)) != nil, true)
		p.equal("Write to a file opened for reading fails", errorOf(f.Write(three)) != nil, true)
	},

	"Write follows the position": func(p *probe) {
		f := must(p.Create(p.path("f")))
		must(io.WriteString(f, "0123456789"))
		must(f.Seek(2, io.SeekStart))
		must(io.WriteString(f, "ab"))
		must(io.WriteString(f, "c"))
		check(f.Truncate(8))
		p.equal("after the writes", string(must(io.ReadAll(f))), "567")
		check(f.Close())
		p.equal("file", p.read(p.path("f")), "01abc567")
	},

	"offsets go beyond 4 GB": func(p *probe) {
		if p.OS == "windows" {
			return // The hole would be written out.
		}
		const far = int64(5 << 30)
		f := must(p.Create(p.path("sparse")))
		must(f.Seek(far, io.SeekStart))
		must(io.WriteString(f, "end"))
		got := make([]byte, 3)
		must(f.ReadAt(got, far))
		check(f.Close())
		p.equal("bytes", string(got), "end")
		p.equal("size", p.lstat(p.path("sparse")).Size, far+3)
	},

	"appends land at the end": func(p *probe) {
		const flags = os.O_RDWR | os.O_CREATE | os.O_APPEND
		a, b := must(p.OpenFile(p.path("log"), flags, 0o600)), must(p.OpenFile(p.path("log"), flags, 0o600))
		must(io.WriteString(a, "a1 "))
		must(io.WriteString(b, "b1 "))
		p.node(`fs.appendFileSync("log", "other ")`)
		must(a.Seek(0, io.SeekStart))
		must(io.WriteString(a, "a2"))
		p.equal("position", must(a.Seek(0, io.SeekCurrent)), int64(14))
		check(errors.Join(a.Close(), b.Close()))
		p.equal("file", p.read(p.path("log")), "a1 b1 other a2")
	},

	"only one exclusive create succeeds": func(p *probe) {
		_, err := p.OpenFile(p.write("ref.lock", "first"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		p.fails("second create", err, fs.ErrExist, "ref.lock")
		p.equal("os.IsExist", os.IsExist(err), true)
		p.equal("file", p.read(p.path("ref.lock")), "first")
	},

	"a closed file cannot reach the next one": func(p *probe) {
		old := must(p.Create(p.path("old")))
		check(old.Close())
		next := must(p.Create(p.path("next")))
		p.fails("Write", errorOf(io.WriteString(old, "stray")), fs.ErrClosed, "old")
		p.fails("Close", old.Close(), fs.ErrClosed, "old")
		must(io.WriteString(next, "kept"))
		check(next.Close())
		p.equal("file", p.read(p.path("next")), "kept")
	},

	"Rename replaces its target": func(p *probe) {
		check(p.Rename(p.write("new", "new"), p.write("ref", "old")))
		p.equal("target", p.read(p.path("ref")), "new")
		p.equal("source exists", p.lstat(p.path("new")).Exists, false)
	},
}
