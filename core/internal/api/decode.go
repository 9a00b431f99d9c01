package api

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"slices"
)

// Decode reads a method's parameters.
func Decode(data []byte, params any) error {
	blame, ok := params.(*BlameParams)
	if !ok {
		return json.Unmarshal(data, params)
	}
	// An editor sends the whole file at each keystroke, and encoding/json would go over it four times: a quarter of that blame.
	// Inside a JSON string these quotes would have backslashes.
	const key = `"contents":"`
	before, rest, _ := bytes.Cut(data, []byte(key))
	if encoded, after, found := bytes.Cut(rest, []byte(`"`)); found {
		contents, err := base64.StdEncoding.AppendDecode([]byte{}, encoded)
		if err == nil && json.Unmarshal(slices.Concat(before, []byte(key+`AA=="`), after), blame) == nil && string(blame.Contents) == "\x00" {
			blame.Contents = contents
			return nil
		}
	}
	return json.Unmarshal(data, params)
}
