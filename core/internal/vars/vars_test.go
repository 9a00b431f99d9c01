package vars

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
)

func TestAStoredVariableWithASecretsNameCanBeFound(t *testing.T) {
	passes, err := Filter([]string{"db_pwd"})
	if err != nil || !passes(api.Tasklet{Vars: map[string]string{"db_pwd": "x"}}) {
		t.Errorf("it is not found: %v", err)
	}
}

func TestName(t *testing.T) {
	for typed, want := range map[string]string{
		"Ticket": "ticket", " AREA_NAME ": "area_name", "ticket-id": "ticket-id", "2fa": "2fa", "Größe": "größe",
		"tokenizer": "tokenizer", "secretary": "secretary", "author": "author", "auth": "auth", "sort-key": "sort-key", "api": "api",
		"review_pass": "review_pass", "needs_auth": "needs_auth", "issue_key": "issue_key",
	} {
		if got, err := Name(typed); got != want || err != nil {
			t.Errorf("Name(%q) = %q, %v", typed, got, err)
		}
	}
	for cause, names := range map[string][]string{
		"empty":             {"", "  "},
		"must start":        {"-", "-flag", "_x"},
		"may hold only":     {"a b", "a.b", "a`b", "a\nb"},
		"looks sensitive: ": strings.Fields("API_KEY apikey auth-token credential Credentials jwt password private_key secret token my_api_key ssh_private_key passwd accessToken token-id password2 db-secrets api__key_2 db_pwd smtp_pass"),
	} {
		for _, name := range names {
			if _, err := Name(name); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("Name(%q) = %v, want %q", name, err, cause)
			}
		}
	}
}

func TestNamesKeepTheirOrder(t *testing.T) {
	if got, err := Names([]string{"Ticket, area", "ticket", "env"}); err != nil || !slices.Equal(got, []string{"ticket", "area", "env"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSet(t *testing.T) {
	var s Set
	if err := s.AddFile("a.json", `{" Area ": " cli\n", "note": ""}`); err != nil {
		t.Fatal(err)
	}
	if err := s.Assign([]string{"URL = a=b,c"}); err != nil {
		t.Fatal(err)
	}
	if want := map[string]string{"area": "cli", "note": "", "url": "a=b,c"}; !maps.Equal(s.Values, want) {
		t.Errorf("got %q", s.Values)
	}
	if got := Missing([]string{"note", "area", "pr"}, s.Values); !slices.Equal(got, []string{"note", "pr"}) {
		t.Errorf("missing %q", got)
	}
	for text, cause := range map[string]string{
		`{"AREA": "x"}`:          "also given in a.json",
		`{"k": "1", "k": "1"}`:   "given twice",
		`["ticket"]`:             "must contain a JSON object",
		`null`:                   "must contain a JSON object",
		`{"n": 1e999}`:           "must be a string",
		`{"n": null}`:            "must be a string",
		`{"n": {"a": "b"}}`:      "must be a string",
		"{\n\"n\": \"1\",\n}":    "line 3",
		`{"n": "1"} {"m": "2"}`:  "invalid JSON",
		"":                       "invalid JSON",
		"{\"n\": \"caf\xe9\"}":   "not UTF-8",
		`{"github_token": "no"}`: "sensitive",
	} {
		if err := s.AddFile("b.json", text); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "b.json") {
			t.Errorf("%q: got %v, want %q", text, err, cause)
		}
	}
}
