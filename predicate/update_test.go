package predicate

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestUpdateTouchesOnlyWhatChanged(t *testing.T) {
	unknown := []string{"</metadata>", "    <review by=\"qa\"> <b>ok</b>  so far</review>\n    </metadata>"}
	p := queue()
	p.Description, p.Dependencies, p.Tags = "A <fast> queue", []string{"anyio", "apsw"}, nil
	want := sample(t, append(unknown,
		"        <!-- Pinned", "        <dependency>anyio</dependency>\n                <!-- Pinned",
		"</review>", "</review>\n        <description>A &lt;fast&gt; queue</description>",
		"\n\n    <tags>\n        <tag>storage</tag>\n    </tags>", "")...)
	for _, lineEnd := range []string{"\n", "\r\n"} {
		got, err := Update([]byte(strings.ReplaceAll(sample(t, unknown...), "\n", lineEnd)), p)
		if err != nil || string(got) != strings.ReplaceAll(want, "\n", lineEnd) {
			t.Errorf("got %v:\n%s", err, got)
		}
	}
}

func TestContextIsWrittenNested(t *testing.T) {
	old := sample(t, "</decisions>", "</decisions><context><dependencies><!-- new --><dependency>anyio</dependency></dependencies></context>")
	p, _ := Parse([]byte(old))
	p.Author = ""
	got, err := Update([]byte(old), p)
	nested, _, _ := strings.Cut(string(got), "</decisions>")
	if err != nil || strings.Count(string(got), "<context>") != 1 || !strings.Contains(nested, "<!-- new -->") || !strings.Contains(nested, "anyio") {
		t.Errorf("got %v:\n%s", err, got)
	}
}

func TestUpdateRefusesWhatWouldBeInvalid(t *testing.T) {
	p := queue()
	p.Short, p.Tags = "", []string{"two words"}
	if _, err := Update(nil, p); err == nil || !strings.Contains(err.Error(), "<short> is empty") || !strings.Contains(err.Error(), "two words") {
		t.Errorf("got %v", err)
	}
	p = queue()
	p.Long = "\x1b[0m"
	if _, err := Update(nil, p); err == nil || !strings.Contains(err.Error(), "XML cannot hold") {
		t.Errorf("got %v", err)
	}
	if _, err := Update([]byte("<predicate>"), queue()); err == nil {
		t.Error("a broken file was overwritten")
	}
}

func anyPredicate() *rapid.Generator[*Predicate] {
	pieces := rapid.OneOf(
		rapid.SampledFrom([]string{"]]>", "]]", ">", "<![CDATA[", "<", "&amp;", `"`, "'", "\n", "\r", "\r\n", "\t", "  ", "-->", "?>", "\ufffd"}),
		rapid.StringN(1, 4, -1).Filter(func(s string) bool { return illegal(s) < 0 }))
	text := rapid.Map(rapid.SliceOfN(pieces, 0, 8), func(s []string) string { return strings.Join(s, "") })
	filled := text.Filter(func(s string) bool { return collapse(s) != "" })
	return rapid.Custom(func(t *rapid.T) *Predicate {
		p := &Predicate{
			SourceFile: filled.Draw(t, "source"), LastModified: time.UnixMilli(rapid.Int64Range(0, 1<<42).Draw(t, "time")),
			Author: text.Draw(t, "author"), Description: text.Draw(t, "description"),
			OneLiner: filled.Draw(t, "oneLiner"), Short: filled.Draw(t, "short"), Long: filled.Draw(t, "long"),
			Format: rapid.SampledFrom(formats).Draw(t, "format"), Stamp: rapid.SampledFrom([]string{"", `a="b"`}).Draw(t, "stamp"),
			Tags: rapid.SliceOfN(rapid.StringMatching(`[aB0_-]{2,30}`), 0, 3).Draw(t, "tags"),
		}
		for _, l := range p.lists() {
			*l.values = rapid.SliceOfN(rapid.OneOf(text, rapid.SampledFrom([]string{"a", "b", "apsw"})), 0, 4).Draw(t, l.name)
		}
		for _, kind := range rapid.SliceOfN(rapid.SampledFrom(relationshipTypes), 0, 3).Draw(t, "types") {
			p.Relationships = append(p.Relationships, Relationship{Target: filled.Draw(t, "target"), Type: kind, Description: text.Draw(t, "why")})
		}
		return p
	})
}

func TestAnyPredicateRoundTrips(t *testing.T) {
	files := spellings(t)
	starts := []string{"", files["clean"], files["CRLF"], files["UTF-16LE"], files["Latin-1"], files["context beside"], files["namespace"]}
	rapid.Check(t, func(t *rapid.T) {
		data := []byte(rapid.SampledFrom(starts).Draw(t, "start"))
		for range 2 {
			p := anyPredicate().Draw(t, "predicate")
			var err error
			if data, err = Update(data, p); err != nil {
				t.Fatal(err)
			}
			got, problems := Parse(data)
			if problems != nil || !reflect.DeepEqual(got.normal(), p.normal()) {
				t.Fatalf("wrote %+v\nread %+v with %v from\n%s", p, got, problems, data)
			}
			if same, err := Update(data, p); err != nil || string(same) != string(data) {
				t.Fatalf("a second update gave %q, %v", same, err)
			}
		}
	})
}
