package released

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// worded are the fields that hold derived wording in any answer.
var worded = []string{"title", "summary", "message", "mend", "error", "warnings"}

// changes lists how an answer departs from a released one. An object may gain fields. Every value, and every
// list's length and order, must stay, except below the fields named in loose, where only the types must.
// "NAME.*" frees the keys of that field too.
func changes(path string, then, now any, loose []string, exact bool) (found []string) {
	if reflect.TypeOf(then) != reflect.TypeOf(now) {
		return []string{fmt.Sprintf("%s was %#v, and is %#v", path, then, now)}
	}
	switch then := then.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(then)) {
			value, ok := now.(map[string]any)[name]
			if !ok {
				found = append(found, fmt.Sprintf("%s.%s is gone", path, name))
				continue
			}
			if slices.Contains(loose, name+".*") && reflect.TypeOf(then[name]) == reflect.TypeOf(value) {
				continue
			}
			// A model's summary is stored, not derived.
			fields, _ := then[name].(map[string]any)
			pinned := !slices.Contains(loose, name) || name == "summary" && fields["model"] != nil
			found = append(found, changes(path+"."+name, then[name], value, loose, exact && pinned)...)
		}
	case []any:
		now := now.([]any)
		if exact && len(then) != len(now) {
			return []string{fmt.Sprintf("%s had %d items, and has %d", path, len(then), len(now))}
		}
		for i := range min(len(then), len(now)) {
			found = append(found, changes(fmt.Sprintf("%s[%d]", path, i), then[i], now[i], loose, exact)...)
		}
	default:
		if exact && then != now {
			return []string{fmt.Sprintf("%s was %#v, and is %#v", path, then, now)}
		}
	}
	return found
}

// withdrawn lists the released offers that no longer hold. An offer may gain a promise, which follows a " +".
func withdrawn(then, now []string) []string {
	held := map[string]bool{}
	for _, offer := range now {
		plain, _, _ := strings.Cut(offer, " +")
		held[offer], held[plain] = true, true
	}
	return slices.DeleteFunc(slices.Clone(then), func(offer string) bool { return held[offer] })
}

func TestAnAnswerMayOnlyGrow(t *testing.T) {
	for _, c := range []struct {
		then, now string
		passes    bool
	}{
		{`{"a":[{"b":1}]}`, `{"a":[{"b":1,"c":2}],"d":3}`, true},
		{`{"title":"x","summary":{"reasons":["y"]}}`, `{"title":"z","summary":{"reasons":[]}}`, true},
		{`{"a":[{"b":1}]}`, `{"a":[{"b":2}]}`, false},
		{`{"a":[{"b":1}]}`, `{"a":[{"c":1}]}`, false},
		{`{"a":null}`, `{}`, false},
		{`{"a":[]}`, `{"a":null}`, false},
		{`[1,2]`, `[2,1]`, false},
		{`[1]`, `[1,2]`, false},
		{`{"title":"x"}`, `{}`, false},
		{`{"title":"x"}`, `{"title":1}`, false},
		{`{"summary":{"intent":"x","model":"m"}}`, `{"summary":{"intent":"y","model":"m"}}`, false},
	} {
		if found := changes("", decode[any](t, c.then), decode[any](t, c.now), worded, true); (len(found) == 0) != c.passes {
			t.Errorf("from %s to %s: found %q", c.then, c.now, found)
		}
	}
}

func TestOffersMayOnlyGrow(t *testing.T) {
	const types = `export interface Methods {
  "log": { params: Query; result: Log };
}
export interface Query {
  dir: string;
  limit?: number;
}
export interface Log {
  ids: string[];
  next?: Log;
}
`
	const source = "package p\nconst (A = iota; B)\ntype T struct{ F int; g int }\nfunc (t *T) Do(n int) error\n"
	all := func(edit *strings.Replacer) []string {
		return append(methodOffers(edit.Replace(types)), goOffers("p", edit.Replace(source))...)
	}
	for _, c := range []struct {
		old, new string
		passes   bool
	}{
		{"  dir:", "  all?: boolean;\n  dir:", true},
		{"dir:", "dir?:", true},
		{"next?:", "next:", true},
		{"Query", "Filter", true},
		{"g int", "G string", true},
		{"n int", "count int", true},
		{`"log"`, `"list"`, false},
		{"  dir: string;\n", "", false},
		{"limit?:", "limit:", false},
		{"ids:", "ids?:", false},
		{"string[]", "number[]", false},
		{"; B", "; C; B", false},
		{"F int", "f int", false},
		{"n int", "n, m int", false},
	} {
		gone := withdrawn(all(strings.NewReplacer()), all(strings.NewReplacer(c.old, c.new)))
		if (len(gone) == 0) != c.passes {
			t.Errorf("from %q to %q: withdrawn %q", c.old, c.new, gone)
		}
	}
}
