// Package faults tests what docs/limits.md promises: the store under kills,
// full disks, damage and crowds of processes, its limits, and gc.
package faults
