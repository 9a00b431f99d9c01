package api

import (
	"encoding/json"
	"reflect"
	"testing"
)

func FuzzDecodeAgreesWithTheLibrary(f *testing.F) {
	for _, seed := range []string{
		`{"path":"a","contents":"aGk=","brief":true}`, `{"path":"a","contents":"aGk="}`, `{"path":"a","contents":""}`, `{,"contents":""}`, `{"x":{"y":1,"contents":"aGk="}`, `{"contents":null}`, `{"contents":"a\/8="}`, `{"contents":"?"}`,
		`{"path":"\"contents\":\"aGk=\""}`, `{"x":{"contents":"aGk="},"contents":"AA=="}`, `{"x":{"contents":"aGk="}}`,
		`{"contents":"aGk=","contents":"AA=="}`, `{"contents":"aGk="`, "{\"contents\":\"aG\nk=\"}",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var got, want BlameParams
		err, wantErr := Decode(data, &got), json.Unmarshal(data, &want)
		if (err == nil) != (wantErr == nil) || err == nil && !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v; want %+v, %v", got, err, want, wantErr)
		}
	})
}
