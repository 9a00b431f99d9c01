package core_test

import (
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
	"github.com/tracelet/tracelet/core/internal/publish"
)

// local are the methods that hand no recorded text to anyone but the user who recorded it.
var local = strings.Fields(`version status diagnose verify gc record blame log show file tools summary_reply forget survival
	sessions history story search commits roots templates vars check stats sync_cancelled import import_undo import_share past_sessions
	review removals revert patch locate retitle predicate_read predicate_list predicate_validate predicate_check predicate_write`)

// The secret is one that only the repository's own pattern knows, so no rule but the filter's can hide it.
const secret, witness = "falcon-4821", "shipping"

// exit makes text leave, and gives all that left.
type exit func(p *coretest.Project, tasklet string) string

type fields = map[string]any

func answerOf(p *coretest.Project, method string, params fields) string {
	p.Helper()
	params["dir"] = p.Dir
	return string(coretest.Call[json.RawMessage](p, method, params))
}

func pushedBy(method string) exit {
	return func(p *coretest.Project, _ string) string {
		remote := p.TempDir()
		p.Git("init", "--quiet", "--bare", remote)
		p.Git("remote", "add", "origin", remote)
		p.Git("push", "--quiet", "origin", "HEAD")
		p.Git("config", "tracelet.sync.auto", "true")
		answerOf(p, method, fields{})
		return p.Git("-C", remote, "log", "--patch", "--text", "--glob=refs/tracelet/*")
	}
}

func predicateBy(method string, params fields) exit {
	return func(p *coretest.Project, _ string) string {
		answerOf(p, method, params)
		p.Git("add", "--all")
		return p.Git("diff", "--cached")
	}
}

var exits = map[string]exit{
	"sync":               pushedBy("sync"),
	"auto_sync":          pushedBy("auto_sync"),
	"predicate_generate": predicateBy("predicate_generate", fields{"paths": []string{"app.py"}}),
	"predicate_refresh":  predicateBy("predicate_refresh", fields{"session_id": "s"}),
	"markdown":           func(p *coretest.Project, id string) string { return answerOf(p, "markdown", fields{"id": id}) },
	"pack":               func(p *coretest.Project, _ string) string { return answerOf(p, "pack", fields{"range": "HEAD~..HEAD"}) },
	"report": func(p *coretest.Project, _ string) string {
		return answerOf(p, "report", fields{"range": "HEAD~..HEAD"}) + answerOf(p, "report", fields{"range": "HEAD~..HEAD", "html": true})
	},
	"export_agent_trace": func(p *coretest.Project, _ string) string {
		return answerOf(p, "export_agent_trace", fields{"range": "HEAD"})
	},
	"export_git_ai": func(p *coretest.Project, _ string) string {
		answerOf(p, "export_git_ai", fields{"range": "HEAD"})
		return p.Git("notes", "--ref=ai", "show")
	},
	"summary_request": func(p *coretest.Project, _ string) string {
		p.Git("config", "tracelet.summaries.byModel", "true")
		return coretest.Call[api.SummaryRequest](p, "summary_request", api.SummaryParams{Where: p.Where, SessionID: "s", PromptID: "1"}).Text
	},
	"call_tool": func(p *coretest.Project, _ string) (left string) {
		for name, arguments := range map[string]fields{"why": {"path": "app.py"}, "search": {"query": witness}, "pack": {}} {
			left += answerOf(p, "call_tool", fields{"name": "tracelet_" + name, "arguments": arguments})
		}
		return left
	},
}

// whole are the exits that carry all of a prompt or a file. The others cut it, or take only a title.
var whole = strings.Fields("sync auto_sync markdown pack report")

var marks = regexp.MustCompile(`\\+(u00..|[nt])|&#?\w+;|[^a-zA-Z0-9]`)

func letters(text string) string { return marks.ReplaceAllString(text, "") }

// A new method must be named here as one or the other.
func TestEveryMethodIsLocalOrAnExit(t *testing.T) {
	for _, name := range core.Methods {
		if _, leaves := exits[name]; leaves == slices.Contains(local, name) {
			t.Errorf("%s must be in one of the lists local and exits", name)
		}
	}
}

// sample is a row of the table of secrets and harmless texts.
type sample struct {
	text, redacted string
	secrets        []string
}

// samples reads the table. Each made-up secret is different, so that a leak names its row.
func samples(t *testing.T) (rows []sample) {
	table, err := os.ReadFile("internal/publish/testdata/texts.txt")
	if err != nil {
		t.Fatal(err)
	}
	count := 0
	filled := regexp.MustCompile(`§\d+`).ReplaceAllStringFunc(strings.ReplaceAll(string(table), "\r", ""), func(mark string) string {
		length, _ := strconv.Atoi(mark[len("§"):])
		count++
		sum := sha512.Sum512([]byte(strconv.Itoa(count)))
		return ("k7Q2" + strings.NewReplacer("+", "a", "/", "B").Replace(base64.StdEncoding.EncodeToString(sum[:])))[:length]
	})
	marked := regexp.MustCompile(`«(.*?)»`)
	for _, row := range strings.Split(strings.TrimSpace(filled), "\n\n")[1:] {
		s := sample{text: marked.ReplaceAllString(row, "$1"), redacted: marked.ReplaceAllString(row, "[REDACTED]")}
		for _, match := range marked.FindAllStringSubmatch(row, -1) {
			s.secrets = append(s.secrets, match[1])
		}
		rows = append(rows, s)
	}
	return rows
}

func TestOnlyTheSecretsOfTheTableGo(t *testing.T) {
	filter := publish.Plain("")
	for _, s := range samples(t) {
		for _, ending := range []string{"\n", "\r\n"} {
			lines := func(text string) string { return strings.ReplaceAll(text+"\n", "\n", ending) }
			if got := filter.Code(lines(s.text)); got != lines(s.redacted) {
				t.Errorf("got\n%swant\n%s", got, s.redacted)
				break
			}
		}
	}
}

func TestNoExitGoesAroundPublish(t *testing.T) {
	rows, table := samples(t), ""
	for _, s := range rows {
		table += "\n\n---\n" + s.text
	}
	for name, leave := range exits {
		t.Run(name, func(t *testing.T) {
			p := coretest.New(t)
			p.Check(os.Mkdir(p.Dir+"/.tracelet", 0o755))
			p.Write(".tracelet/config", "[redact]\npattern = falcon-[0-9]+\n[predicate]\nauto = true\n")
			p.Commit("Hide the code name")
			said := witness + " for " + secret
			p.Prompts++
			for _, event := range []api.Event{
				{Event: api.EventPrompt, Type: "build", Text: "Add " + said + table, Tool: "codex", Model: witness + "/" + secret, Timestamp: "2026-03-01T09:00:00Z"},
				{Event: api.EventQuestion, Text: "Which " + said + "?", Options: []string{said}, Answers: []string{said}},
				{Event: api.EventReply, Text: "In app.py I chose a flat rate of " + said + " because it is simpler."},
				{Event: api.EventToolStart, CallID: "c", Paths: []string{"app.py", "notes.txt"}},
			} {
				p.Record("s", event)
			}
			p.Write("app.py", "# by hand\n"+strings.ReplaceAll(coretest.Total, witness, "postage"))
			p.Write("notes.txt", table+"\n")
			id := p.Record("s", api.Event{Event: api.EventToolEnd, CallID: "c"})
			p.Commit("Add the total")

			left := leave(p, id)
			if strings.Contains(left, secret) || !strings.Contains(left, witness) {
				t.Errorf("want %q and not %q in:\n%.3000s", witness, secret, left)
			}
			// Each exit escapes marks in its own way, so only letters and digits are compared.
			left = letters(left)
			for _, s := range rows {
				for _, hidden := range s.secrets {
					if strings.Contains(left, letters(hidden)) {
						t.Errorf("%s left from:\n%s", hidden, s.text)
					}
				}
				if slices.Contains(whole, name) && !strings.Contains(left, letters(s.redacted)) {
					t.Errorf("missing:\n%s", s.redacted)
				}
			}
		})
	}
}
