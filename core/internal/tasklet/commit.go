package tasklet

import (
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
)

// commitSubject is the subject of the commit that a turn made of its work. Of several, it is the first.
func commitSubject(commands []api.Command) string {
	// A commit that was followed by edits and by no other commit holds earlier work.
	var first string
	for _, c := range commands {
		if subject := subjectIn(c.Text); subject != "" && (c.ExitCode == nil || *c.ExitCode == 0) {
			if first == "" {
				first = subject
			}
			if !c.Stale {
				return first
			}
		}
	}
	return ""
}

// subjectIn reads the first line of the message in a "git commit -m", quoted or in a here-document.
func subjectIn(line string) string {
	before, args, _ := strings.Cut(line, "git commit ")
	if before = strings.TrimRight(before, " \t"); before != "" && !strings.ContainsRune("&;(\n", rune(before[len(before)-1])) {
		return ""
	}
	for {
		var flag string
		flag, args, _ = strings.Cut(strings.TrimLeft(args, " "), " ")
		if message, ok := strings.CutPrefix(flag, "--message="); ok {
			args = message + " " + args
			break
		}
		if !strings.HasPrefix(flag, "-") || flag == "--amend" {
			return ""
		}
		if flag == "--message" || flag == "-F" || !strings.HasPrefix(flag, "--") && strings.HasSuffix(flag, "m") {
			break
		}
	}
	message, below, _ := strings.Cut(args, "\n")
	switch {
	case strings.Contains(message, "<<") && below != "":
		message = firstLine(below)
	case strings.HasPrefix(message, `"`) && !strings.HasPrefix(message, `"$`), strings.HasPrefix(message, "'"):
		message, _, _ = strings.Cut(strings.ReplaceAll(message[1:], `\"`, "'"), message[:1])
	default:
		return ""
	}
	if message = oneLine(message, maxIntent); !specific(message, 2) {
		return ""
	}
	return message
}
