package workspace

import (
	"cmp"
	"strings"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/store"
)

// StateDir is the user's folder for what belongs to no repository, or empty if there is none.
// wasm/hosts/problems.ts finds the same one.
func StateDir(system host.System) string {
	if dir := disk.Slashed(system.Getenv("XDG_STATE_HOME")); disk.IsAbs(dir) {
		return dir + "/tracelet"
	}
	// On Windows only some programs have a HOME, such as those that Git Bash starts.
	home := disk.Slashed(system.Getenv("USERPROFILE"))
	if disk.Volume(home) == "" {
		home = disk.Slashed(cmp.Or(system.Getenv("HOME"), home))
	}
	if home == "" {
		return ""
	}
	return home + "/.local/state/tracelet"
}

// Held opens the conversations that began outside a work tree. It is nil if there is nowhere to keep them.
func (r *Registry) Held() *store.Held {
	if r.held == nil {
		if dir := StateDir(r.host.System); dir != "" {
			r.held = store.NewHeld(disk.Disk{Files: r.host.Files}, dir+"/held")
		}
	}
	return r.held
}

// SpansHome reports whether a folder is the user's home folder, or lies above it. Windows can have two.
func (r *Registry) SpansHome(folder string) bool {
	folder, _ = r.host.Files.Realpath(folder)
	for _, variable := range []string{"HOME", "USERPROFILE"} {
		named := disk.Slashed(r.host.System.Getenv(variable))
		if !disk.IsAbs(named) {
			continue
		}
		if home, err := r.host.Files.Realpath(named); err == nil && strings.HasPrefix(home+"/", strings.TrimSuffix(folder, "/")+"/") {
			return true
		}
	}
	return false
}

// Children lists the work trees directly inside a folder.
func (r *Registry) Children(folder string) (roots []string) {
	names, _ := disk.Disk{Files: r.host.Files}.Names(folder) // What cannot be listed shows none.
	for i, name := range names {
		names[i] = disk.Abs(folder, name+"/.git")
	}
	for i, info := range r.host.Files.LstatAll(names) {
		if info.Exists {
			roots = append(roots, disk.Parent(names[i]))
		}
	}
	return roots
}
