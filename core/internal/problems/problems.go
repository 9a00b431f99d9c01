// Package problems is the user's log of what went wrong while an agent worked.
// Each line starts with its time. wasm/hosts/problems.ts writes to it where the module cannot.
package problems

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/workspace"
)

const maxLog, maxLine = 64 << 10, 1000

// Log is the file. Nothing can be reported of its own failures, so it has none.
type Log struct {
	// Path is empty if there is nowhere to keep it.
	Path   string
	disk   disk.Disk
	system host.System
}

// Open touches nothing.
func Open(h host.Host) Log {
	log := Log{disk: disk.Disk{Files: h.Files}, system: h.System}
	if dir := workspace.StateDir(h.System); dir != "" {
		log.Path = dir + "/hooks.log"
	}
	return log
}

// tail gives the whole lines at the end, leaving room for more.
func (l Log) tail() []byte {
	if l.Path == "" {
		return nil
	}
	lines, _ := l.disk.ReadRange(l.Path, max(0, l.disk.Lstat(l.Path).Size-maxLog), maxLog)
	if len(lines) == maxLog {
		_, lines, _ = bytes.Cut(lines[maxLog/2:], []byte("\n"))
	}
	return lines
}

// Add keeps a problem.
func (l Log) Add(problem error) {
	if l.Path != "" {
		text := strings.Join(strings.Fields(problem.Error()), " ")
		_ = l.disk.Replace(l.Path, fmt.Appendf(l.tail(), "%s %.*s\n", l.system.Now().UTC().Format(time.RFC3339), maxLine, text))
	}
}

// Recent gives the last day's lines, oldest first.
func (l Log) Recent() (lines []string) {
	for line := range strings.Lines(string(l.tail())) {
		stamp, _, _ := strings.Cut(line, " ")
		if at, err := time.Parse(time.RFC3339, stamp); err == nil && l.system.Now().Sub(at) < 24*time.Hour {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

// News gives the latest recent problem, unless it is the one that was given last time.
func (l Log) News() string {
	recent := l.Recent()
	if len(recent) == 0 {
		return ""
	}
	_, latest, _ := strings.Cut(recent[len(recent)-1], " ")
	mark := disk.Parent(l.Path) + "/told"
	if told, _ := l.disk.Read(mark); string(told) == latest || l.disk.Replace(mark, []byte(latest)) != nil {
		return ""
	}
	return latest
}
