package shell

import (
	"path"
	"slices"
	"strings"
)

// Step is one program that a command line runs.
type Step struct {
	// Words is the program and its arguments, after any variables that are set for it.
	Words []string
	// Masked says that the line can end with 0 though the step did not, as when a pipe, a semicolon or "||" follows.
	Masked bool
	// Redirected says that its output goes to a file.
	Redirected bool
}

// Steps lists a command line's programs in order. A script that is given to a shell, as in bash -c, stands for its steps.
func Steps(line string) []Step { return steps(line, 0) }

func steps(line string, nesting int) (all []Step) {
	mask := func() {
		for i := range all {
			all[i].Masked = true
		}
	}
	// between holds the operators since the last step.
	between := ""
	for _, c := range split(line) {
		if len(c.words) > 0 {
			joint := strings.TrimRight(strings.NewReplacer("(", "", ")", "").Replace(between), "\n")
			if joint != "&&" {
				mask()
			}
			masked := joint == "||" || c.words[0] == "!" || strings.HasPrefix(between, "(") && len(all) > 0
			for _, step := range c.steps(nesting) {
				step.Masked = step.Masked || masked
				all = append(all, step)
			}
			between = ""
		}
		between += c.end
	}
	if strings.Contains(between, "&") { // It runs in the background.
		mask()
	}
	return all
}

func (c command) steps(nesting int) []Step {
	words := c.words
	for len(words) > 0 && words[0] != "env" && slices.Contains(keywords, words[0]) {
		words = words[1:]
	}
	redirected := slices.ContainsFunc(c.outputs, func(file string) bool { return !strings.HasPrefix(file, "/dev/") })
	if script, ok := scriptOf(words); ok && nesting < maxNesting {
		return steps(script, nesting+1)
	}
	return []Step{{Words: words, Redirected: redirected}}
}

// scriptOf finds the script that a command hands to a shell, also by way of another program, as in timeout 60 sh -c.
func scriptOf(words []string) (script string, found bool) {
	at := slices.IndexFunc(words, func(word string) bool { return slices.Contains(shells, Program(word)) })
	if at < 0 || onlyReads(words[0], words[1:]) {
		return "", false
	}
	for i := at + 1; i+1 < len(words); i++ {
		if flag := words[i]; flag == "-Command" || flag == "/c" || flag[0] == '-' && strings.HasSuffix(flag, "c") && strings.Trim(flag[1:], "ceilux") == "" {
			return words[i+1], true
		}
	}
	return "", false
}

var shells = strings.Fields("ash bash cmd dash fish ksh powershell pwsh sh zsh")

// Program is a program's name, without its folder or the suffix that Windows gives it.
func Program(word string) string {
	name := path.Base(strings.ReplaceAll(word, `\`, "/"))
	if suffix := path.Ext(name); suffix == ".exe" || suffix == ".cmd" || suffix == ".bat" {
		return strings.TrimSuffix(name, suffix)
	}
	return name
}

// MayEdit reports whether a step could change a file of a work tree.
func (s Step) MayEdit() bool {
	at := slices.IndexFunc(s.Words, func(word string) bool { return !strings.Contains(word, "=") })
	if s.Redirected || at < 0 {
		return s.Redirected
	}
	program, args := Program(s.Words[at]), s.Words[at+1:]
	if program == "git" && len(args) > 0 && slices.Contains([]string{"add", "commit", "push", "tag"}, args[0]) {
		return false
	}
	return !slices.Contains([]string{"cd", "pushd", "popd"}, program) && !onlyReads(program, args)
}
