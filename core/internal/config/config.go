// Package config reads Tracelet's settings, which git parses.
//
// There are two sources, and they are never merged here. The repository's file
// arrives with a clone, so nothing in it may turn on sending or spending: a
// caller asks the user's source for those.
package config

import (
	"bytes"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/repo"
	"github.com/tracelet/tracelet/predicate/charset"
)

// File holds a repository's settings, from the root of its work tree.
const File = ".tracelet/config"

const (
	userPrefix = "tracelet."
	maxSize    = 1 << 20
)

// Reader remembers what git said, and asks again only when a file has changed.
type Reader struct {
	host         host.Host
	repositories map[string]Values
	users        map[string]userValues
}

type userValues struct {
	Values
	clone  Clone
	files  []string
	stamps []host.Info
}

// NewReader returns a Reader that has read nothing yet.
func NewReader(h host.Host) *Reader {
	return &Reader{host: h, repositories: map[string]Values{}, users: map[string]userValues{}}
}

// Repository reads the work tree's File. Without one it is empty, and starts no process.
func (c *Reader) Repository(r *repo.Repo) (Values, error) {
	name := r.Path(File)
	infos := c.host.Files.LstatAll([]string{disk.Parent(name), name})
	switch folder, file := infos[0], infos[1]; {
	case !file.Exists:
		return Values{}, nil
	case folder.Mode.Type() == fs.ModeSymlink || !file.Mode.IsRegular():
		return Values{}, fmt.Errorf("%s must be a regular file, with no symbolic link in its path", File)
	case file.Size > maxSize:
		return Values{}, fmt.Errorf("%s is larger than %d MiB", File, maxSize>>20)
	}
	data, err := disk.Disk{Files: c.host.Files}.Read(name)
	if err != nil {
		return Values{}, err
	}
	if known := c.repositories[r.Root]; known.text == Decode(data) {
		return known, nil
	}
	values, err := c.Parse(r, data)
	if err == nil {
		c.repositories[r.Root] = values
	}
	return values, err
}

// Parse reads some version of File, such as a commit's.
func (c *Reader) Parse(r *repo.Repo, data []byte) (Values, error) {
	values := Values{text: Decode(data)}
	// Plain lines that were appended to UTF-16 decode as one run of nonsense, which a comment or a value can swallow.
	for _, word := range []string{"share", "text", "remote", "redact", "pattern"} {
		if bytes.IndexByte(data, 0) >= 0 && strings.Contains(strings.ToLower(string(data)), word) {
			return Values{}, fmt.Errorf("%s mixes UTF-16 with another encoding: save it as UTF-8, and retype the garbled lines", File)
		}
	}
	if strings.Contains(values.text, "\x00") {
		return Values{}, fmt.Errorf("%s holds a NUL byte, as UTF-16 without a byte order mark does: save it as UTF-8", File)
	}
	entries, err := r.ParseConfig([]byte(values.text))
	if err != nil {
		return Values{}, syntaxError(values.text, err)
	}
	for _, entry := range entries {
		values.add(File, entry)
	}
	for _, e := range values.entries {
		if !strings.Contains(e.key, ".") {
			return Values{}, values.invalid(e, "it needs a [section] line above it")
		}
	}
	return values, nil
}

// Decode gives the text of a file that a person saved, accepting what Windows editors and PowerShell write.
func Decode(data []byte) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(charset.Decode(data)))
}

func syntaxError(text string, err error) error {
	var line int
	if _, scanErr := fmt.Sscanf(err.Error(), "git: bad config line %d", &line); scanErr != nil {
		return fmt.Errorf("%s: %w", File, err)
	}
	mend := "write [section] or key = value, and close each quote"
	if lines := strings.Split(text, "\n"); line >= 1 && line <= len(lines) && strings.Contains(lines[line-1], `\`) {
		mend = `write each backslash twice, as in \\d`
	}
	return fmt.Errorf("%s:%d: git cannot read this line: %s", File, line, mend)
}

// User reads the keys under "tracelet." in the user's git configuration, of
// every scope. They are asked for without that prefix.
func (c *Reader) User(r *repo.Repo) (Values, error) {
	if known, ok := c.users[r.Root]; ok && slices.Equal(known.stamps, c.stamps(known.files)) {
		return known.Values, nil
	}
	listed, err := r.Config()
	if err != nil {
		return Values{}, err
	}
	read := userValues{Values: Values{prefix: userPrefix}, files: c.usualFiles(r)}
	for pair := range slices.Chunk(listed, 2) {
		origin, entry := pair[0], pair[len(pair)-1]
		if file, ok := strings.CutPrefix(origin, "file:"); ok {
			origin = disk.Abs(r.Root, file)
			read.files = append(read.files, origin)
			if key, target, _ := strings.Cut(entry, "\n"); strings.HasPrefix(key, "include") && strings.HasSuffix(key, ".path") {
				if rest, ok := strings.CutPrefix(target, "~/"); ok {
					target = c.Home() + "/" + rest
				}
				read.files = append(read.files, disk.Abs(disk.Parent(origin), target))
			}
		}
		read.clone.note(entry)
		if entry, ok := strings.CutPrefix(entry, userPrefix); ok {
			read.add(strings.TrimSuffix(origin, ":"), entry)
		}
	}
	slices.Sort(read.files)
	read.files = slices.Compact(read.files)
	read.stamps = c.stamps(read.files)
	c.users[r.Root] = read
	return read.Values, nil
}

// Home is the user's home folder, or empty.
func (c *Reader) Home() string {
	home := c.host.System.Getenv("HOME")
	if home == "" {
		home = c.host.System.Getenv("USERPROFILE")
	}
	return home
}

// usualFiles lists what git would read if it existed. HEAD decides conditional includes.
func (c *Reader) usualFiles(r *repo.Repo) []string {
	files := []string{
		r.CommonDir + "/config", r.GitDir + "/config.worktree", r.GitDir + "/HEAD", "/etc/gitconfig",
		c.Home() + "/.gitconfig", c.Home() + "/.config/git/config", c.host.System.Getenv("XDG_CONFIG_HOME") + "/git/config",
		c.host.System.Getenv("GIT_CONFIG_GLOBAL"), c.host.System.Getenv("GIT_CONFIG_SYSTEM"),
	}
	files = slices.DeleteFunc(files, func(file string) bool { return file == "" })
	for i, file := range files {
		files[i] = disk.Abs(r.Root, file)
	}
	return files
}

// stamps follows symbolic links, since dotfile managers make them.
func (c *Reader) stamps(files []string) []host.Info {
	stamps := c.host.Files.LstatAll(files)
	for i, stamp := range stamps {
		if stamp.Mode.Type() != fs.ModeSymlink {
			continue
		}
		if target, err := c.host.Files.Realpath(files[i]); err == nil {
			stamps[i] = c.host.Files.LstatAll([]string{target})[0]
		}
	}
	return stamps
}
