package opencode

import (
	"crypto/sha1"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	changeB = `'filePath':'a','oldString':'b','newString':'c'`
	diffB   = `,'metadata':{'filediff':{'patch':'--- a\n+++ a\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n'}}`
)

func TestEdits(t *testing.T) {
	patch := `'patchText':'*** Begin Patch\n*** Add File: n\n+new\n*** Delete File: d\n*** Update File: a\n*** Move to: b\n@@ f\n x\n-y\n+z\n*** End Patch'`
	turn := func(patch string) string { return `,'summary':{'diffs':[{'file':'a','patch':'` + patch + `'}]}` }
	read := func(output string) string { return tool("read", `'filePath':'/w/a'`, `,'output':'`+output+`'`) }
	whole := read(`<content>\n1: a\n2: b\n\n(End of file - total 2 lines)\n</content>`)
	shell := func(command string) string { return tool("bash", `'command':'`+command+`'`, "") }
	for name, c := range map[string]struct {
		summary string
		steps   []string
		want    string
	}{
		"a new file":       {"", []string{tool("write", `'filePath':'a','content':'x'`, `,'metadata':{'exists':false}`)}, "/w/a created after=x"},
		"one of version 2": {"", []string{tool("write", `'path':'a','content':''`, `,'content':[{'text':'Created file successfully: a'}]`)}, "/w/a created after="},
		"an edit":          {"", []string{tool("edit", changeB, diffB)}, "/w/a 1 replaced 1 hunks"},
		"one of 1.2":       {"", []string{tool("edit", changeB, `,'metadata':{'filediff':{'before':'b','after':'c'}}`)}, "/w/a before=b after=c 1 replaced"},
		"one of nothing": {"", []string{tool("edit", `'filePath':'a','oldString':'','newString':'c'`, `,'metadata':{'filediff':{'before':'','after':'c'}}`)},
			"/w/a after=c"},
		"a multiedit": {"", []string{tool("multiedit", `'filePath':'a','edits':[{`+changeB+`},{'oldString':'c','newString':'d'}]`,
			`,'metadata':{'results':[{'filediff':{'before':'b','after':'c'}},{'filediff':{'before':'c','after':'d'}}]}`)}, "/w/a before=b after=d 2 replaced"},
		"a script's": {"", []string{tool("execute", "", `,'metadata':{'toolCalls':[{'tool':'edit','status':'error','input':{`+changeB+`}},`+
			`{'tool':'edit','status':'completed','input':{`+changeB+`}}]}`)}, "/w/a 1 replaced"},
		"a patch": {"", []string{tool("patch", patch, "")}, "/w/n created after=new|\nedit u /w/d deleted\nedit u /w/a /w/b 1 replaced 1 hunks"},
		"a patch of 1.2": {"", []string{tool("apply_patch", patch, `,'metadata':{'files':[{'before':'','after':'new\n'},{'before':'d','after':''},{'before':'y','after':'z'}]}`)},
			"/w/n created after=new|\nedit u /w/d deleted before=d\nedit u /w/a /w/b before=y after=z 1 replaced 1 hunks"},

		"the turn's diff":           {turn(`@@ -1,2 +1,2 @@\n a\n-b\n\\ No newline at end of file\n+mine\n`), []string{write("a", "x")}, "/w/a before=a|b after=x"},
		"the turn's diff in 1.2":    {`,'summary':{'diffs':[{'file':'a','before':'b','after':'y'}]}`, []string{write("a", "x")}, "/w/a before=b after=x"},
		"it explains an edit":       {turn(`@@ -1,2 +1,2 @@\n a\n-b\n+c\n`), []string{tool("edit", changeB, diffB)}, "/w/a before=a|b| after=a|c| 1 replaced 1 hunks"},
		"it holds a person's line":  {turn(`@@ -1,2 +1,3 @@\n a\n-b\n+c\n+mine\n`), []string{tool("edit", changeB, diffB)}, "/w/a before=a|b| 1 replaced 1 hunks"},
		"it does not fit":           {turn(`@@ -1,1 +1,1 @@\n-q\n+r\n`), []string{tool("edit", changeB, diffB)}, "/w/a 1 replaced 1 hunks"},
		"the file was empty":        {turn(`@@ -0,0 +1,1 @@\n+x\n','status':'modified`), []string{write("a", "x")}, "/w/a before= after=x"},
		"a name in another case":    {turn(`@@ -1,1 +1,1 @@\n-q\n+r\n`), []string{write("A", "x") + `,{'type':'patch','files':['/w/a']}`}, "/w/a before=q| after=x"},
		"it is only a part":         {turn(`@@ -5,1 +5,1 @@\n-q\n+r\n`), []string{write("a", "x")}, "/w/a after=x"},
		"an earlier step's change":  {turn(`@@ -1,1 +1,1 @@\n-q\n+r\n`), []string{`{'type':'patch','files':['/w/a']}`, write("a", "x")}, "/w/a after=x"},
		"git ran in the step":       {turn(`@@ -1,1 +1,1 @@\n-q\n+r\n`), []string{shell("git pull") + "," + write("a", "x")}, "/w/a after=x"},
		"a whole read":              {"", []string{whole, write("a", `x\n`), write("a", "y")}, "/w/a before=a|b| after=x|\nedit u /w/a after=y"},
		"a whole read of version 2": {"", []string{read(`Read file a, lines 1-1\n1: a`), write("a", `x\r\n`)}, "/w/a before=a~| after=x~|"},
		"a part read":               {"", []string{read(`<content>\n2: b\n\n(End of file - total 2 lines)`), write("a", "x")}, "/w/a after=x"},
		"a command after the read":  {"", []string{whole, shell("make"), write("a", "x")}, "/w/a after=x"},
	} {
		t.Run(name, func(t *testing.T) {
			messages := []string{user1("u", 101, c.summary, text("Go"))}
			for i, parts := range c.steps {
				messages = append(messages, step1("u", 102+i, parts))
			}
			ran := map[string]string{"git ran in the step": "command u s102/c git pull\n", "a command after the read": "command u s103/c make\n"}[name]
			readAll(t, private(t), export(root1, messages...)).expect(t, "prompt u build p/m Go\n"+ran+"edit u "+c.want)
		})
	}
}

func TestSnapshots(t *testing.T) {
	h := private(t)
	store := filepath.Join(dataFolder(h.System), "snapshot", "project", fmt.Sprintf("%x", sha1.Sum([]byte("/w"))))
	git := func(input string, args ...string) string {
		command := exec.Command("git", append([]string{"--git-dir=" + store}, args...)...)
		command.Stdin = strings.NewReader(input)
		out, err := command.Output()
		if err != nil {
			t.Fatal(args, err)
		}
		return strings.TrimSpace(string(out))
	}
	if err := os.MkdirAll(store, 0o700); err != nil {
		t.Fatal(err)
	}
	git("", "init", "--bare")
	tree := func(content string) string {
		sub := git("100644 blob "+git(content, "hash-object", "-w", "--stdin")+"\ta\n", "mktree")
		return git("040000 tree "+sub+"\tsub\n", "mktree")
	}
	start, pruned := tree("  a\n  b\n"), strings.Repeat("1", 40)
	for name, c := range map[string]struct{ start, end, calls, want string }{
		"a write":           {start, start, write("a", "x"), "before= a| b| after=x"},
		"a second write":    {start, start, write("a", "x") + "," + write("a", "y"), "before= a| b| after=x\nedit u /w/sub/a after=y"},
		"a patch that adds": {start, start, tool("patch", `'patchText':'*** Add File: a\n+x'`, ""), "before= a| b| after=x|"},
		"an edit":           {start, tree("  a\n  c\n"), tool("edit", changeB, diffB), "before= a| b| after= a| c| 1 replaced 1 hunks"},
		"a person's line":   {start, tree("  a\n  c\nmine\n"), tool("edit", changeB, diffB), "before= a| b| 1 replaced 1 hunks"},
		"a command's line":  {start, tree("  a\n  c\nits\n"), tool("shell", "", "") + "," + tool("edit", changeB, diffB), "1 replaced 1 hunks"},
		"pruned":            {pruned, pruned, write("a", "x"), "after=x"},
	} {
		t.Run(name, func(t *testing.T) {
			step := step2(102, fmt.Sprintf(`,'snapshot':{'start':'%s','end':'%s'}`, c.start, c.end), c.calls)
			content := export(`'id':'ses_a','location':{'directory':'/w/sub'}`, user2("u", 101, "Go"), step)
			readAll(t, h, content).expect(t, "prompt u build p/m Go\nedit u /w/sub/a "+c.want)
		})
	}
}
