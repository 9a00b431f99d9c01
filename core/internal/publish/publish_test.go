package publish

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/config"
	"github.com/tracelet/tracelet/core/internal/repo"
)

const secret = "ghp_" + "R8s2kL0vXq4mN7pZ1aB5cD9eF3gH6jK2wY4t"

// filterOf gives the filter of a repository with these settings of its own and of its user.
func filterOf(t *testing.T, shared, personal string) (*Filter, error) {
	t.Helper()
	home, root := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, ".gitconfig"))
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(exec.Command("git", "init", "--quiet", root).Run())
	must(os.MkdirAll(filepath.Dir(filepath.Join(root, config.File)), 0o755))
	must(os.WriteFile(filepath.Join(root, config.File), []byte(shared), 0o644))
	must(os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(personal), 0o644))
	h := oshost.New()
	r, err := repo.Discover(h, filepath.ToSlash(root))
	must(err)
	return For(config.NewReader(h), r)
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"[redact]\npatterns = a\n":             ":2: redact.patterns: there is no such setting",
		"[share]\npattern = a\n":               ":2: share.pattern: there is no such setting",
		"[redact]\npattern = 'a+'\n":           ":2: redact.pattern: the ' and ' around",
		"[redact]\npattern = “a+”\n":           ":2: redact.pattern: the “ and ” around",
		"[redact]\npattern = /a+/\n":           ":2: redact.pattern: the / and / around",
		"[redact]\npattern = a+\u00a0\n":       ":2: redact.pattern: the pattern has an invisible",
		"[redact]\npattern = #[0-9]+\n":        ":2: redact.pattern: the pattern is empty",
		"[redact]\npattern = a\npattern = (\n": ":3: redact.pattern: the pattern cannot be read",
	} {
		if _, err := filterOf(t, text, ""); err == nil || !strings.HasPrefix(err.Error(), config.File) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestPatternsOfBothSourcesApply(t *testing.T) {
	f, err := filterOf(t, "[redact]\npattern = \\bacme-\\\\d+\n", "[tracelet \"redact\"]\npattern = falcon\n")
	if err != nil {
		t.Fatal(err)
	}
	text := "acme-1 falcon " + f.Home + "/a"
	if got := f.Text(text); got != "[REDACTED] [REDACTED] ~/a" {
		t.Errorf("as prose: %q", got)
	}
	if got := f.Code(text); got != "[REDACTED] [REDACTED] "+f.Home+"/a" {
		t.Errorf("as code: %q", got)
	}
}

func TestANameCanMakeAValueSecret(t *testing.T) {
	got := Plain("").Vars(map[string]string{"db_pwd": "two words", "ticket": "PAY-12"})
	if want := map[string]string{"db_pwd": "[REDACTED]", "ticket": "PAY-12"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

// fill puts the secret in every text of a value, but for the fields that are named.
func fill(v reflect.Value, spared string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString("see " + secret)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), spared)
	case reflect.Map:
		v.Set(reflect.ValueOf(map[string]string{"note": secret, secret: "note"}))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), spared)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && !strings.Contains(spared, " "+field.Name+" ") {
				fill(value, spared)
			}
		}
	default:
	}
}

// A field that is added to a tasklet must be redacted, or be named here as one that holds nobody's words.
func TestEveryTextOfATaskletIsRedacted(t *testing.T) {
	var original api.Tasklet
	fill(reflect.ValueOf(&original).Elem(), " ID SessionID PromptID Type Timestamp Source Absent Before After Commits ")
	before, _ := json.Marshal(original)
	safe, _ := json.MarshalIndent(Plain("").Tasklet(original), "", " ")
	for line := range strings.Lines(string(safe)) {
		if strings.Contains(line, secret[:12]) {
			t.Errorf("left: %s", line)
		}
	}
	if after, _ := json.Marshal(original); string(after) != string(before) {
		t.Error("the original was changed")
	}
}
