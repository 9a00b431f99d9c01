package predicate

import (
	"encoding/binary"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

// sample is testdata/queue.xml with pairs of replacements.
func sample(t testing.TB, replacements ...string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/queue.xml")
	if err != nil {
		t.Fatal(err)
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	for i := 0; i < len(replacements); i += 2 {
		if !strings.Contains(text, replacements[i]) {
			t.Fatalf("the sample has no %q", replacements[i])
		}
		text = strings.ReplaceAll(text, replacements[i], replacements[i+1])
	}
	return text
}

func queue() *Predicate {
	return &Predicate{
		SourceFile: "src/queue.py", LastModified: time.Date(2026, 3, 31, 14, 5, 0, 0, time.UTC), Author: "Platform team",
		OneLiner: "Queues the café's orders", Short: "Orders wait in SQLite, so a restart loses none.",
		Long: "## Storage\n\n- One table\n  with an index", Dependencies: []string{"apsw"}, Tags: []string{"storage"},
		Relationships: []Relationship{{Target: "src/till.py", Type: "influences", Description: "The till waits for it"}},
	}
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

const sampleTime = "2026-03-31T14:05:00Z"

// spellings are files that all say the same.
func spellings(t testing.TB) map[string]string {
	tags := "<tags>\n        <tag>storage</tag>\n    </tags>"
	files := map[string]string{
		"clean":          sample(t),
		"BOM":            byteOrderMark + sample(t),
		"CRLF":           sample(t, "\n", "\r\n"),
		"tabs":           sample(t, "    ", "\t"),
		"UTF-16LE":       inUTF16(byteOrderMark+sample(t, "UTF-8", "UTF-16"), binary.LittleEndian),
		"UTF-16BE":       inUTF16(byteOrderMark+sample(t, "UTF-8", "UTF-16"), binary.BigEndian),
		"declared LE":    inUTF16(sample(t, "UTF-8", "UTF-16LE"), binary.LittleEndian),
		"declared BE":    inUTF16(sample(t, "UTF-8", "UTF-16BE"), binary.BigEndian),
		"Latin-1":        sample(t, "UTF-8", "ISO-8859-1", "é", "\xe9"),
		"reference":      sample(t, "é", "&#233;"),
		"inner comment":  sample(t, "café", "ca<!-- sic -->fé"),
		"doctype":        sample(t, "<!-- Reviewed each spring. -->", "<!DOCTYPE predicate>"),
		"no CDATA":       sample(t, "<![CDATA[", "", "]]>", "", ` format="markdown"`, ""),
		"padded CDATA":   sample(t, "<![CDATA[", "\n  <![CDATA[", "]]>", "]]>\n  "),
		"tags first":     sample(t, tags, "", "<metadata>", tags+"<metadata>"),
		"context beside": sample(t, "</decisions>", "", "<context>", "</decisions><context>"),
		"namespace":      sample(t, "<predicate ", `<predicate xmlns="https://predicate.sh/schema/v1" `),
	}
	for _, spelling := range []string{
		"2026-03-31T14:05Z", "2026-03-31 14:05:00", "2026-03-31t14:05:00.000z", "20260331T140500Z", "2026-03-31T16:05:00+02:00",
		"2026-03-31T08:35:00,0-0530", "2026-04-01T00:05:00+10", "\n 2026-03-31 14:05:00 UTC\n",
	} {
		files[spelling] = sample(t, sampleTime, spelling)
	}
	return files
}

func TestSpellingsReadTheSame(t *testing.T) {
	for name, text := range spellings(t) {
		p, problems := Parse([]byte(text))
		if problems != nil || !reflect.DeepEqual(p.normal(), queue().normal()) {
			t.Errorf("%s: got %+v with %v", name, p, problems)
			continue
		}
		if same, err := Update([]byte(text), p); err != nil || string(same) != text {
			t.Errorf("%s: an update without a change gave %q, %v", name, same, err)
		}
	}
}

// faults maps the start of a file's only problem to the file.
func faults(t testing.TB) map[string]string {
	return map[string]string{
		"3 <predicate> has no version":          sample(t, `<predicate version="1.0"`, "<predicate"),
		`3 the version "2"`:                     sample(t, `<predicate version="1.0"`, `<predicate version="2"`),
		"3 the root element is <record>":        sample(t, "predicate", "record"),
		"3 <predicate> is never closed":         sample(t, "</predicate>", ""),
		"4 <sourceFile> is missing":             sample(t, "<sourceFile>src/queue.py</sourceFile>", ""),
		`6 <lastModified> holds "31/03/2026"`:   sample(t, sampleTime, "31/03/2026"),
		`6 <lastModified> holds "2026-02-29`:    sample(t, "03-31", "02-29"),
		"7 <author> appears twice":              sample(t, "<author>", "<author/><author>"),
		"7 <owner> is not in the schema":        sample(t, "author", "owner"),
		"7 the attribute id of <author>":        sample(t, "<author>", `<author id="1">`),
		"7 <author> has id twice":               sample(t, "<author>", `<author id="1" id="2">`),
		"7 the XML is not well-formed":          sample(t, "Platform team", "R & D"),
		"7 XML cannot hold the character":       sample(t, "Platform", "\x1b"),
		"7 </writer> does not close <author>":   sample(t, "</author>", "</writer>"),
		"11 the byte 0xe9 is not UTF-8":         sample(t, "é", "\xe9"),
		"11 <oneLiner> has 151 characters":      sample(t, "Queues the café's orders", strings.Repeat("é", 151)),
		"11 <oneLiner> is empty":                sample(t, "Queues the café's orders", " "),
		"11 <oneLiner> holds the element <b>":   sample(t, "orders<", "<b>orders</b><"),
		"12 <short> has 501 characters":         sample(t, "SQLite", strings.Repeat("😀", 460)),
		`16 the format "rst"`:                   sample(t, "markdown", "rst"),
		"16 the XML is not well-formed":         sample(t, "]]>", ""),
		`31 the relationship type "calls"`:      sample(t, "influences", "calls"),
		"31 <relationship> has no target":       sample(t, `target="src/till.py"`, ""),
		"31 <relationship> has no type":         sample(t, `type="influences"`, ""),
		`36 <tags> holds the loose text "a, b"`: sample(t, "<tags>", "<tags>a, b"),
		`37 the tag "two words"`:                sample(t, ">storage<", ">two words<"),
		`37 the tag "x"`:                        sample(t, ">storage<", ">x<"),
		`37 the tag "xxx`:                       sample(t, ">storage<", ">"+strings.Repeat("x", 31)+"<"),
		"40 there is text outside":              sample(t) + "end",
		"40 <predicate> is a second root":       sample(t) + "<predicate/>",
		"1 the file has no <predicate>":         "",
	}
}

func TestFaultsHaveALineAndAMend(t *testing.T) {
	cases := faults(t)
	cases["2 declarations of entities"] = sample(t, "<!-- Reviewed each spring. -->", `<!DOCTYPE predicate [<!ENTITY e SYSTEM "queue.xml">]>`, "apsw", "&e;")
	cases["1 the file is larger than 1 MiB"] = sample(t, "One table", strings.Repeat("x", MaxSize))
	cases["7 elements are nested more than 32"] = sample(t, "<author>", strings.Repeat("<a>", 100_000))
	cases[`1 the encoding "KOI8-R"`] = sample(t, "UTF-8", "KOI8-R")
	cases[`1 the encoding "UTF-16LE"`] = sample(t, "UTF-8", "UTF-16LE")
	cases["1 the file is UTF-16 without"] = inUTF16(sample(t, "UTF-8", "UTF-16"), binary.LittleEndian)
	for want, text := range cases {
		_, problems := Parse([]byte(text))
		if len(problems) != 1 || !strings.HasPrefix(fmt.Sprint(problems[0].Line, " ", problems[0].Message), want) || problems[0].Mend == "" {
			t.Errorf("want %s, got %#v", want, problems)
		}
	}
}

func TestAllFaultsComeInOneRun(t *testing.T) {
	_, problems := Parse([]byte(sample(t, ">storage<", ">!<", "influences", "calls", sampleTime, "today")))
	var lines []int
	for _, p := range problems {
		lines = append(lines, p.Line)
	}
	if !reflect.DeepEqual(lines, []int{6, 31, 37}) {
		t.Errorf("got %v", problems)
	}
}

func TestPaths(t *testing.T) {
	for _, source := range []string{"a.py", "src/.env", "a/b.predicate"} {
		if got, ok := SourceOf(PathOf(source)); !ok || got != source {
			t.Errorf("%s came back as %s", source, got)
		}
	}
	for _, file := range []string{"a.py", "a.predicate", ".predicate", "src/..predicate", "....predicate"} {
		if source, ok := SourceOf(file); ok {
			t.Errorf("%s is taken for the predicate of %s", file, source)
		}
	}
}

// FuzzParse holds that nothing panics, and that any valid file can be updated and read back.
func FuzzParse(f *testing.F) {
	for _, files := range []map[string]string{spellings(f), faults(f)} {
		for _, text := range files {
			f.Add([]byte(text))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		p, problems := Parse(data)
		if p == nil && errorsIn(problems) == nil {
			t.Fatal("the file was refused without an error")
		}
		if errorsIn(problems) != nil {
			return
		}
		p.Tradeoffs, p.Stamp = append(p.Tradeoffs, "added"), "added"
		updated, err := Update(data, p)
		if err != nil {
			t.Fatal(err)
		}
		if again, _ := Parse(updated); !reflect.DeepEqual(again.normal(), p.normal()) {
			t.Fatalf("wrote %+v, read %+v", p, again)
		}
	})
}
