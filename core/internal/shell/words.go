package shell

import "strings"

// command is one simple command of a command line.
type command struct {
	words []string
	// outputs are the files that it is redirected to.
	outputs []string
}

// split cuts a command line at its operators, and each command into words. It knows quotes and nothing
// of any one shell's grammar, since the line may as well be PowerShell's or hold a script in another language.
func split(line string) []command {
	commands := []command{{}}
	var word []byte
	var quote, redirection byte
	for i := 0; i <= len(line); i++ {
		switch {
		case i == len(line) || quote == 0 && strings.IndexByte(" \t\r\n;&|()<>,", line[i]) >= 0:
			last := &commands[len(commands)-1]
			if len(word) > 0 {
				if redirection == '>' {
					last.outputs = append(last.outputs, string(word))
				} else if redirection == 0 {
					last.words = append(last.words, string(word))
				}
				word, redirection = word[:0], 0
			}
			if i == len(line) {
				break
			}
			if c := line[i]; c == '<' || c == '>' {
				redirection = c
			} else if c == '&' && redirection != 0 { // As in 2>&1, which names no file.
				redirection = '&'
			} else if strings.IndexByte("\n;&|()", c) >= 0 {
				commands, redirection = append(commands, command{}), 0
			}
		case quote != 0 && line[i] == quote:
			quote = 0
		case quote == 0 && (line[i] == '"' || line[i] == '\''):
			quote = line[i]
		case quote == 0 && strings.HasPrefix(line[i:], `\ `):
			word, i = append(word, ' '), i+1
		case quote == 0 && strings.HasPrefix(line[i:], "\\\n"):
			i++
		default:
			word = append(word, line[i])
		}
	}
	return commands
}
