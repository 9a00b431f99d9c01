package share_test

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tracelet/tracelet/core"
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

// forge serves one repository through git's HTTP backend. The user "writer" may push, and "reader" only fetch.
type forge struct {
	url string
	// dropping makes it hang up on a push, and silent never answer.
	dropping, silent atomic.Bool
}

const forgePassword = "open-sesame"

func newForge(p *coretest.Project) *forge {
	for _, name := range []string{"http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY", "GIT_ASKPASS", "SSH_ASKPASS"} {
		p.Setenv(name, "")
	}
	root := p.TempDir()
	p.Git("clone", "--quiet", "--bare", ".", filepath.Join(root, "app.git"))
	git, err := exec.LookPath("git")
	p.Check(err)
	backend := &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, InheritEnv: []string{"HOME", "GIT_CONFIG_NOSYSTEM"},
		Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=member"},
	}
	f, closing := &forge{}, make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		switch pushing := strings.Contains(r.URL.String(), "git-receive-pack"); {
		case f.silent.Load():
			<-closing
		case len(r.Header.Values("Authorization")) > 1:
			http.Error(w, "duplicate header", http.StatusBadRequest)
		case password != forgePassword:
			w.Header().Set("WWW-Authenticate", `Basic realm="forge"`)
			w.WriteHeader(http.StatusUnauthorized)
		case pushing && user != "writer":
			http.Error(w, "read-only", http.StatusForbidden)
		case pushing && r.Method == http.MethodPost && f.dropping.Load():
			panic(http.ErrAbortHandler)
		default:
			backend.ServeHTTP(w, r)
		}
	}))
	p.Cleanup(func() { close(closing); server.Close() })
	f.url = server.URL + "/app.git"
	return f
}

func header(user string) string {
	return "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+forgePassword))
}

// clone sets a checkout up as a CI job does, with its credentials in the repository's own configuration.
func (f *forge) clone(p *coretest.Project, user string) *coretest.Project {
	dir, err := filepath.EvalSymlinks(p.TempDir())
	p.Check(err)
	p.Git("clone", "--quiet", "--config", "user.name="+user, "--config", "http."+f.url+".extraheader="+header(user), f.url, dir)
	clone := &coretest.Project{TB: p.TB, Where: api.Where{Dir: filepath.ToSlash(dir)}, Core: core.New(watched(p.TB)), Prompts: p.Prompts}
	p.Cleanup(clone.Core.Close)
	return clone
}

// watchful fails a test when a command line holds a credential.
type watchful struct {
	host.System
	t testing.TB
}

func watched(t testing.TB) host.Host {
	h := oshost.New()
	h.System = watchful{h.System, t}
	return h
}

func (w watchful) Run(command host.Command) (host.Output, error) {
	if line := strings.Join(command.Args, " "); strings.Contains(line, forgePassword) || strings.Contains(line, "Basic") {
		w.t.Errorf("a credential is on the command line: %s", line)
	}
	return w.System.Run(command)
}

func syncNow(p *coretest.Project) api.Synced {
	p.Helper()
	return coretest.Call[api.Synced](p, "sync", api.SyncParams{Where: p.Where})
}

func syncFails(p *coretest.Project, want string) {
	p.Helper()
	_, failure := coretest.Try[api.Synced](p, "sync", api.SyncParams{Where: p.Where})
	if failure == nil || !strings.Contains(failure.Message, want) || strings.Contains(failure.Message, "\n") || strings.Contains(failure.Message, forgePassword) {
		p.Errorf("got %v, want one line with %q and no password", failure, want)
	}
}

func ship(p *coretest.Project, session, prompt, text string) string {
	id := p.Say(session, prompt, text)
	p.Commit(prompt)
	p.Git("push", "--quiet")
	return id
}

func TestSyncOverHTTP(t *testing.T) {
	p := coretest.New(t)
	f := newForge(p)
	author := f.clone(p, "writer")
	first := ship(author, "s", "Add the cart", "# by hand\n"+coretest.Total+coretest.Describe)
	f.dropping.Store(true)
	syncFails(author, "cannot push to origin")
	f.dropping.Store(false)
	rehearsed := coretest.Call[api.Synced](author, "sync", api.SyncParams{Where: author.Where, DryRun: true})
	p.Equal([]int{len(rehearsed.Tasklets), len(rehearsed.Files)}, []int{1, 2})
	p.Equal(syncNow(author).Sent, 1)

	reader := f.clone(author, "reader")
	p.Equal(syncNow(reader).Received, 1)
	p.Equal(reader.Survival(first), author.Survival(first))
	p.Equal(coretest.Call[api.Sessions](reader, "sessions", reader.Where), coretest.Call[api.Sessions](author, "sessions", author.Where))
	p.Equal(coretest.Call[api.Commits](reader, "commits", reader.Where), coretest.Call[api.Commits](author, "commits", author.Where))
	p.Equal(coretest.Call[api.Hits](reader, "search", api.SearchParams{Where: reader.Where, Query: "cart"}).Total, 1)
	health := coretest.Call[api.Health](reader, "verify", reader.Where)
	p.Equal([]int{health.Tasklets, len(health.Problems)}, []int{1, 0})

	coretest.Call[api.Forgot](reader, "forget", api.ForgetParams{Where: reader.Where, ID: first})
	syncFails(reader, "403")
	coretest.Call[api.Synced](reader, "sync", api.SyncParams{Where: reader.Where, FetchOnly: true})
	p.Equal(coretest.Call[api.Shown](reader, "show", api.ShowParams{Where: reader.Where, ID: first}).Absent, api.AbsenceForgotten)

	// The same header from the user's global settings must not be sent twice.
	author.Git("config", "--remove-section", "http."+f.url)
	author.Git("config", "--global", "http.extraheader", header("writer"))
	syncNow(author)
	author.Git("config", "--global", "--unset", "http.extraheader")
	syncFails(author, "cannot reach origin")
	author.Git("config", "credential.helper", "!f() { echo username=writer; echo password="+forgePassword+"; }; f")
	syncNow(author)
	author.Git("config", "--unset", "credential.helper")
	author.Git("remote", "set-url", "origin", strings.Replace(f.url, "://", "://writer:"+forgePassword+"@", 1))
	p.Equal(syncNow(author), api.Synced{Remote: "origin", Default: true})

	f.silent.Store(true)
	author.Git("config", "tracelet.share.timeout", "1")
	syncFails(author, "did not finish within 1s")
}

// aged reports another version of git than the real one's.
type aged struct {
	host.System
	version string
}

func (a aged) Run(command host.Command) (host.Output, error) {
	if command.Args[len(command.Args)-1] == "version" {
		return host.Output{Stdout: []byte("git version " + a.version + "\n")}, nil
	}
	return a.System.Run(command)
}

func TestSyncNamesAGitThatIsTooOld(t *testing.T) {
	p := coretest.New(t)
	const tooOld, accepted = "sync needs git 2.31 or later, and the one on PATH is ", "there is no remote"
	for version, want := range map[string]string{
		"2.30.2": tooOld + "2.30.2", "2.4.0": tooOld, "1.99.0": tooOld, "2.24.3 (Apple Git-128)": tooOld,
		"2.31.0.windows.1": accepted, "3.0.0": accepted, "unknown": accepted,
	} {
		h := oshost.New()
		h.System = aged{h.System, version}
		clone := &coretest.Project{TB: t, Where: p.Where, Core: core.New(h)}
		syncFails(clone, want)
		clone.Core.Close()
	}
}

func TestForgettingLosesNothingThatIsAppendedMeanwhile(t *testing.T) {
	const writers, replies = 3, 30
	p := coretest.New(t)
	id := p.Say("s", "regrettable", "# by hand\n"+coretest.Total)
	p.Say("s", "Another thing", "")
	var running sync.WaitGroup
	for writer := range writers {
		other := &coretest.Project{TB: t, Where: p.Where, Core: core.New(oshost.New())}
		t.Cleanup(other.Core.Close)
		running.Go(func() {
			for n := range replies {
				for prompt, text := range []string{"regrettable", "kept"} {
					other.Prompts = prompt + 1
					other.Record("s", api.Event{Event: api.EventReply, Text: fmt.Sprint(text, writer, n)})
				}
				if writer == 0 && n == replies/3 {
					coretest.Call[api.Forgot](other, "forget", api.ForgetParams{Where: p.Where, ID: id})
				}
			}
		})
	}
	running.Wait()
	history := coretest.Call[api.History](p, "history", api.HistoryParams{Where: p.Where, Session: "s"})
	p.Equal(strings.Count(history.Turns[1].Reply, "kept"), writers*replies)
	p.Equal([]string{history.Turns[0].Title, history.Turns[0].Reply}, slices.Concat([]string{"(forgotten)", ""}, history.Warnings))
	p.Check(filepath.WalkDir(filepath.Join(p.Dir, ".git", "tracelet"), func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "regrettable") {
			t.Errorf("%s still holds the text", path)
		}
		return err
	}))
}
