package opencode

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
)

// heard spells out what a listener hears, one line each.
type heard []string

func (h *heard) add(words ...any) error {
	*h = append(*h, strings.Join(strings.Fields(fmt.Sprintln(words...)), " "))
	return nil
}

func (h *heard) Skip(what string) { _ = h.add("skip", what) }

func (h *heard) Event(e api.Event) error {
	switch e.Event {
	case api.EventUsage:
		return h.add(e.Event, e.PromptID, e.PartID, *e.Tokens, e.Cost)
	case api.EventQuestion:
		return h.add(e.Event, e.PromptID, e.PartID, e.Text, e.Options, e.Answers)
	}
	return h.add(e.Event, e.PromptID, e.PartID, e.Type, e.Model, e.Text)
}

func (h *heard) Edit(e agents.Edit) error {
	words := []any{"edit", e.Prompt, e.From, e.Path}
	for _, fact := range []struct {
		known bool
		text  string
	}{
		{e.Created, "created"}, {e.Deleted, "deleted"}, {e.Before != nil, "before=" + show(e.Before)}, {e.After != nil, "after=" + show(e.After)},
		{e.Replaced != nil, fmt.Sprint(len(e.Replaced), " replaced")}, {e.Hunks != nil, fmt.Sprint(len(e.Hunks), " hunks")},
	} {
		if fact.known {
			words = append(words, fact.text)
		}
	}
	return h.add(words...)
}

func show(text *string) string {
	if text == nil {
		return ""
	}
	return strings.NewReplacer("\n", "|", "\r", "~").Replace(*text)
}

func (h *heard) expect(t *testing.T, want string) {
	t.Helper()
	if got, want := strings.Join(*h, "\n"), strings.TrimSpace(strings.ReplaceAll(want, "\t", "")); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// private is a host with an empty home folder.
func private(t *testing.T) host.Host {
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_DATA_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	return oshost.New()
}

// The fixtures are JSON with single quotes.
func export(head string, messages ...string) string {
	return strings.ReplaceAll(`{'info':{'projectID':'project','time':{'created':100},`+head+`},'messages':[`+strings.Join(messages, ",")+`]}`, "'", `"`)
}

const (
	root1, child1 = `'id':'ses_a','directory':'/w'`, `'id':'ses_b','parentID':'ses_a','directory':'/w'`
	root2, child2 = `'id':'ses_a','location':{'directory':'/w'}`, `'id':'ses_b','parentID':'ses_a','location':{'directory':'/w'}`
	spent1        = `{'type':'step-finish','id':'f','cost':0.5,'tokens':{'input':1,'output':2,'reasoning':3,'cache':{'read':4,'write':5}}}`
)

func user1(id string, at int, more string, parts ...string) string {
	return fmt.Sprintf(`{'info':{'id':'%s','role':'user','time':{'created':%d},'agent':'build','model':{'providerID':'p','modelID':'m'}%s},'parts':[%s]}`,
		id, at, more, strings.Join(parts, ","))
}

func step1(parent string, at int, parts ...string) string {
	return fmt.Sprintf(`{'info':{'id':'s%d','role':'assistant','parentID':'%s','time':{'created':%[1]d},'path':{'cwd':'/w','root':'/w'}},'parts':[%[3]s]}`,
		at, parent, strings.Join(parts, ","))
}

func user2(id string, at int, text string) string {
	return fmt.Sprintf(`{'id':'%s','type':'user','time':{'created':%d},'text':'%s'}`, id, at, text)
}

func step2(at int, more string, parts ...string) string {
	return fmt.Sprintf(`{'id':'s%d','type':'assistant','time':{'created':%[1]d},'agent':'build','model':{'providerID':'p','id':'m'}%s,'content':[%s]}`,
		at, more, strings.Join(parts, ","))
}

func text(words string) string { return `{'type':'text','id':'t','text':'` + words + `'}` }

// tool is a completed call that both versions can read.
func tool(name, input, state string) string {
	return fmt.Sprintf(`{'type':'tool','id':'c','callID':'c','tool':'%s','name':'%[1]s','state':{'status':'completed','input':{%s}%s}}`, name, input, state)
}

func write(name, content string) string {
	return tool("write", `'filePath':'`+name+`','content':'`+content+`'`, "")
}

func readAll(t *testing.T, h host.Host, exports ...string) *heard {
	t.Helper()
	to, family := new(heard), []*session{}
	for _, content := range exports {
		s, err := readExport(strings.NewReader(content), to.Skip)
		if err != nil {
			t.Fatal(err)
		}
		family = append(family, s)
	}
	if err := tell(h, family, to); err != nil {
		t.Fatal(err)
	}
	return to
}

func TestConversations(t *testing.T) {
	asked := `'questions':[{'question':'Which?','options':[{'label':'A'},{'label':'B'}]}]`
	whole := export(root1, user1("u", 101, "", text("Go")), step1("u", 102, text("Yes")))
	for name, c := range map[string]struct {
		exports []string
		want    string
	}{
		"version 1": {[]string{export(root1+`,'revert':{'messageID':'v'}`,
			user1("u", 101, `,'agent':'plan'`, text(`\"Plan it\"`), `{'type':'text','text':'added','synthetic':true}`),
			step1("u", 102, `{'type':'reasoning','text':'hm'}`, tool("question", asked, `,'metadata':{'answers':[['B']]}`), text("So"), spent1),
			user1("v", 103, "", `{'type':'file','filename':'a.png'}`),
			step1("v", 104, tool("question", asked, `,'status':'error'`), tool("write", `'filePath':'a','content':''`, `,'status':'error'`)),
		)}, `prompt u plan p/m Plan it
			question u s102/c/0 Which? [A B] [B]
			reply u t So
			usage u f {1 2 3 4 5} 0.5
			prompt v build p/m [Attached: a.png]
			question v s104/c/0 Which? [A B] []
			undo v`},
		"version 2": {[]string{export(root2, user2("u", 101, "Go"), `{'id':'i','type':'synthetic','time':{'created':102},'text':'Added'}`,
			step2(103, `,'agent':'plan','cost':1`, `{'type':'reasoning'}`, text("One"), text("Two")),
			`{'id':'k','type':'compaction','time':{'created':104},'summary':'All','cost':2}`, user2("v", 105, "Unseen"),
		)}, `prompt u plan p/m Go
			reply u s103/0 One
			reply u s103/1 Two
			usage u s103 {0 0 0 0 0} 1
			usage u k {0 0 0 0 0} 2`},
		"a queued prompt, and a compaction": {[]string{export(root1, user1("u", 101, "", text("First")), user1("v", 102, "", text("Second")),
			step1("u", 103, write("a", "1")), user1("k", 104, "", `{'type':'compaction'}`),
			strings.Replace(step1("k", 105, text("Summary"), spent1), "'role'", "'summary':true,'role'", 1), step1("k", 106, write("b", "2")),
		)}, `prompt u build p/m First
			prompt v build p/m Second
			usage v f {1 2 3 4 5} 0.5
			edit u /w/a after=1
			edit v /w/b after=2`},
		"a fork": {[]string{export(root1, user1("u", 50, "", text("Copied")), step1("u", 51, write("a", "1"), spent1), user1("v", 101, "", text("Own")))},
			`prompt v build p/m Own`},
		"a subagent works for the prompt that last sent it work": {[]string{
			export(root2, user2("u", 101, "Send"), step2(102, "", tool("subagent", "", `,'metadata':{'sessionID':'ses_b'}`)),
				user2("v", 104, "Meanwhile"), step2(105, "", write("a", "1")), step2(108, "", write("a", "3"), tool("subagent", "", `,'metadata':{'sessionID':'ses_b'}`))),
			export(child2, user2("x", 103, "Errand"), step2(107, `,'cost':1`, write("a", "2"), text("Report")), user2("y", 109, "More"), step2(110, "", write("a", "4"))),
		}, `prompt u build p/m Send
			prompt v build p/m Meanwhile
			usage u s107 {0 0 0 0 0} 1
			edit v /w/a after=1
			edit u /w/a after=2
			edit v /w/a after=3
			edit v /w/a after=4`},
		"a subagent that no call started is nobody's": {[]string{
			export(root1, user1("u", 101, "", text("Go")), step1("u", 102)), export(child1, user1("x", 103, "", text("Errand")), step1("x", 104, write("a", "1"), spent1)),
		}, `prompt u build p/m Go`},
		"a command that runs as a subagent": {[]string{
			export(root2, `{'id':'r','type':'synthetic','time':{'created':105},'metadata':{'childID':'ses_b'}}`, step2(106, "", text("Done"))),
			export(child2, user2("x", 103, `You are a subagent spawned by another session.\nSee to it`), step2(104, "", write("a", "1"))),
		}, `prompt x build p/m See to it
			reply x s106/0 Done
			edit x /w/a after=1`},
		"work after a command whose prompt version 2 dropped": {[]string{export(root2, user2("u", 101, "Go"), step2(102, ""),
			`{'id':'r','type':'synthetic','time':{'created':105},'text':'`+afterCommand+`'}`, step2(106, "", write("a", "1")),
		)}, `prompt u build p/m Go`},
		"a subagent alone": {[]string{export(child1, user1("x", 103, "", text("Errand")), step1("x", 104, write("a", "1"), text("Report")))}, `edit /w/a after=1`},
		"a move": {[]string{export(root2, user2("u", 101, "Go"), step2(102, "", write("a", "1")),
			`{'id':'l','type':'location-switched','time':{'created':103},'location':{'directory':'/w'},'previous':{'location':{'directory':'C:\\old'}}}`,
			step2(104, "", write("a", "2")),
		)}, `prompt u build p/m Go
			edit u C:/old/a after=1
			edit u /w/a after=2`},
		"unknown and damaged parts": {[]string{export(root1, `7`, user1("u", 101, "", text("Go")), `{'id':'n','type':'new','time':{'created':102}}`,
			step1("u", 103, `{'type':'novel'}`, tool("mcp", `'path':[1],'content':{}`, ""), tool("edit", "", ""), text("Yes")),
		)}, `skip a damaged message
			skip a message of the unknown kind "new"
			skip a part of the unknown kind "novel"
			skip a call of edit whose arguments are missing
			prompt u build p/m Go
			reply u t Yes`},
		"cut off": {[]string{whole[:len(whole)-20]}, `skip the end of an export that is cut off or damaged
			prompt u build p/m Go`},
	} {
		t.Run(name, func(t *testing.T) { readAll(t, private(t), c.exports...).expect(t, c.want) })
	}
}

type refusing struct{ heard }

func (*refusing) Event(api.Event) error { return io.ErrClosedPipe }

func TestOpen(t *testing.T) {
	h := private(t)
	for content, want := range map[string]string{
		export(root1, user1("u", 101, "", text("Go"))):                     "ses_a /w false",
		"\ufeff" + export(root2, user2("u", 101, "Go"), step2(102, "")):    "ses_a /w false",
		export(child1+`,'directory':'c:\\w'`, step1("u", 101, spent1)):     "ses_a C:/w true",
		export(`'id':'other','directory':'/w'`):                            "",
		`{"type":"user","sessionId":"ses_a"}` + "\n" + `{"type":"answer"}`: "",
		"": "",
	} {
		open := func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil }
		found, ok := Agent.Archive.Open(h, agents.File{Open: open})
		if got := fmt.Sprint(found.Session, " ", found.Dir, " ", found.Aside); ok != (want != "") || ok && got != want {
			t.Errorf("%s: got %q, %v", content, got, ok)
		} else if ok && !errors.Is(found.Read(new(refusing)), io.ErrClosedPipe) {
			t.Errorf("%s: the listener's error was lost", content)
		}
	}
}
