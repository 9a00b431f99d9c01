package diff

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain fixes the seed; -rapid.seed and -rapid.checks still override it.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// fragments are few, so that lines made of them repeat and resemble each other.
var fragments = []string{
	"\n", "\n", "\n", "\n\t", "\n\t\t", "\n}\n", "\n\t}\n", "\n\n", " {\n", "(", ")", ", ", ";", " ", "'", `"`, "// ", "* ",
	"a", "b", "total", "return err", "someRatherLongIdentifier", " = ", " => ", "é",
}

// drawVersions returns a text and the result of a few edits to it.
func drawVersions(t *rapid.T) (old, new string) {
	pieces := rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 12)
	chunks := rapid.SliceOfN(pieces, 0, 20).Draw(t, "old")
	text := slices.Concat(chunks...)
	old = strings.Join(text, "")
	for range rapid.IntRange(0, 6).Draw(t, "edits") {
		from := rapid.IntRange(0, len(text)).Draw(t, "from")
		to := rapid.IntRange(from, len(text)).Draw(t, "to")
		run := slices.Clone(text[from:to])
		switch rapid.SampledFrom([]string{"insert", "replace", "move", "copy"}).Draw(t, "edit") {
		case "insert":
			text = slices.Insert(text, from, pieces.Draw(t, "inserted")...)
		case "replace":
			text = slices.Replace(text, from, to, pieces.Draw(t, "replacement")...)
		case "move":
			text = slices.Delete(text, from, to)
			fallthrough
		case "copy":
			text = slices.Insert(text, rapid.IntRange(0, len(text)).Draw(t, "at"), run...)
		}
	}
	return old, strings.Join(text, "")
}

func TestInvariants(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		old, new := drawVersions(t)
		checkInvariants(t, []byte(old), []byte(new))
	})
}

func FuzzInvariants(f *testing.F) {
	f.Add([]byte("f(a, 'b');\n}\n"), []byte("f(\n\ta,\n\t\"b\",\n)\n}"))
	f.Add([]byte("// one two\n// three\n"), []byte("/*\n * one\n */\n(x) => `${x}`\\\n"))
	f.Add([]byte("\xff\xfea\x00\n\x00"), []byte("\x00"))
	f.Fuzz(func(t *testing.T, old, new []byte) { checkInvariants(t, old, new) })
}

func TestMyersFindsALongestSubsequence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sequence := rapid.SliceOfN(rapid.Uint64Range(0, 4), 0, 40)
		a, b := sequence.Draw(t, "a"), sequence.Draw(t, "b")
		p := newPairing(len(b))
		myers(a, b, gap{0, len(a), 0, len(b)}, p)
		found, last := 0, int32(none)
		for j, i := range p {
			if i == none {
				continue
			}
			if i <= last || a[i] != b[j] {
				t.Fatalf("not a common subsequence: %v", p)
			}
			found, last = found+1, i
		}
		longest := make([]int, len(b)+1)
		for _, x := range a {
			above := slices.Clone(longest)
			for j, y := range b {
				if longest[j+1] = max(longest[j], above[j+1]); x == y {
					longest[j+1] = above[j] + 1
				}
			}
		}
		if found != longest[len(b)] {
			t.Fatalf("paired %d elements, want %d", found, longest[len(b)])
		}
	})
}

type failer interface {
	Fatalf(format string, args ...any)
}

func checkInvariants(t failer, oldContent, newContent []byte) {
	old, new := Parse(oldContent), Parse(newContent)
	got := Align(old, new)
	fail := func(format string, args ...any) {
		t.Fatalf("%s\nold %.2000q\nnew %.2000q", fmt.Sprintf(format, args...), oldContent, newContent)
	}
	if len(got.Links) != new.Len() || len(got.Gone) != old.Len() {
		fail("%d links and %d gone flags", len(got.Links), len(got.Gone))
	}
	gone, last := slices.Repeat([]bool{true}, old.Len()), int32(0)
	uses := make([]int, old.Len())
	for j, link := range got.Links {
		if link.From < 0 || link.From > link.To || int(link.To) > old.Len() || link.Kind != New && link.From == link.To {
			fail("line %d: %v is out of range", j, link)
		}
		if link.Kind == Same && (link.To != link.From+1 || !bytes.Equal(old.Line(int(link.From)), new.Line(j))) {
			fail("line %d is not the same as %v", j, link)
		}
		if link.Kind == Same || link.Kind == Reformatted {
			if link.From < last {
				fail("line %d: %v is out of order", j, link)
			}
			last = link.To - 1
		}
		if link.Kind == New {
			continue
		}
		var source []byte
		for i := link.From; i < link.To; i++ {
			gone[i] = gone[i] && link.Kind == Edited
			uses[i]++
			source = append(source, old.Line(int(i))...)
		}
		if link.Kind != Edited && !bytes.Contains(letters(source), letters(new.Line(j))) {
			fail("line %d has words that %v lacks", j, link)
		}
	}
	for j, link := range got.Links {
		if link.Kind == Same && new.Weight(j) > 0 && uses[link.From] > 1 && countSame(got.Links, link) > 1 {
			fail("line %d shares its source with a copy", j)
		}
	}
	if !slices.Equal(gone, got.Gone) {
		fail("Gone is %v, want %v", got.Gone, gone)
	}
	if again := Align(old, new); !reflect.DeepEqual(got, again) {
		fail("a second run differs")
	}
	for j, link := range Align(new, Parse(newContent)).Links {
		if link != (Link{Same, int32(j), int32(j + 1)}) {
			fail("line %d aligns with itself as %v", j, link)
		}
	}

	wanted := make([]bool, new.Len())
	for j := range wanted {
		wanted[j] = j%7 != 6
	}
	for j, link := range Moves(old, got.Gone, new, wanted) {
		if link.Kind != New && (link.Kind != Moved || !wanted[j] || slices.Contains(got.Gone[link.From:link.To], false)) {
			fail("Moves links line %d to %v", j, link)
		}
	}

	hunks, added, removed := Unified(old, new)
	if patched := applyHunks(t, linesOf(old), hunks); !slices.Equal(patched, linesOf(new)) || added-removed != new.Len()-old.Len() {
		fail("+%d -%d does not give the new text:\n%s", added, removed, hunks)
	}
}

func countSame(links []Link, link Link) (count int) {
	for _, other := range links {
		if other == link {
			count++
		}
	}
	return count
}

func letters(line []byte) []byte {
	return slices.DeleteFunc(slices.Clone(line), func(c byte) bool { return !isLetterOrDigit(c) })
}

func linesOf(t *Text) (lines []string) {
	for i := range t.Len() {
		lines = append(lines, string(t.Line(i)))
	}
	return lines
}

func applyHunks(t failer, old []string, hunks string) (patched []string) {
	at := 0
	for line := range strings.Lines(hunks) {
		switch sign, text := line[0], line[1:len(line)-1]; sign {
		case '@':
			start, count, _ := strings.Cut(strings.Fields(line)[1][1:], ",")
			from, err := strconv.Atoi(start)
			if err != nil {
				t.Fatalf("hunk header %q: %v", line, err)
			}
			if count != "0" {
				from--
			}
			patched, at = append(patched, old[at:from]...), from
		case '+':
			patched = append(patched, text)
		default:
			if old[at] != text {
				t.Fatalf("the hunk has %q where the text has %q", text, old[at])
			}
			if at++; sign == ' ' {
				patched = append(patched, text)
			}
		}
	}
	return append(patched, old[at:]...)
}
