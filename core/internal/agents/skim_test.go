package agents

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"
)

type sample struct {
	Text  string          `json:"text"`
	Maybe *string         `json:"maybe"`
	Flag  bool            `json:"flag"`
	Count int             `json:"count"`
	Time  time.Time       `json:"time"`
	Raw   json.RawMessage `json:"raw"`
	List  []sample        `json:"list"`
}

func TestSkimReadsAsDecodeDoes(t *testing.T) {
	for _, data := range []string{
		`{}`, ` { "text" : "a" , "flag" : true , "count" : -12 } `,
		`{"text":"a\n\t\"\\\/\u00e9\ud83d\ude00\ud83d","maybe":""}`, "{\"text\":\"\xff\"}", `{"text":"\\","maybe":null}`,
		`{"other":{"text":"}]\"","list":[[1e3,null]]},"raw":[{"a":"\\"}],"time":"2026-03-14T09:00:00.5Z"}`,
		`{"list":[{"text":"a"},{"list":[{"count":1}]}],"text":"first","text":"last"}`,
		`{"text":7,"flag":"yes","count":"1","list":{"a":1}}`,
	} {
		var got, want sample
		Decode([]byte(data), &want)
		if !Skim([]byte(data), &got) || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", data, got, want)
		}
		for end := range len(data) - 1 {
			if Skim([]byte(data[:end]), new(sample)) {
				t.Errorf("%s is taken to be whole", data[:end])
			}
		}
	}
	for _, data := range []string{`hello`, `{}{}`, "{}\x00", `{"text":"cut{"text":"next"}`, `{"text" "a"}`, `{"text":"a",}`} {
		if Skim([]byte(data), new(sample)) {
			t.Errorf("%s is taken to be JSON", data)
		}
	}
}

func FuzzSkim(f *testing.F) {
	f.Add([]byte(`{"list":[{"text":"a\u00e9\\"}],"raw":{"a":[1]},"maybe":"b"}`))
	f.Add([]byte(`"a\n\u00e9\ud83d\ude00"`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if whole := Skim(data, new(sample)); !whole && json.Valid(data) {
			t.Errorf("%s is refused", data)
		}
		var got, want string
		if Skim(data, &got); json.Unmarshal(data, &want) == nil && got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestSkimReadsAnOffsetWithoutAColon(t *testing.T) {
	var got sample
	if Skim([]byte(`{"time":"2026-03-14T09:00:00.5+0130"}`), &got); Stamp(got.Time) != "2026-03-14T07:30:00.500Z" {
		t.Errorf("got %v", got.Time)
	}
}
