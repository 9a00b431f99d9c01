package shell

import (
	"path"
	"slices"
	"strings"
)

// Reading is where a command line may take content from.
type Reading struct {
	// Paths are its arguments and inputs, as absolute paths. Most are no files.
	Paths []string
	// History says that git or jj may hand it content from any commit, and leave no trace of which.
	// Revisions are the arguments of those commands.
	History   bool
	Revisions []string
}

// Reads looks at a command line as Touched does.
func Reads(line, dir, home string) Reading {
	w := walk{start: dir, dir: dir, home: home, reading: &Reading{}}
	w.line(line)
	return *w.reading
}

// read notes what the first of some commands reads. The others follow it in the line.
func (w *walk) read(commands []command) {
	r, c := w.reading, commands[0]
	for i, word := range slices.Concat(c.words, c.inputs) {
		if _, inner, ok := strings.Cut(strings.ReplaceAll(word, "`", "$("), "$("); ok && inner != "" && w.nesting < maxNesting {
			w.script("(" + inner)
		}
		// A path can end a longer word, as in --from=PATH and sed's "6r PATH".
		for _, name := range slices.Compact([]string{word, word[strings.LastIndexAny(word, "= ")+1:]}) {
			if len(r.Paths) < maxTouched && name != "" && name[0] != '-' {
				r.Paths = append(r.Paths, w.absolute(name))
			}
		}
		// It may stand anywhere, as after xargs or in a list of another language's.
		program := strings.TrimSuffix(path.Base(word[strings.LastIndexAny(word, "[`")+1:]), ".exe")
		if i < len(c.words) && (program == "git" || program == "jj") && readsHistory(program, c.words[i+1:], strings.ContainsAny(word, "[`") || outputUsed(commands)) {
			r.History = true
			r.Revisions = append(r.Revisions, c.words[i+1:min(len(c.words), i+1+maxTouched-len(r.Revisions))]...)
		}
	}
}

// outputUsed reports whether what a command prints may reach a file.
func outputUsed(pipeline []command) bool {
	for i, c := range pipeline {
		// Words that end in "$" go on after a substitution, and a redirection may follow that.
		if c.depth > 0 || strings.HasSuffix(strings.Join(c.words, ""), "$") || slices.ContainsFunc(c.outputs, func(output string) bool { return output != "/dev/null" }) ||
			i > 0 && (len(c.words) == 0 || !onlyReads(c.words[0], c.words[1:])) {
			return true
		}
		if !c.piped {
			break
		}
	}
	return false
}

var (
	// printers only print what they find.
	printers = strings.Fields("annotate blame cat-file diff evolog file grep interdiff log show")
	// traceable bring nothing into the work tree, or nothing that HEAD's reflog and the newest stashes do not show.
	traceable = map[string][]string{
		"git": strings.Fields(`add branch check-ignore clean commit config describe fetch init ls-files merge mv pull push rebase
			remote reset rev-list rev-parse rm stash status switch tag worktree`),
		"jj": strings.Fields("b bookmark ci commit config desc describe root st status"),
	}
	// globalValues are the options before a subcommand that take a value.
	globalValues = strings.Fields("-C -c -R --git-dir --work-tree --repository --config")
)

// readsHistory takes an unknown subcommand, which may be an alias, for one that does.
func readsHistory(program string, args []string, outputUsed bool) bool {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if slices.Contains(globalValues, args[0]) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	switch {
	case len(args) == 0:
		return false
	case slices.Contains(printers, args[0]):
		return outputUsed || hasFlag(args, "--output")
	case args[0] == "checkout":
		return !hasFlag(args, "-b", "-B")
	case args[0] == "stash":
		return len(args) > 2 && slices.Contains([]string{"apply", "pop", "show", "branch"}, args[1])
	}
	return !slices.Contains(traceable[program], args[0]) || hasFlag(args, "--squash")
}
