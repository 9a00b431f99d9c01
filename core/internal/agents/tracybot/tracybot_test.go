package tracybot

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/repo"
)

// heard spells out what a listener hears, one line each.
type heard []string

func (h *heard) add(words ...any) error {
	*h = append(*h, strings.Join(strings.Fields(fmt.Sprintln(words...)), " "))
	return nil
}

func (h *heard) Skip(what string) { _ = h.add("skip", what) }

func (h *heard) Event(e api.Event) error {
	return h.add(e.Event, e.Type, e.Model, e.Text, strings.Join(e.Options, ","), strings.Join(e.Answers, "+"))
}

func (h *heard) Edit(e agents.Edit) error {
	before, after := "none", "none"
	if !e.Created {
		before = *e.Before
	}
	if !e.Deleted {
		after = *e.After
	}
	return h.add("edit", e.Time.Unix()-epoch, e.Path, before, ">", after)
}

const epoch = 1_800_000_000

// commit is one whose time is in seconds after epoch. Its files are "name=content", and its JSON has single quotes.
type commit struct {
	ref, parent, author string
	at                  int
	files, json         string
}

func tasklet(at int, fields string) string {
	return fmt.Sprintf(`{'id':'tasklet_ses_a_%d000','sessionId':'ses_a',%s}`, epoch+at, fields)
}

func build(t *testing.T, commits []commit) string {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	var stream strings.Builder
	for _, c := range commits {
		message := "Subject\n\n" + strings.ReplaceAll(c.json, "'", `"`)
		fmt.Fprintf(&stream, "commit refs/%s\ncommitter %s <%[2]s> %d +0000\ndata %d\n%s\n", c.ref, c.author, epoch+c.at, len(message), message)
		if c.parent != "" {
			fmt.Fprintf(&stream, "from refs/%s\n", c.parent)
		}
		stream.WriteString("deleteall\n")
		for file := range strings.FieldsSeq(c.files) {
			name, content, _ := strings.Cut(file, "=")
			fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", name, len(content), content)
		}
	}
	dir := t.TempDir()
	for _, args := range [][]string{{"init"}, {"fast-import"}} {
		command := exec.Command("git", args...)
		command.Dir, command.Stdin, command.Env = dir, strings.NewReader(stream.String()), append(os.Environ(), "GIT_CONFIG_NOSYSTEM=1")
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	return dir
}

func TestList(t *testing.T) {
	const main = "heads/main"
	simple := tasklet(20, `'buildOutput':{'prompt':'Go'}`)
	old := `'planOutputs':[{'id':'plan_0','prompt':'How?','response':'So'}],'buildOutput':{'prompt':'Go','response':'Done'}`
	for name, c := range map[string]struct {
		commits []commit
		want    string
	}{
		"no refs": {nil, ""},
		"a person's snapshot, then a tasklet": {[]commit{
			{"tracy/1", main, "person", 10, "a=mine b=1", ""},
			{"tracy/1", "", "opencode", 20, "a=its sub/c=new", tasklet(20, `'planOutputs':[{'id':'plan_0','model':'p/m','prompt':'How?','response':'One\n\n---\n\nTwo'}],
				'buildOutput':{'model':'p/n','prompt':'Go\n\n---\n\nCalled the Read tool with the following input: a'},'questions':[
				{'question':'Which?','options':[{'label':'A'},{'label':'B'}],'answer':['A','B'],'outputId':'plan_3'},{'question':'Sure?','answer':'Yes','outputId':'build_1'}]`)},
			{"tracy/1", "", "person", 30, "a=later", ""},
		}, `session opencode ses_a
			prompt plan p/m How?
			question Which? A,B A+B
			reply One
			reply Two
			prompt build p/n Go
			question Sure? Yes
			edit 20 /a mine > its
			edit 20 /b 1 > none
			edit 20 /sub/c none > new`},
		"another agent, not committed yet": {[]commit{
			{"tracy-local/1", main, "codex", 20, "a=2 b=1", `{'id':'codex_s','sessionId':'s','source':'codex','model':'openai/m','prompt':'Go','response':'Done'}`},
		}, `session codex s
			prompt build openai/m Go
			reply Done
			edit 20 /a 1 > 2`},
		"the oldest releases repeat themselves": {[]commit{
			{"remotes/origin/tracy/1", main, "opencode", 20, "a=2 b=1", tasklet(20, old)},
			{"remotes/origin/tracy/1", "", "opencode", 30, "a=3 b=1", tasklet(30, old)},
		}, `session opencode ses_a
			prompt plan How?
			reply So
			prompt build Go
			reply Done
			prompt build
			edit 20 /a 1 > 2
			edit 30 /a 2 > 3`},
		"copies for two commits": {[]commit{
			{"tracy/1@a", main, "opencode", 30, "a=2 b=1", simple},
			{main, "", "person", 30, "a=3 b=1", ""},
			{"tracy/1@b", main, "opencode", 40, "a=2 b=2", simple},
		}, `session opencode ses_a
			prompt build Go
			edit 20 /a 1 > 2
			edit 20 /b 1 > 2`},
		"a rebased copy": {[]commit{
			{main, "", "person", 30, "a=1 b=theirs c=theirs", ""},
			{"tracy/1@a", main, "opencode", 20, "a=2 b=1", simple},
		}, `session opencode ses_a
			prompt build Go
			edit 20 /a 1 > 2`},
		"a pull since the last snapshot": {[]commit{
			{"tracy/1", main, "person", 5, "a=1 b=1", ""},
			{"remotes/origin/main", main, "person", 10, "a=1 b=theirs", ""},
			{"tracy/1", "", "opencode", 20, "a=2 b=theirs", simple},
		}, `session opencode ses_a
			prompt build Go
			edit 20 /a 1 > 2`},
		"damage": {[]commit{
			{"tracy/1", main, "opencode", 20, "a=2", "{'id':"},
			{"tracy/1", "", "opencode", 30, "a=3", tasklet(30, `'source':'new'`)},
		}, `unread its conversation is of an unknown kind
			unread its message holds no conversation`},
	} {
		t.Run(name, func(t *testing.T) {
			h := oshost.New()
			r, err := repo.Discover(h, build(t, append([]commit{{main, "", "person", 0, "a=1 b=1", ""}}, c.commits...)))
			if err != nil {
				t.Fatal(err)
			}
			defer r.Release()
			transcripts, unread, err := List(h, r)
			if err != nil {
				t.Fatal(err)
			}
			to := new(heard)
			for _, each := range unread {
				_, why, _ := strings.Cut(each, ": ")
				_ = to.add("unread", why)
			}
			for _, each := range transcripts {
				_ = to.add("session", each.Tool, each.Session)
				if err := each.Read(to); err != nil {
					t.Fatal(err)
				}
			}
			if got, want := strings.Join(*to, "\n"), strings.ReplaceAll(c.want, "\t", ""); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}
