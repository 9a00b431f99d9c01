//go:build !darwin

package oshost

// inDiskCase has nothing to add: on Windows, EvalSymlinks gives the disk's spelling.
func inDiskCase(resolved string) string { return resolved }
