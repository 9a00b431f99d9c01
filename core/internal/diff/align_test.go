package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// example is an old text and a new one whose lines each begin with the link
// they should get and a bar: "N|" for New, or the first letter of another kind
// and the old lines counted from 1, as in "S3|" or "R2-4|". The first line break
// of both texts is dropped.
type example struct{ name, old, new string }

func (e example) texts() (old, new *Text, want []string) {
	var content strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(e.new, "\n")) {
		tag, text, _ := strings.Cut(line, "|")
		want = append(want, strings.TrimSpace(tag))
		content.WriteString(text)
	}
	return parse(strings.TrimPrefix(e.old, "\n")), parse(content.String()), want
}

func parse(content string) *Text { return Parse([]byte(content)) }

func tag(link Link) string {
	letter := strings.ToUpper(link.Kind.String()[:1])
	switch {
	case link.Kind == New:
		return letter
	case link.To == link.From+1:
		return fmt.Sprintf("%s%d", letter, link.To)
	}
	return fmt.Sprintf("%s%d-%d", letter, link.From+1, link.To)
}

func expectLinks(t *testing.T, new *Text, links []Link, want []string) {
	t.Helper()
	for j, link := range links {
		if tag(link) != want[j] {
			t.Errorf("line %d %q is %s, want %s", j+1, new.Line(j), tag(link), want[j])
		}
	}
}

func expectAlignments(t *testing.T, examples []example) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			old, new, want := e.texts()
			expectLinks(t, new, Align(old, new).Links, want)
		})
	}
}

func TestNewLinesNameWhatTheyReplaced(t *testing.T) {
	got := Align(
		parse("first()\nsleep(delay)\nretry = true\nmiddle()\nlast()\n"),
		parse("first()\nawait backoff\nmiddle()\nlog.flush\nlast()\n"),
	)
	if want := []Link{{Same, 0, 1}, {New, 1, 3}, {Same, 3, 4}, {New, 4, 4}, {Same, 4, 5}}; !slices.Equal(got.Links, want) {
		t.Errorf("links are %v, want %v", got.Links, want)
	}
	if want := []bool{false, true, true, false, false}; !slices.Equal(got.Gone, want) {
		t.Errorf("Gone is %v, want %v", got.Gone, want)
	}
}

func TestLineEndsAndEncodingsAreNoChange(t *testing.T) {
	got := Align(parse("a\r\nb\r\n"), parse("\xff\xfea\x00\n\x00b\x00"))
	if want := []Link{{Same, 0, 1}, {Same, 1, 2}}; !slices.Equal(got.Links, want) {
		t.Errorf("links are %v, want %v", got.Links, want)
	}
}

func TestEdits(t *testing.T) {
	expectAlignments(t, []example{
		{"a changed default", "def fetch(url, timeout=3):", "E1|def fetch(url, timeout=5):"},
		{"a renamed variable", "userName := lookup(id)", "E1|user_full_name := lookup(id)"},
		{"one token of three", "x = alpha", "E1|x = somethingElseEntirely"},
		{"an added remark", "n += 1", "E1|n += 1 // the header is counted as a row too"},
		{"a script without spaces", "// 读取配置文件并返回", "E1|// 读取配置目录并返回"},
		{"an unrelated line", "const rows = await db.query(sql);", "N|const { width } = measure(canvas);"},
		{"a shared keyword", "return cache[key]", "N|return errors.New(message)"},
		{"the likelier of two candidates", "send(order, customer.email)", `
N |send(invoice, customer.address, copy)
E1|send(order, customer.email, copy)`},
		{"several lines in order", `
width = box.right - box.left
unused = None
height = box.bottom - box.top`, `
E1|width = abs(box.right - box.left)
N |print("measuring")
E3|height = abs(box.bottom - box.top)`},
		{"chance likeness in a rewritten block", `
file := open(path)
defer file.Close()
return true
scan(file)
buffer.Reset()`, `
N|conn := pool.Take(ctx)
N|limit -= 1
N|return err
N|go ping(conn)
N|wg.Wait()`},
		{"a like line in another gap", `
limit = settings.limit + 1
start()
stop()`, `
S2|start()
S3|stop()
N |limit = settings.limit + 2`},
	})
}
