package core_test

import (
	"os"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
)

func TestOnlyTheUserTurnsOnAutomaticSync(t *testing.T) {
	p, remote := newProject(t), t.TempDir()
	ask := func() api.AutoSynced { return call[api.AutoSynced](p, "auto_sync", p.Where) }
	traces := func() string { return p.git("ls-remote", "origin", "refs/tracelet/*") }

	p.git("config", "tracelet.sync.auto", "true")
	p.equal(ask(), api.AutoSynced{}) // There is no remote.
	p.git("config", "--unset", "tracelet.sync.auto")

	p.check(os.Mkdir(p.Dir+"/.tracelet", 0o755))
	p.write(".tracelet/config", "[sync]\nauto = true\n[tracelet.sync]\nauto = true\n")
	p.say("s", "Greet", "print('hello to every reader')\n")
	p.commit("Greet")
	p.git("init", "--quiet", "--bare", remote)
	p.git("remote", "add", "origin", remote)
	p.git("push", "--quiet", "origin", "HEAD")
	p.equal(ask(), api.AutoSynced{})
	p.equal(traces(), "")
	p.equal(call[api.Status](p, "status", p.Where).Unsynced, true)

	p.git("config", "tracelet.sync.auto", "true")
	p.equal(ask(), api.AutoSynced{Ran: true})
	p.equal(traces() != "", true)
	p.equal(ask(), api.AutoSynced{})
	p.equal(call[api.Status](p, "status", p.Where).Unsynced, false)
}
