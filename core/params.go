package core

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
)

// decodeParams is json.Unmarshal, but for an editor's text. That comes with every keystroke,
// and the three passes that encoding/json makes over a string would be a fifth of the call.
func decodeParams(data []byte, into any) error {
	const key = `,"contents":"`
	blame, isBlame := into.(*api.BlameParams)
	before, rest, found := bytes.Cut(data, []byte(key))
	encoded, after, closed := bytes.Cut(rest, []byte(`"`))
	if isBlame && found && closed && !bytes.ContainsRune(encoded, '\n') && !bytes.ContainsRune(encoded, '\r') {
		// A stand-in shows that the key is the field, and not repeated or within another value.
		const standIn = "\xfb\xef\xbe"
		contents, err := base64.StdEncoding.AppendDecode([]byte{}, encoded)
		if err == nil && json.Unmarshal(slices.Concat(before, []byte(key+`++++"`), after), blame) == nil && string(blame.Contents) == standIn {
			blame.Contents = contents
			return nil
		}
		*blame = api.BlameParams{}
	}
	return json.Unmarshal(data, into)
}
