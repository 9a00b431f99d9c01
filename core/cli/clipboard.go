package cli

import (
	"encoding/binary"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/tracelet/tracelet/core/host"
)

// copyToClipboard tries each system's program, and reports whether one took the text.
func (a *app) copyToClipboard(text string) bool {
	copies := func(input []byte, args ...string) bool {
		out, err := a.host.System.Run(host.Command{Args: args, Dir: a.env.Dir, Stdin: input, Timeout: 30 * time.Second})
		return err == nil && out.ExitCode == 0
	}
	if !a.onWindows() {
		input := []byte(text)
		for _, line := range []string{"pbcopy", "wl-copy", "xclip -selection clipboard", "xsel --clipboard --input"} {
			// Most leave a child behind to serve the clipboard, which must not hold our pipes open.
			if copies(input, append([]string{"/bin/sh", "-c", `exec "$@" >/dev/null 2>&1`, "sh"}, strings.Fields(line)...)...) {
				return true
			}
		}
	}
	// Windows' program, which WSL also has, reads anything but UTF-16 in the console's code page.
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		wide = binary.LittleEndian.AppendUint16(wide, unit)
	}
	return copies(wide, "clip.exe")
}
