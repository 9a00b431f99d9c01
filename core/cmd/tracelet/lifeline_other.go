//go:build !unix

package main

// followLauncher has nothing to do: Windows ends a child of Node with its parent.
func followLauncher() {}
