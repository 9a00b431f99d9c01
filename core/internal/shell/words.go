package shell

import "strings"

// command is one simple command of a command line.
type command struct {
	words []string
	// outputs and inputs are the files that it is redirected to and from.
	outputs, inputs []string
	// piped says that the next command reads its output.
	piped bool
	// end is the character of an operator that ends it. The second of "&&" ends an empty command.
	end string
	// input is the text of its here-documents.
	input string
	// depth is how many parentheses it is in.
	depth int
}

// split cuts a command line at its operators, and each command into words. It knows quotes, comments,
// parentheses and here-documents, and no more of any one shell's grammar: the line may as well be PowerShell's,
// or hold a script in another language.
func split(line string) []command {
	commands := []command{{}}
	var word []byte
	var quote, redirection byte
	var documents []document
	for i := 0; i <= len(line); i++ {
		switch {
		case i == len(line) || quote == 0 && strings.IndexByte(" \t\r\n;&|()<>,", line[i]) >= 0:
			last := &commands[len(commands)-1]
			if redirection == 0 && len(word) == 1 && '0' <= word[0] && word[0] <= '9' && strings.HasPrefix(line[i:], ">") {
				word = word[:0] // The 2 of 2>&1 is no argument.
			}
			if len(word) > 0 {
				switch redirection {
				case '>':
					last.outputs = append(last.outputs, string(word))
				case '<':
					last.inputs = append(last.inputs, string(word))
				case hereDocument:
					documents = append(documents, document{len(commands) - 1, strings.TrimPrefix(string(word), "-")})
				case 0:
					last.words = append(last.words, string(word))
				}
				word, redirection = word[:0], 0
			}
			if i == len(line) {
				break
			}
			switch c := line[i]; {
			case c == '<' && redirection == '<':
				redirection = hereDocument
			case c == '&' && redirection != 0, c == '<' && redirection == hereDocument: // As in 2>&1 and <<<text, which name no file.
				redirection = '&'
			case strings.HasPrefix(line[i:], "&>"): // The next character tells.
			case c == '<' || c == '>':
				redirection = c
			case strings.IndexByte("\n;&|()", c) >= 0:
				last.end = line[i : i+1]
				last.piped = c == '|' && !strings.HasPrefix(line[i:], "||")
				depth := max(0, last.depth+map[byte]int{'(': 1, ')': -1}[c])
				commands, redirection = append(commands, command{depth: depth}), 0
				for ; c == '\n' && len(documents) > 0; documents = documents[1:] {
					text, length := documents[0].read(line[i+1:])
					commands[documents[0].command].input += text
					i += length
				}
			}
		case quote == 0 && len(word) == 0 && line[i] == '#':
			comment, _, _ := strings.Cut(line[i:], "\n")
			i += len(comment) - 1
		case quote != '\'' && (strings.HasPrefix(line[i:], `\"`) || quote == 0 && strings.HasPrefix(line[i:], `\'`)):
			word, i = append(word, line[i+1]), i+1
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

// hereDocument is the redirection <<.
const hereDocument = 'h'

// document is a here-document whose text begins on the next line.
type document struct {
	command int
	end     string
}

// read gives its text, and how much of the command line that and the last line take up.
func (d document) read(rest string) (text string, length int) {
	for line := range strings.Lines(rest) {
		if strings.TrimSpace(line) == d.end {
			return rest[:length], length + len(line)
		}
		length += len(line)
	}
	return rest, length
}
