package rank

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
)

var documents = []Document{
	{Prompts: []api.Prompt{{Text: "tidy up", Reply: strings.Repeat("Many files moved. ", 200) + "Uploads are retried by the gateway."}}},
	{Title: "Retry an upload", Prompts: []api.Prompt{{Text: "retry an upload"}}, Paths: []string{"net/client.py"}, IDs: []string{"9f2c41ab77"}},
	{Prompts: []api.Prompt{{Text: "the key is xsk-live-4821, 密码在这里", Commands: []api.Command{{Text: "make deploy"}}}}},
}

func TestRank(t *testing.T) {
	for query, want := range map[string]string{
		"why do we retry uploads?":   "1 0",
		"retrying upload gateway":    "0 1?",
		"retry deploy":               "",
		"what is the gateway's port": "0?",
		"SK-live-4821":               "2",
		"sk-live-9999":               "",
		"密码":                         "2",
		"deploying":                  "2",
		"client.py":                  "1",
		"9f2c41ab":                   "1",
		"9f2c":                       "",
		"the key":                    "2",
		"an":                         "1 0",
		"":                           "0 1 2",
	} {
		var got []string
		for _, m := range Parse(query).Rank(documents, len(documents)) {
			got = append(got, fmt.Sprint(m.Index, map[bool]string{true: "?"}[m.Partial]))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", query, got, want)
		}
	}
}

func TestSnippet(t *testing.T) {
	if got := Parse("who retries an upload").Snippet(documents[0]); !strings.HasSuffix(got, "Uploads are retried by the gateway.") || len(got) > 130 {
		t.Errorf("got %q", got)
	}
}

func TestATurnWithOneWordOfAQuestionIsListed(t *testing.T) {
	turns := []Document{
		{Prompts: []api.Prompt{{Text: "Keep sessions using memcached"}}},
		{Prompts: []api.Prompt{{Text: "Move sessions to Postgres, memcached loses them"}}},
		{Prompts: []api.Prompt{{Text: "Fix the footer"}}},
	}
	for _, query := range []string{"why did we stop using memcached?", "stop using memcached"} {
		if got := Parse(query).Rank(turns, len(turns)); len(got) != 2 || got[1].Index != 1 {
			t.Errorf("%q: got %v", query, got)
		}
	}
}
