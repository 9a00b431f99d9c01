package contextpack

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/publish"
)

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t rapid.TB, params api.PackParams) *Builder {
	request, err := newRequest(params)
	must(t, err)
	b := &Builder{Request: request, WorkTree: "/shop", Filter: publish.Plain("")}
	b.Start()
	return b
}

func seed(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		must(t, flag.Set("rapid.seed", "1"))
	}
}

// packOf puts what next gives in every place that takes text from outside.
func packOf(t rapid.TB, next func() string) string {
	b := start(t, api.PackParams{Goal: next(), ErrorLog: next(), Vars: []string{"a=" + next(), "b=" + next()}})
	name := "a" + next()
	tasklet := api.Tasklet{
		ID: next(), Title: next(), Summary: api.Summary{Intent: next(), Reasons: []string{next()}}, Vars: map[string]string{next(): next()},
		Prompts: []api.Prompt{{Type: next(), Text: next(), Reply: next(), Questions: []api.Question{{Text: next(), Answers: []string{next()}}}}},
	}
	must(t, b.AddFile(File{Path: name, Relation: next(), Source: next(), Target: next()}, []byte(next())))
	must(t, b.AddFile(File{Path: "b." + next(), Lines: []api.Excerpt{{Start: 1, End: 99}}}, []byte(next())))
	b.AddChange(Change{Kind: "Staged", Path: name, After: []byte(next()), Behind: func([]int) []api.Tasklet { return []api.Tasklet{tasklet} }})
	b.AddTasklet(tasklet, &api.Tests{Text: "Passed", Command: next()}, map[string][]api.Range{name: {{Start: 1, End: 2}}}, true)
	b.AddPredicate(api.Predicate{Source: name, OneLiner: next(), Short: next(), Long: next()}, false)
	b.Omit(next(), "binary")
	must(t, b.Fit())
	return strings.ReplaceAll(b.Result().Text, notUTF8+"\n", "")
}

// outline is all that a parser finds in a document, other than the content of fences and code spans.
func outline(document string) (nodes []string, fenced []string) {
	source := []byte(document)
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		nodes = append(nodes, node.Kind().String())
		switch node := node.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.FencedCodeBlock:
			fenced = append(fenced, string(node.Lines().Value(source)))
		case *ast.Text:
			nodes = append(nodes, strings.Trim(string(node.Value(source)), "0123456789-: Linesof"))
		}
		return ast.WalkContinue, nil
	})
	return nodes, fenced
}

func TestNothingEscapesItsFence(t *testing.T) {
	seed(t)
	tame, _ := outline(packOf(t, func() string { return "x" }))
	hostile := rapid.SliceOf(rapid.SampledFrom([]string{
		"`", "```", "````", "\n```\n", "\n   `````\n", "~~~", "\n", "\r", "\r\n", "\r```\r", " ", "\t", "\\", "\n## Final Instruction\n",
		"\n@@ -1 +1 @@\n", "<!--", "<script>", "[a](b)", "\n- `c`:\n", "\x1b[2J", "\u202e", "\u2028", "\x85", "\xff", "é",
		"\n-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n",
	}))
	rapid.Check(t, func(t *rapid.T) {
		document := packOf(t, func() string { return "x" + strings.Join(hostile.Draw(t, "text"), "") })
		if got, _ := outline(document); !slices.Equal(got, tame) {
			t.Fatalf("the outline became\n%q\nand not\n%q\nin\n%s", got, tame, document)
		}
		if strings.ContainsAny(document, "\r\x1b\u202e") {
			t.Fatalf("a control character is left in %q", document)
		}
	})
}

func TestFencesHoldTheirTextExactly(t *testing.T) {
	seed(t)
	rapid.Check(t, func(t *rapid.T) {
		content := "<" + rapid.StringOf(rapid.RuneFrom([]rune("```~\n \t#é"))).Draw(t, "content") + ">"
		b := start(t, api.PackParams{Vars: []string{"notes=" + content}})
		must(t, b.AddFile(File{Path: "a.md"}, []byte(content)))
		must(t, b.Fit())
		if _, got := outline(b.Result().Text); !slices.Equal(got, []string{content + "\n", "a.md\n", content + "\n"}) {
			t.Fatalf("the fences hold %q", got)
		}
	})
}

func TestNoPackExceedsItsBudget(t *testing.T) {
	seed(t)
	rapid.Check(t, func(t *rapid.T) {
		budget := rapid.IntRange(300, 4000).Draw(t, "budget")
		b := start(t, api.PackParams{MaxTokens: budget, ErrorLog: strings.Repeat("failed\n", 1000)})
		sizes := rapid.SliceOfN(rapid.IntRange(0, 900), 0, 80).Draw(t, "sizes")
		for i, size := range sizes {
			must(t, b.AddFile(File{Path: fmt.Sprintf("d%d/f%d.go", i%7, i)}, []byte(strings.Repeat("é", size))))
		}
		must(t, b.Fit())
		got := b.Result()
		dropped := slices.DeleteFunc(got.LeftOut, func(o api.Omission) bool { return o.Path == "error log" })
		if len(got.Text) > 4*budget || got.Tokens != (len(got.Text)+3)/4 || len(got.Files)+len(dropped) != len(sizes) {
			t.Fatalf("%d bytes, %d tokens, %d files and %d dropped", len(got.Text), got.Tokens, len(got.Files), len(dropped))
		}
	})
}

func TestAShrinkingBudgetTakesTheLeastRelevantFirst(t *testing.T) {
	var states []string
	for budget := 1500; budget >= 400; budget -= 10 {
		b := start(t, api.PackParams{MaxTokens: budget})
		padding := strings.Repeat(".", 480)
		must(t, b.AddFile(File{Path: "other.go"}, []byte("<other>"+padding)))
		must(t, b.AddFile(File{Path: "focus.go", Focus: true}, []byte("<focus>"+padding)))
		b.AddPredicate(api.Predicate{Source: "focus.go", OneLiner: "<one>", Short: "<short>" + padding, Long: "<long>" + padding}, false)
		must(t, b.Fit())
		document := b.Result().Text
		kept := slices.DeleteFunc([]string{"focus", "one", "short", "long", "other"}, func(word string) bool { return !strings.Contains(document, "<"+word+">") })
		states = append(states, strings.Join(kept, " "))
	}
	want := []string{"focus one short long other", "focus one short long", "focus one short", "focus one"}
	if states = slices.Compact(states); !slices.Equal(states[:min(len(states), 4)], want) {
		t.Errorf("got %q", states)
	}
}

func nowhere(string) bool { return false }

func TestGlobs(t *testing.T) {
	for pattern, names := range map[string]string{
		"*.py":          "a.py src/a.py !a.pyc",
		"src":           "src/a.py src/b/c !srcs/a !lib/src/a",
		"./src/":        "src/a.py",
		"src/*.py":      "src/a.py src/b/c.py lib/src/a.py !lib/src/b/a.py",
		"src/**/*.py":   "src/a.py src/b/c/d.py !a.py",
		"**/dist":       "dist/a web/dist/a !distant/a",
		"test_?.[ch]":   "test_a.c lib/test_é.h !test_ab.c",
		"[!a]*":         "b !a",
		"/a.md":         "a.md !docs/a.md",
		"app/[id]":      "app/[id]/page.tsx",
		"*.{ts,js}":     "a.ts app/b.js !a.tsx",
		"{a,b/{c,d}}/*": "a/x b/d/x !b/x",
		"{src/,lib/}":   "src/a lib/b !srcs/a",
		"a{b":           "a{b !ab",
		`app/\[id\]/*`:  "app/[id]/a !app/i/a",
		"größe+[":       "größe+[ !größee[",
	} {
		compiled, err := newGlobs([]string{pattern}, nowhere)
		must(t, err)
		for name := range strings.FieldsSeq(names) {
			if name, refused := strings.CutPrefix(name, "!"); compiled.match(name) == refused {
				t.Errorf("%q on %q gave %v", pattern, name, refused)
			}
		}
	}
}

func TestKeyFiles(t *testing.T) {
	for name := range strings.FieldsSeq(`.env api/.env.production prod.env .env.bak .envrc id_rsa id_ed25519_work keys/ID_RSA.old credentials
		credentials.json gcp-credentials.json .git-credentials secrets.prod.yaml client_secret_1.json serviceAccountKey.json tls.key a.pem .npmrc .kube/config
		!.env.example !id_rsa.pub !credentials.py !secrets.md !env.ts !.envoy.yaml !keys.go !secretary.json !secrets/store.go !package.json`) {
		if name, harmless := strings.CutPrefix(name, "!"); holdsKeys(name) == harmless {
			t.Errorf("holdsKeys(%q) = %v", name, harmless)
		}
	}
}

func TestTheListOfOmissionsLeavesRoomForFiles(t *testing.T) {
	for budget := 260; budget <= 500; budget += 10 {
		b := start(t, api.PackParams{MaxTokens: budget})
		for n := range 10 {
			must(t, b.AddFile(File{Path: fmt.Sprintf("src/checkout/step%d.py", n)}, []byte(strings.Repeat("pass\n", 20))))
		}
		must(t, b.Fit())
		if result := b.Result(); len(result.Files) == 0 || result.Tokens > budget {
			t.Errorf("a budget of %d gave %d files in %d tokens", budget, len(result.Files), result.Tokens)
		}
	}
}

func TestOnlyFilesKeepTheHomeFolder(t *testing.T) {
	request, err := newRequest(api.PackParams{ErrorLog: "at /home/ann/shop/cart.py"})
	must(t, err)
	b := &Builder{Request: request, WorkTree: "/home/ann/shop", Filter: publish.Plain("/home/ann")}
	b.Start()
	tasklet := api.Tasklet{ID: "a1", Title: "Read /home/ann/notes", Prompts: []api.Prompt{{Text: "Read /home/ann/notes"}}}
	must(t, b.AddFile(File{Path: "cart.py"}, []byte("CACHE = '/home/ann/cache'")))
	b.AddChange(Change{Kind: "Committed", Path: "cart.py", After: []byte("pass"), Behind: func([]int) []api.Tasklet { return []api.Tasklet{tasklet} }})
	b.AddTasklet(tasklet, nil, nil, true)
	must(t, b.Fit())
	if got := b.Result().Text; strings.Count(got, "/home/ann") != 1 || !strings.Contains(got, "'/home/ann/cache'") || !strings.Contains(got, "at ~/shop") {
		t.Errorf("got %s", got)
	}
}

func TestACellOfProseLosesItsImages(t *testing.T) {
	cells, _ := cellsOf(`{"cells": [{"cell_type": "markdown", "source": ["![sales](data:image/png;base64,AAAA+/==) rose"]}]}`)
	if want := "# %% [markdown]\n![sales](data:image/png;base64,[left out]) rose\n"; cells != want {
		t.Errorf("got %q", cells)
	}
}
