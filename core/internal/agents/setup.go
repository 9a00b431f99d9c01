package agents

import (
	"cmp"
	"strings"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// Timeout is how long an installed hook may take, in seconds.
const Timeout, ShortTimeout = 10, 3

// Setup is what `tracelet install` must write, and where.
type Setup struct {
	// Program is the agent's name on PATH. Signs are paths below the user's home, of which any shows that they
	// have the agent. By default the agent's folder is the sign.
	Program string   `json:"program,omitempty"`
	Signs   []string `json:"signs,omitempty"`
	// File is in the folder that FolderVariable names, or else in Folder below the user's home, which HomeVariable can move.
	File           string `json:"file"`
	FolderVariable string `json:"folderVariable,omitempty"`
	HomeVariable   string `json:"homeVariable,omitempty"`
	Folder         string `json:"folder"`
	// AccountHome says that on Windows the agent asks the system for that home, and reads no variable.
	AccountHome bool `json:"accountHome,omitempty"`
	// Shares names the agent whose file and hooks these are too.
	Shares string `json:"shares,omitempty"`
	// Flat says that the file has a version, and lists an event's hooks without groups.
	Flat bool `json:"flat,omitempty"`
	// Strict says that a hook which fails, or prints anything but JSON, stops a tool or is shown to the user.
	Strict      bool     `json:"strict,omitempty"`
	OffSwitches []Switch `json:"offSwitches,omitempty"`
	// Note is what a user should know once the hooks are installed.
	Note  string `json:"note,omitempty"`
	Hooks []Hook `json:"hooks"`
}

// Switch is a setting that turns the hooks off when it has a value, or lists it. Its file is in the agent's folder.
type Switch struct {
	File  string   `json:"file"`
	Key   []string `json:"key"`
	Value any      `json:"value"`
}

// Hook is one entry of an agent's settings.
type Hook struct {
	Event   string `json:"event"`
	Matcher string `json:"matcher,omitempty"`
	// Fields are those that the entry has besides its command.
	Fields map[string]any `json:"fields"`
}

// Hooks makes an entry for each of some events. The matcher is for those that are about a tool.
func Hooks(fields map[string]any, matcher, events string) (hooks []Hook) {
	for event := range strings.FieldsSeq(events) {
		hook := Hook{Event: event, Fields: fields}
		if strings.Contains(event, "Tool") || event == "PermissionRequest" {
			hook.Matcher = matcher
		}
		hooks = append(hooks, hook)
	}
	return hooks
}

// Within gives the fields of an entry that has some seconds to run.
func Within(seconds int) map[string]any { return map[string]any{"timeout": seconds} }

// AllBut is a pattern for every tool but some, which spares those even the start of a process.
func AllBut(tools []string) string { return "^(?!(" + strings.Join(tools, "|") + ")$)" }

// Home is the agent's own folder, or empty if there is none.
func (s *Setup) Home(system host.System) string {
	home, folder := UserHome(system), s.Folder
	if named := system.Getenv(s.FolderVariable); named != "" {
		home, folder = named, "."
	} else if moved := system.Getenv(s.HomeVariable); moved != "" {
		home = moved
	}
	if home = disk.Slashed(home); !disk.IsAbs(home) {
		return "" // It depends on where the agent was started.
	}
	return disk.Abs(home, folder)
}

// UserHome is the home folder as the agents find it. On Windows only some programs have a HOME, and they do not go by it.
func UserHome(system host.System) string {
	home := disk.Slashed(system.Getenv("USERPROFILE"))
	if disk.Volume(home) == "" {
		return disk.Slashed(cmp.Or(system.Getenv("HOME"), home))
	}
	return home
}
