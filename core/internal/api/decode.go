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
	// So if it is the last parameter, as the extension has it, it is taken out first.
	before, rest, _ := bytes.Cut(data, []byte(`,"contents":"`))
	if encoded, last := bytes.CutSuffix(rest, []byte(`"}`)); last && bytes.IndexByte(encoded, '\n') < 0 && bytes.IndexByte(encoded, '\r') < 0 {
		contents, err := base64.StdEncoding.AppendDecode([]byte{}, encoded)
		if err == nil && json.Unmarshal(append(slices.Clip(before), `,"contents":""}`...), blame) == nil {
			blame.Contents = contents
			return nil
		}
	}
	return json.Unmarshal(data, params)
}
