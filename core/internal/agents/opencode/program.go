package opencode

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/workspace"
)

const commandTimeout = 5 * time.Minute

// quiet keeps OpenCode from loading plugins and a project's settings, and from going to the network.
// These are variables, because an older release refuses an option that it does not know.
var quiet = []string{
	"OPENCODE_PURE=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "OPENCODE_DISABLE_PROJECT_CONFIG=1",
	"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
	"OPENCODE_DISABLE_SHARE=1", "npm_config_offline=true", "NO_COLOR=1", "GIT_DIR", "GIT_WORK_TREE",
}

var versionNumber = regexp.MustCompile(`(?m)^(?:opencode )?v?(\d+)\.\d+\.\d+`)

// program is the `opencode` on PATH.
type program struct {
	host host.Host
	// folder is where it runs and leaves its output. It is in no project, so that none is opened.
	folder string
	major  int
}

// dataFolder is where OpenCode keeps its sessions, on every system. It is empty if there is no home folder.
func dataFolder(system host.System) string {
	if dir := disk.Slashed(system.Getenv("XDG_DATA_HOME")); disk.IsAbs(dir) {
		return dir + "/opencode"
	}
	home := disk.Slashed(system.Getenv("USERPROFILE"))
	if disk.Volume(home) == "" {
		home = disk.Slashed(cmp.Or(system.Getenv("HOME"), home))
	}
	if home == "" {
		return ""
	}
	return home + "/.local/share/opencode"
}

// findProgram asks for the version first: version 2 would take a command of version 1 for a folder to open.
func findProgram(h host.Host) (*program, error) {
	state := workspace.StateDir(h.System)
	if state == "" {
		return nil, errors.New("there is no home folder to hold OpenCode's exports")
	}
	p := &program{host: h, folder: state + "/exports"}
	if err := h.Files.MkdirAll(p.folder, 0o700); err != nil {
		return nil, err
	}
	p.sweep()
	var printed []byte
	err := p.run([]string{"--version"}, func(output io.Reader) (err error) {
		printed, err = io.ReadAll(io.LimitReader(output, 4096))
		return err
	})
	if err != nil {
		return nil, err
	}
	if found := versionNumber.FindSubmatch(printed); found != nil {
		p.major, _ = strconv.Atoi(string(found[1]))
	}
	if p.major != 1 && p.major != 2 {
		return nil, fmt.Errorf("the sessions of OpenCode %.40q cannot be read: versions 1 and 2 are known", strings.TrimSpace(string(printed)))
	}
	return p, nil
}

// sweep removes the output that a killed process left.
func (p *program) sweep() {
	d := disk.Disk{Files: p.host.Files}
	names, _ := d.Names(p.folder) // The next run tries again.
	for _, name := range names {
		owner, _, _ := strings.Cut(name, "-")
		if pid, err := strconv.Atoi(owner); err == nil && !p.host.System.Alive(pid) {
			_ = d.Delete(p.folder + "/" + name)
		}
	}
}

// run hands a command's output to read. It goes through a file, because OpenCode exits before a pipe has drained.
func (p *program) run(args []string, read func(io.Reader) error) error {
	name := fmt.Sprintf("%s/%d-%016x", p.folder, p.host.System.PID(), rand.Uint64())
	defer func() { _ = p.host.Files.Remove(name) }() // A later sweep gets what stays.
	out, err := p.host.System.Run(host.Command{
		Args: append([]string{"opencode"}, args...), Dir: p.folder, Env: append([]string{"PWD=" + p.folder}, quiet...),
		StdoutFile: name, Timeout: commandTimeout,
	})
	if err != nil {
		return err
	}
	if out.ExitCode != 0 {
		return fmt.Errorf("opencode %s ended with status %d: %.300q", args[0], out.ExitCode, strings.Join(strings.Fields(string(out.Stderr)), " "))
	}
	file, err := p.host.Files.Open(name)
	if err != nil {
		return err
	}
	defer disk.Close(file)
	return read(file)
}

// export reads one session, without its subagents.
func (p *program) export(id string, skip func(string)) (s *session, err error) {
	args := []string{"export", id}
	if p.major == 2 {
		args = []string{"session", "export", "--standalone", id}
	}
	err = p.run(args, func(output io.Reader) error {
		s, err = readExport(output, skip)
		return err
	})
	return s, err
}
