package scenario

import (
	"fmt"
	"slices"
	"strings"
)

type tasklet struct {
	ID, Before, After string
	Files, Commits    []string
	Prompts           []struct {
		ID string `json:"prompt_id"`
	}
}

// name is that of the prompt which changed files.
func (t tasklet) name() string {
	if len(t.Prompts) == 0 {
		return "lost"
	}
	return t.Prompts[len(t.Prompts)-1].ID
}

type blame struct {
	Text   []string
	Ranges []struct {
		Start, End int
		Origin     string
		Tasklets   []string
		Via        []struct{ Kind, Path string }
	}
	Tasklets map[string]tasklet
}

// owners spells each line's: its tasklets, newest first, and "~" if it is mixed.
func (b blame) owners() []string {
	owners := make([]string, len(b.Text))
	for _, r := range b.Ranges {
		var names []string
		for _, id := range r.Tasklets {
			names = append(names, b.Tasklets[id].name())
		}
		for line := r.Start; line <= r.End; line++ {
			if owners[line-1] = strings.Join(names, ","); r.Origin == "mixed" {
				owners[line-1] += "~"
			}
		}
	}
	return owners
}

// blame reads "[rev=REV] [contents=NAME] PATH REST...". A file that is as in HEAD must have the same owners there.
func (s *script) blame(args []string) (result blame, rest []string) {
	p := params{"with_text": true}
	if rev, ok := strings.CutPrefix(args[0], "rev="); ok {
		p["rev"], args = rev, args[1:]
	} else if name, ok := strings.CutPrefix(args[0], "contents="); ok {
		p["contents"], args = []byte(strings.Join(s.text([]string{"@" + name}), "")), args[1:]
	}
	p["path"] = args[0]
	s.ask("blame", p, &result)
	if p["rev"] == nil {
		var head blame
		err := s.call("blame", params{"path": args[0], "rev": "HEAD", "with_text": true}, &head)
		if err == nil && slices.Equal(head.Text, result.Text) && !slices.Equal(head.owners(), result.owners()) {
			s.Fatalf("in the work tree:\n%sbut in HEAD:\n%s", list(result.owners(), result.Text), list(head.owners(), head.Text))
		}
	}
	return result, args[1:]
}

func list(owners, texts []string) string {
	var b strings.Builder
	for i, text := range texts {
		fmt.Fprintf(&b, "%-5s| %s\n", owners[i], text)
	}
	return b.String()
}

func (s *script) expect(args []string) {
	result, rest := s.blame(args)
	if got, want := list(result.owners(), result.Text), list(s.listing(rest[0])); got != want {
		s.Fatalf("got:\n%swant:\n%s", got, want)
	}
}

// owners is expect in short: a word for each line, "-" if it is untraced, and "A*3" for "A A A".
func (s *script) owners(args []string) {
	result, words := s.blame(args)
	var want []string
	for _, word := range words {
		owner, count, repeated := strings.Cut(strings.TrimPrefix(word, "-"), "*")
		if !repeated {
			count = "1"
		}
		want = append(want, slices.Repeat([]string{owner}, s.number(count))...)
	}
	if !slices.Equal(result.owners(), want) {
		s.Fatalf("got:\n%s", list(result.owners(), result.Text))
	}
}

func (s *script) via(args []string) {
	result, rest := s.blame(args)
	var steps []string
	for _, r := range result.Ranges {
		for _, step := range r.Via {
			if line := s.number(rest[0]); r.Start <= line && line <= r.End {
				steps = append(steps, strings.TrimSuffix(step.Kind+":"+step.Path, ":"))
			}
		}
	}
	s.same(steps, rest[1:])
}

func (s *script) same(got, want []string) {
	if !slices.Equal(got, want) {
		s.Fatalf("got %q, want %q", got, want)
	}
}

func (s *script) log(p params) (tasklets []tasklet, names []string) {
	var log struct{ Tasklets []tasklet }
	s.ask("log", p, &log)
	for _, t := range log.Tasklets {
		names = append(names, t.name())
	}
	return log.Tasklets, names
}

func (s *script) tasklet(name string) tasklet {
	tasklets, names := s.log(params{})
	if !slices.Contains(names, name) {
		s.Fatalf("there is no tasklet %s among %q", name, names)
	}
	return tasklets[slices.Index(names, name)]
}

func (s *script) tasklets(args []string) {
	_, names := s.log(params{})
	s.same(names, args)
}

func (s *script) brought(args []string) {
	_, names := s.log(params{"commit": args[0]})
	s.same(names, args[1:])
}

func (s *script) commits(args []string) {
	s.Check(s.Exec("git", append([]string{"rev-parse"}, args[1:]...)...))
	s.same(s.tasklet(args[0]).Commits, strings.Fields(s.ReadFile("stdout")))
}

func (s *script) files(args []string) { s.same(s.tasklet(args[0]).Files, args[1:]) }

func (s *script) prompts(args []string) {
	var names []string
	for _, prompt := range s.tasklet(args[len(args)-1]).Prompts {
		names = append(names, prompt.ID)
	}
	s.same(names, args)
}

// ids sets $ID, $BEFORE and $AFTER to a tasklet's.
func (s *script) ids(args []string) {
	t := s.tasklet(args[0])
	s.Setenv("ID", t.ID)
	s.Setenv("BEFORE", t.Before)
	s.Setenv("AFTER", t.After)
}
