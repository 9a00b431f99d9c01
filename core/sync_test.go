package core_test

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
)

// forge serves one repository through git's HTTP backend. The user "writer" may push, and "reader" only fetch.
type forge struct {
	url string
	// dropping makes it hang up on a push, and silent never answer.
	dropping, silent atomic.Bool
}

const forgePassword = "open-sesame"

func newForge(p *project) *forge {
	for _, name := range []string{"http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY", "GIT_ASKPASS", "SSH_ASKPASS"} {
		p.Setenv(name, "")
	}
	root := p.TempDir()
	p.git("clone", "--quiet", "--bare", ".", filepath.Join(root, "app.git"))
	git, err := exec.LookPath("git")
	p.check(err)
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
func (f *forge) clone(p *project, user string) *project {
	dir, err := filepath.EvalSymlinks(p.TempDir())
	p.check(err)
	p.git("clone", "--quiet", "--config", "user.name="+user, "--config", "http."+f.url+".extraheader="+header(user), f.url, dir)
	clone := &project{TB: p.TB, Where: api.Where{Dir: filepath.ToSlash(dir)}, core: core.New(watched(p.TB)), prompts: p.prompts}
	p.Cleanup(clone.core.Close)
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

func (p *project) sync() api.Synced {
	p.Helper()
	return call[api.Synced](p, "sync", api.SyncParams{Where: p.Where})
}

func (p *project) syncFails(want string) {
	p.Helper()
	_, failure := try[api.Synced](p, "sync", api.SyncParams{Where: p.Where})
	if failure == nil || !strings.Contains(failure.Message, want) || strings.Contains(failure.Message, "\n") || strings.Contains(failure.Message, forgePassword) {
		p.Errorf("got %v, want one line with %q and no password", failure, want)
	}
}

func (p *project) ship(session, prompt, text string) string {
	id := p.say(session, prompt, text)
	p.commit(prompt)
	p.git("push", "--quiet")
	return id
}

func TestSyncOverHTTP(t *testing.T) {
	p := newProject(t)
	f := newForge(p)
	author := f.clone(p, "writer")
	first := author.ship("s", "Add the cart", "# by hand\n"+total+describe)
	f.dropping.Store(true)
	author.syncFails("cannot push to origin")
	f.dropping.Store(false)
	rehearsed := call[api.Synced](author, "sync", api.SyncParams{Where: author.Where, DryRun: true})
	p.equal([]int{len(rehearsed.Tasklets), len(rehearsed.Files)}, []int{1, 2})
	p.equal(author.sync().Sent, 1)

	reader := f.clone(author, "reader")
	p.equal(reader.sync().Received, 1)
	p.equal(reader.survival(first), author.survival(first))
	p.equal(call[api.Sessions](reader, "sessions", reader.Where), call[api.Sessions](author, "sessions", author.Where))
	p.equal(call[api.Commits](reader, "commits", reader.Where), call[api.Commits](author, "commits", author.Where))
	p.equal(call[api.Hits](reader, "search", api.SearchParams{Where: reader.Where, Query: "cart"}).Total, 1)
	health := call[api.Health](reader, "verify", reader.Where)
	p.equal([]int{health.Tasklets, len(health.Problems)}, []int{1, 0})

	call[api.Forgot](reader, "forget", api.ForgetParams{Where: reader.Where, ID: first})
	reader.syncFails("403")
	call[api.Synced](reader, "sync", api.SyncParams{Where: reader.Where, FetchOnly: true})
	p.equal(call[api.Shown](reader, "show", api.ShowParams{Where: reader.Where, ID: first}).Absent, api.AbsenceForgotten)

	// The same header from the user's global settings must not be sent twice.
	author.git("config", "--remove-section", "http."+f.url)
	author.git("config", "--global", "http.extraheader", header("writer"))
	author.sync()
	author.git("config", "--global", "--unset", "http.extraheader")
	author.syncFails("cannot reach origin")
	author.git("config", "credential.helper", "!f() { echo username=writer; echo password="+forgePassword+"; }; f")
	author.sync()
	author.git("config", "--unset", "credential.helper")
	author.git("remote", "set-url", "origin", strings.Replace(f.url, "://", "://writer:"+forgePassword+"@", 1))
	p.equal(author.sync(), api.Synced{Remote: "origin", Default: true})

	f.silent.Store(true)
	author.git("config", "tracelet.share.timeout", "1")
	author.syncFails("did not finish within 1s")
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
	p := newProject(t)
	const tooOld, accepted = "sync needs git 2.31 or later, and the one on PATH is ", "there is no remote"
	for version, want := range map[string]string{
		"2.30.2": tooOld + "2.30.2", "2.4.0": tooOld, "1.99.0": tooOld, "2.24.3 (Apple Git-128)": tooOld,
		"2.31.0.windows.1": accepted, "3.0.0": accepted, "unknown": accepted,
	} {
		h := oshost.New()
		h.System = aged{h.System, version}
		clone := &project{TB: t, Where: p.Where, core: core.New(h)}
		clone.syncFails(want)
		clone.core.Close()
	}
}

func TestForgettingLosesNothingThatIsAppendedMeanwhile(t *testing.T) {
	const writers, replies = 3, 30
	p := newProject(t)
	id := p.say("s", "regrettable", "# by hand\n"+total)
	p.say("s", "Another thing", "")
	var running sync.WaitGroup
	for writer := range writers {
		other := &project{TB: t, Where: p.Where, core: core.New(oshost.New())}
		t.Cleanup(other.core.Close)
		running.Go(func() {
			for n := range replies {
				for prompt, text := range []string{"regrettable", "kept"} {
					other.prompts = prompt + 1
					other.record("s", api.Event{Event: api.EventReply, Text: fmt.Sprint(text, writer, n)})
				}
				if writer == 0 && n == replies/3 {
					call[api.Forgot](other, "forget", api.ForgetParams{Where: p.Where, ID: id})
				}
			}
		})
	}
	running.Wait()
	history := call[api.History](p, "history", api.HistoryParams{Where: p.Where, Session: "s"})
	p.equal(strings.Count(history.Turns[1].Reply, "kept"), writers*replies)
	p.equal([]string{history.Turns[0].Title, history.Turns[0].Reply}, slices.Concat([]string{"(forgotten)", ""}, history.Warnings))
	p.check(filepath.WalkDir(filepath.Join(p.Dir, ".git", "tracelet"), func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "regrettable") {
			t.Errorf("%s still holds the text", path)
		}
		return err
	}))
}
