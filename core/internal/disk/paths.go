package disk

import (
	"path"
	"strings"
)

// The port's paths start with a volume on Windows: "C:/work" or "//server/share/work". Package path
// knows of neither, and would make "C:" and "/server/share" of them, which name other places. The
// module's GOOS is the same everywhere, so a folder's spelling is what tells the system.

// Volume is the drive or network share that an absolute path starts with. It is empty on Unix.
func Volume(name string) string {
	if len(name) > 2 && name[1:3] == ":/" && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z' {
		return name[:2]
	}
	if rest, ok := strings.CutPrefix(name, "//"); ok {
		server, rest, _ := strings.Cut(rest, "/")
		if share, _, _ := strings.Cut(rest, "/"); server != "" && share != "" {
			return "//" + server + "/" + share
		}
	}
	return ""
}

// IsAbs reports whether a path in the port's spelling is absolute.
func IsAbs(name string) bool { return strings.HasPrefix(name, "/") || Volume(name) != "" }

// Slashed spells a Windows path as the port does, and leaves any other alone.
func Slashed(name string) string {
	name = strings.TrimPrefix(name, `\\?\`)
	if strings.HasPrefix(name, `\\`) || len(name) > 2 && name[1:3] == `:\` {
		return Clean(strings.ReplaceAll(name, `\`, "/"))
	}
	return name
}

// Clean is path.Clean for an absolute path. A volume's root keeps its final slash.
func Clean(name string) string {
	volume := Volume(name)
	rest := path.Clean("/" + name[len(volume):])
	if len(volume) == len("C:") {
		volume = strings.ToUpper(volume)
	}
	return volume + rest
}

// Parent is the folder that holds an absolute path. A root is its own parent.
func Parent(name string) string { return Clean(strings.TrimSuffix(name, "/") + "/..") }

// Abs resolves a path against an absolute folder. On Windows it may hold backslashes.
func Abs(dir, name string) string {
	volume := Volume(dir)
	if volume != "" {
		if name = strings.ReplaceAll(name, `\`, "/"); Volume(name) != "" {
			return Clean(name)
		}
	}
	if strings.HasPrefix(name, "/") {
		return Clean(volume + path.Clean(name))
	}
	if volume == "" {
		return path.Clean(dir + "/" + name)
	}
	return Clean(dir + "/" + name)
}
