package story

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tracelet/tracelet/core/internal/api"
)

func TestFold(t *testing.T) {
	log := strings.Repeat("12:00:01 upload timed out\n", 7)
	for text, want := range map[string]string{
		"add a retry":                             "",
		"see\n```\nx = 1\n```\nplease":            "",
		"<b>bold</b> and <system-reminder> alone": "",
		"<system-reminder>never closed":           "",
		strings.Repeat("- a wish\n", 12):          "",
		"fix this\n" + log + "it is urgent":       "fix this\n[pasted output, 7 lines]it is urgent",
		log + "keep the old name\n" + log:         "[pasted output, 7 lines]keep the old name\n[pasted output, 7 lines]",
		"```\n" + log + "```\nwhy?":               "[pasted block, 9 lines]why?",
		"<ide_selection>x</ide_selection> rename": "[<ide_selection>] rename",
		strings.Repeat("a\n", 40):                 strings.Repeat("a\n", 12) + "[more text, 25 lines]a\na\na\n",
		"# Context from my IDE setup:\n## Active file: a.py\n## My request for Codex:\nretry": "[editor context, 3 lines]retry",
	} {
		got := ""
		for _, part := range Fold(text) {
			if part.Folded != "" {
				part.Text = "[" + part.Folded + "]"
			}
			got += part.Text
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestFoldingLosesNothing(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"\n", "\r\n", "é ", "```", "```\n", "<skill>", "</skill>", strings.Repeat("ERROR x\n", 4), "  y\n",
		"# Context from my IDE setup:", "## My request for Codex:", "If you need specific details from before exiting plan mode",
	})
	rapid.Check(t, func(t *rapid.T) {
		text, joined := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), ""), ""
		parts := Fold(text)
		for _, part := range parts {
			joined += part.Text
		}
		if parts != nil && joined != text {
			t.Fatalf("got %q", joined)
		}
	})
}

func TestTests(t *testing.T) {
	ran := func(text string, code int) api.Command { return api.Command{Text: text, ExitCode: &code} }
	for _, c := range []struct {
		want     api.TestOutcome
		commands []api.Command
	}{
		{api.TestsPassed, []api.Command{ran("pytest", 1), ran("pytest", 0), ran("git diff", 1)}},
		{api.TestsPassed, []api.Command{ran("cd x && CI=1 go test -run 'A|B' ./... 2>&1 && echo done", 0)}},
		{api.TestsPassed, []api.Command{ran("make lint && make test 2>&1", 1), ran("make test", 0)}},
		{api.TestsNone, []api.Command{ran("go test -c ./e2e", 0), ran("pytest --collect-only", 0)}},
		{api.TestsFailed, []api.Command{ran("pytest -k 'a'", 1), ran("pytest -k 'b'", 0)}},
		{api.TestsFailed, []api.Command{ran("npm run test:unit", 1), ran("go test ./one", 0)}},
		{api.TestsUnknown, []api.Command{ran("go test ./... | tail", 0)}},
		{api.TestsUnknown, []api.Command{ran("pytest || true", 0)}},
		{api.TestsUnknown, []api.Command{{Text: "pytest"}}},
		{api.TestsUnknown, []api.Command{ran("bash -lc 'npm test | tail'", 0)}},
		{api.TestsUnknown, []api.Command{ran("sh -c 'npm test'; ls", 0)}},
		{api.TestsUnknown, []api.Command{ran("pytest &", 0)}},
		{api.TestsUnknown, []api.Command{ran("ls || pytest", 0)}},
		{api.TestsUnknown, []api.Command{ran("echo $(pytest)", 0)}},
		{api.TestsUnknown, []api.Command{ran("pytest; npm test", 0)}},
		{api.TestsPassed, []api.Command{ran("ls; (cd x && pytest &> /dev/null) &&\n echo ok\n", 0)}},
		{api.TestsPassed, []api.Command{ran("cat > a.py <<E\nit's; |\nE\npytest", 0)}},
		{api.TestsPassed, []api.Command{{Text: "sed -i s/a/b/ q && pytest && git commit -am q", ExitCode: new(0), Edits: true}}},
		{api.TestsUnknown, []api.Command{{Text: "sed -i s/a/b/ q && pytest && black .", ExitCode: new(0), Edits: true}}},
		{api.TestsStale, []api.Command{{Text: "pytest", ExitCode: new(0), Stale: true}, ran("ls", 0)}},
		{api.TestsNone, []api.Command{ran("git commit -m 'fix; go test passes'", 0), ran("pip install pytest", 0), ran("test -f x", 0)}},
	} {
		if got := Tests([]api.Prompt{{Commands: c.commands}}, nil); got.Outcome != c.want {
			t.Errorf("%q: got %s, want %s", c.commands[0].Text, got.Outcome, c.want)
		}
	}
	if got := Tests([]api.Prompt{{Commands: []api.Command{ran("pytest", 0)}}, {}}, nil); got.Outcome != api.TestsStale {
		t.Errorf("an earlier prompt's run: got %s", got.Outcome)
	}
	if got := Tests([]api.Prompt{{}}, nil); got != nil {
		t.Errorf("no commands: got %v", got)
	}
}
