//go:build wasip1

package port

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-billy/v5"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/wasm/internal/abi"
)

type files struct{}

func (f files) Create(name string) (billy.File, error) {
	return f.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
}

func (f files) Open(name string) (billy.File, error) { return f.OpenFile(name, os.O_RDONLY, 0) }

func (files) OpenFile(name string, flag int, perm fs.FileMode) (billy.File, error) {
	reply, err := request(abi.OpOpen, message().Text(name).Flags(flag).Uint(uint32(perm.Perm())))
	if err != nil {
		return nil, named("open", name, err)
	}
	return &file{name: name, handle: reply.Uint(), appends: flag&os.O_APPEND != 0}, nil
}

func (files) Stat(name string) (fs.FileInfo, error) {
	reply, err := request(abi.OpStat, message().Text(name))
	if err != nil {
		return nil, named("stat", name, err)
	}
	return fileInfo{path.Base(name), reply.Info()}, nil
}

func (files) Rename(from, to string) error {
	if _, err := request(abi.OpRename, message().Text(from).Text(to)); err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return nil
}

func (files) Remove(name string) error {
	_, err := request(abi.OpRemove, message().Text(name))
	return named("remove", name, err)
}

// Join keeps the two slashes that start the path of a Windows network share.
func (files) Join(elem ...string) string {
	if len(elem) > 0 && strings.HasPrefix(elem[0], "//") {
		return "/" + path.Join(elem...)
	}
	return path.Join(elem...)
}

func (files) ReadDir(name string) ([]fs.FileInfo, error) {
	reply, err := request(abi.OpReadDir, message().Text(name))
	if err != nil {
		return nil, named("list", name, err)
	}
	var infos []fs.FileInfo
	for range reply.Uint() {
		// An entry that another process has just removed comes with no description.
		if entry := (fileInfo{reply.Text(), reply.Info()}); entry.info.Exists {
			infos = append(infos, entry)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return strings.Compare(a.Name(), b.Name()) })
	return infos, nil
}

func (files) MkdirAll(name string, perm fs.FileMode) error {
	_, err := request(abi.OpMkdirAll, message().Text(name).Uint(uint32(perm.Perm())))
	return named("mkdir", name, err)
}

func (files) LstatAll(paths []string) []host.Info {
	reply := ask(abi.OpLstatAll, message().Texts(paths))
	infos := make([]host.Info, len(paths))
	for i := range infos {
		infos[i] = reply.Info()
	}
	return infos
}

func (files) Readlink(name string) (string, error) { return resolve(abi.OpReadlink, "readlink", name) }

func (files) Realpath(name string) (string, error) { return resolve(abi.OpRealpath, "resolve", name) }

func resolve(op abi.Op, verb, name string) (string, error) {
	reply, err := request(op, message().Text(name))
	if err != nil {
		return "", named(verb, name, err)
	}
	return reply.Text(), nil
}

func (files) SetModTime(name string, modified time.Time) error {
	_, err := request(abi.OpSetModTime, message().Text(name).Int(modified.UnixNano()))
	return named("chtimes", name, err)
}

func (files) Sync(name string) error {
	_, err := request(abi.OpSync, message().Text(name))
	return named("sync", name, err)
}

func named(verb, name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: verb, Path: name, Err: err}
}

type fileInfo struct {
	name string
	info host.Info
}

func (i fileInfo) Name() string       { return i.name }
func (i fileInfo) Size() int64        { return i.info.Size }
func (i fileInfo) Mode() fs.FileMode  { return i.info.Mode }
func (i fileInfo) ModTime() time.Time { return time.Unix(0, i.info.Modified) }
func (i fileInfo) IsDir() bool        { return i.info.Mode.IsDir() }
func (i fileInfo) Sys() any           { return nil }
