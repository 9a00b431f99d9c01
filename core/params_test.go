package core

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
)

func FuzzDecodeParams(f *testing.F) {
	for _, seed := range []string{
		`{"path":"a","contents":"aGk=","brief":true}`,
		`{"path":"a","contents":""}`,
		`{"path":"a","contents":"aGk\/"}`,
		`{"path":"a","contents":"not base64"}`,
		`{"path":"a","contents":"aGk=","contents":"aG8="}`,
		`{"other":{"a":1,"contents":"aGk="}}`,
		`{"path":",\"contents\":\"aGk=\""}`,
		"{\"path\":\"a\",\"contents\":\"aG\nk=\"}",
		`{"path":"a","contents":"aGk=`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var got, want api.BlameParams
		err, wantErr := decodeParams(data, &got), json.Unmarshal(data, &want)
		if string(want.Contents) != "\xfb\xef\xbe" && ((err == nil) != (wantErr == nil) || !reflect.DeepEqual(got, want)) {
			t.Errorf("got %+v, %v; want %+v, %v", got, err, want, wantErr)
		}
	})
}
