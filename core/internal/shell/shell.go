// Package shell guesses from a command line where it may write, and what it may read. It runs nothing, and is pure.
package shell

import (
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/disk"
)

// maxTouched is how many of a command line's paths are looked at.
const maxTouched = 1000

// maxNesting is how deep substitutions are followed.
const maxNesting = 2

// Touched lists absolute paths at or below which a command line may write: the arguments of each command that does
// more than read, its folder unless it is known to keep to those, and the targets of redirections.
// It follows cd, and expands only the home folder and $PWD. A path may hold wildcards.
func Touched(line, dir, home string) []string {
	w := walk{start: dir, dir: dir, home: home}
	w.line(line)
	return w.touched
}

type walk struct {
	start, dir, home string
	touched          []string
	// reading is nil unless it is asked for.
	reading *Reading
	nesting int
}

func (w *walk) line(line string) {
	var outer []string // The folders to return to as each parenthesis closes.
	commands := split(line)
	for i, c := range commands {
		if c.depth > len(outer) {
			outer = append(outer, w.dir)
		} else if c.depth < len(outer) {
			w.dir, outer = outer[c.depth], outer[:c.depth]
		}
		if w.reading != nil {
			w.read(commands[i:])
		}
		for _, output := range c.outputs {
			w.touch(output)
		}
		words := c.words
		for ; len(words) > 0 && (strings.Contains(words[0], "=") || slices.Contains(keywords, words[0])); words = words[1:] {
			if strings.Contains(words[0], "=") {
				w.argument(words[0])
			}
		}
		if len(words) > 0 {
			w.command(words[0], words[1:], c.input)
		}
	}
}

func (w *walk) command(program string, args []string, input string) {
	switch {
	case program == "popd" || program == "cd" && slices.Contains(args, "-"):
		w.dir = w.start
	case program == "cd" || program == "pushd":
		w.dir = w.absolute(append([]string{"~"}, args...)[len(args)])
	case program == "cp" && len(args) > 0 && !hasFlag(args, "-t", "--target"):
		w.argument(args[len(args)-1])
	case !onlyReads(program, args):
		if !slices.Contains(keepToArguments, program) {
			w.touch(".")
		}
		for line := range strings.Lines(input) {
			w.script(line)
		}
		// A project's script works on that project. An absolute path leads to a tool, such as one of Homebrew's.
		if strings.Contains(program, "/") && !strings.ContainsAny(program[:1], "/~$") {
			w.touch(program)
		}
		for i, arg := range args {
			if i > 0 && slices.Contains(scriptFlags, args[i-1]) {
				w.script(arg)
			} else {
				w.argument(arg)
			}
		}
	}
}

// script walks what another program runs, whose cd ends with it.
func (w *walk) script(text string) {
	inner := *w
	inner.nesting++
	inner.line(text)
	w.touched = inner.touched
}

// argument takes a word, or the value of a variable or a flag, for a path.
func (w *walk) argument(word string) {
	if name, value, assigns := strings.Cut(word, "="); assigns && !strings.HasSuffix(name, "PATH") {
		w.touch(value)
	} else if !assigns && !strings.HasPrefix(word, "-") {
		w.touch(word)
	}
}

func (w *walk) touch(word string) {
	if len(w.touched) == maxTouched {
		return
	}
	if path := w.absolute(word); !slices.Contains(w.touched, path) {
		w.touched = append(w.touched, path)
	}
}

func (w *walk) absolute(word string) string {
	for name, folder := range map[string]string{"~": w.home, "$HOME": w.home, "${HOME}": w.home, "$PWD": w.dir, "${PWD}": w.dir} {
		if rest, ok := strings.CutPrefix(word+"/", name+"/"); ok && folder != "" {
			return disk.Abs(folder, "./"+rest)
		}
	}
	if disk.Volume(w.start) != "" && len(word) > 2 && word[0] == '/' && word[2] == '/' {
		word = word[1:2] + ":" + word[2:] // Git Bash spells C:/work as /c/work.
	}
	return disk.Abs(w.dir, word)
}

var (
	// keywords stand in front of a command.
	keywords = strings.Fields("! { } do done elif else env export fi if then time until while")
	// scriptFlags stand in front of a script for a shell or an interpreter.
	scriptFlags = strings.Fields("-c -lc -e -Command")
	// keepToArguments change no file that they are not given.
	keepToArguments = strings.Fields("chmod cp ln mkdir mv rm rmdir sed tee touch")
	readers         = strings.Fields(`. : [ [[ basename cat cmp cut date diff dirname du echo exit false file grep head jq ls nl printf pwd
		realpath rg set sleep source stat tail test tr tree true type uname wc which whoami`)
	gitReaders = strings.Fields("blame diff grep log ls-files rev-parse show status")
)

// onlyReads keeps Tracelet from scanning, and making a store in, a repository that an agent merely looks at.
func onlyReads(program string, args []string) bool {
	switch program {
	case "git":
		for len(args) > 2 && args[0] == "-C" {
			args = args[2:]
		}
		return len(args) > 0 && slices.Contains(gitReaders, args[0])
	case "sed":
		return slices.Contains(args, "-n") && !hasFlag(args, "-i", "--in-place")
	case "awk":
		return !slices.ContainsFunc(args, func(arg string) bool { return arg == "inplace" || strings.ContainsAny(arg, ">|") })
	case "find":
		return !hasFlag(args, "-delete", "-exec", "-ok", "-fprint")
	}
	return slices.Contains(readers, program)
}

func hasFlag(args []string, flags ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return slices.ContainsFunc(flags, func(flag string) bool { return strings.HasPrefix(arg, flag) })
	})
}
