package decisions_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
	"github.com/tracelet/tracelet/predicate"
)

type files = map[string]string

type turn struct {
	prompt, reply string
	files         files
	questions     []api.Event
}

// generated plays the turns, and generates without naming a file. It gives each predicate by its source.
func generated(t *testing.T, turns ...turn) (texts files, result api.PredicatesGenerated) {
	p := coretest.New(t)
	for i, turn := range turns {
		p.Prompts++
		at := time.Date(2026, 3, 1, 9, i, 0, 0, time.UTC).Format(time.RFC3339)
		p.Record("s", api.Event{Event: api.EventPrompt, Type: "build", Text: turn.prompt, Timestamp: at})
		for _, question := range turn.questions {
			question.Event = api.EventQuestion
			p.Record("s", question)
		}
		p.Record("s", api.Event{Event: api.EventToolStart, CallID: at, Paths: slices.Sorted(maps.Keys(turn.files))})
		for name, text := range turn.files {
			p.Check(os.MkdirAll(filepath.Dir(filepath.Join(p.Dir, name)), 0o755))
			p.Write(name, text)
		}
		p.Record("s", api.Event{Event: api.EventToolEnd, CallID: at})
		p.Record("s", api.Event{Event: api.EventReply, Text: turn.reply})
	}
	result, texts = coretest.Call[api.PredicatesGenerated](p, "predicate_generate", api.PredicateGenerateParams{Where: p.Where}), files{}
	for _, file := range result.Files {
		if data, err := os.ReadFile(filepath.Join(p.Dir, predicate.PathOf(file.Source))); err == nil {
			texts[file.Source] = string(data)
		}
	}
	return texts, result
}

func expect(t *testing.T, text, wanted string, unwanted ...string) {
	t.Helper()
	if !strings.Contains(text, wanted) || slices.ContainsFunc(unwanted, func(u string) bool { return strings.Contains(text, u) }) {
		t.Errorf("want %q and none of %q in:\n%s", wanted, unwanted, text)
	}
}

const (
	sqliteJobs = "import sqlite3\nclass JobQueue:\n    def __init__(self):\n        self.db = sqlite3.connect('jobs.db')\n"
	redisJobs  = "import redis\nclass JobQueue:\n    def __init__(self):\n        self.db = redis.Redis()\n"
	mailer     = "import smtplib\ndef send_mail(to):\n    smtplib.SMTP().send(to)\n"
	because    = "I chose SQLite instead of Redis for JobQueue because it needs no server."
)

func TestAReversedDecisionGivesWayToItsReplacement(t *testing.T) {
	first := turn{prompt: "Queue the jobs", reply: because, files: files{"jobs.py": sqliteJobs}}
	got, _ := generated(t, first)
	expect(t, got["jobs.py"], because)

	const reversal = "Use Redis instead of SQLite for JobQueue, because SQLite locks up under load."
	got, result := generated(t, first, turn{prompt: reversal, reply: "Done.", files: files{"jobs.py": redisJobs}})
	expect(t, got["jobs.py"], "- "+reversal, "no server")
	if cited := result.Files[0].Cited; cited != 1 {
		t.Errorf("it counts %d tasklets, and cites one", cited)
	}

	got, _ = generated(t, first, turn{prompt: "go on", files: files{"jobs.py": redisJobs}})
	expect(t, got["jobs.py"], "", "no server")
}

func TestARuleLastsUntilALaterTurnSpeaksOfIt(t *testing.T) {
	const rule = "Never log email addresses in mailer.py."
	first := turn{prompt: "Add a job queue and a mailer. " + rule, files: files{"mailer.py": mailer, "jobs.py": sqliteJobs}}
	got, _ := generated(t, first, turn{prompt: "Return true when sent", files: files{"mailer.py": mailer + "    return True\n"}})
	expect(t, got["mailer.py"], rule)
	expect(t, got["jobs.py"], "", rule)

	got, _ = generated(t, first, turn{prompt: "You can log the recipient, legal approved it", files: files{"mailer.py": mailer + "    print('sent', to)\n"}})
	expect(t, got["mailer.py"], "", rule)
}

func TestWhatADecisionQuotesMustBeInTheFile(t *testing.T) {
	const code = "def publish(branch):\n    run('git', 'push', '--force', branch)\n"
	first := turn{prompt: "Publish it", reply: "`publish` passes `--force`, because the branch is rebuilt nightly.", files: files{"ship.py": code}}
	got, _ := generated(t, first)
	expect(t, got["ship.py"], "rebuilt nightly")
	got, _ = generated(t, first, turn{prompt: "go on", files: files{"ship.py": strings.Replace(code, "force", "force-with-lease", 1)}})
	expect(t, got["ship.py"], "", "nightly")
}

func TestANameThatFitsTwoFilesSettlesNothing(t *testing.T) {
	got, _ := generated(t, turn{
		prompt: "Tidy up", reply: "`main.py` connects to SQLite once, so that the jobs share a lock.",
		files: files{"queue/main.py": sqliteJobs, "mail/main.py": mailer},
	})
	expect(t, got["queue/main.py"], "share a lock")
	expect(t, got["mail/main.py"], "", "share a lock")
}

func TestOnlyAReasonAboutTheCodeEarnsAFile(t *testing.T) {
	asked := func(text string, options ...string) api.Event {
		return api.Event{Text: text, Options: options, Answers: options[:1]}
	}
	got, _ := generated(t, turn{
		prompt: "Add a mailer that sends by SMTP", files: files{"mailer.py": "# Sends mail.\n\n" + mailer, "LICENSE": "MIT License\n"},
		reply: "`send_mail` now uses SMTP instead of HTTP.\nThe relay is down here, so `send_mail` is untested.\n" +
			"`send_mail` was slow because it waited.\n`send_mail` reads /home/ann/relay, so that it finds the host.",
		questions: []api.Event{
			asked("How much of `send_mail` do you want me to write?", "All", "Half"),
			asked("The relay for `send_mail` is slow. It drops mail too. What then?", "Retry", "Fail"),
		},
	})
	if len(got) > 0 {
		t.Errorf("got %v", got)
	}
}

func TestAReportIsQuotedClean(t *testing.T) {
	got, _ := generated(t, turn{
		prompt: "go on", files: files{"mailer.py": mailer, "jobs.py": sqliteJobs},
		reply: "- `mailer.py` — sends mail over SMTP to one address\n" +
			"- **Fix 2**: [mailer.py](/Users/ann/(shop)/mailer.py:2) now opens SMTP for each mail, because the relay drops idle clients.",
		questions: []api.Event{{Text: "Where does JobQueue keep jobs?", Options: []string{"SQLite (Recommended)", "Redis"}, Answers: []string{"SQLite (Recommended)"}}},
	})
	expect(t, got["mailer.py"], "- mailer.py opens SMTP for each mail, because the relay drops idle clients.", "ann", "Fix 2", "JobQueue")
	expect(t, got["mailer.py"], "<oneLiner>Sends mail over SMTP to one address<")
	expect(t, got["jobs.py"], "Where does JobQueue keep jobs? → SQLite", "Recommended")
}
