package autosync_test

import (
	"os"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

func TestOnlyTheUserTurnsOnAutomaticSync(t *testing.T) {
	p, remote := coretest.New(t), t.TempDir()
	ask := func() api.AutoSynced { return coretest.Call[api.AutoSynced](p, "auto_sync", p.Where) }
	traces := func() string { return p.Git("ls-remote", "origin", "refs/tracelet/*") }

	p.Git("config", "tracelet.sync.auto", "true")
	p.Equal(ask(), api.AutoSynced{}) // There is no remote.
	p.Git("config", "--unset", "tracelet.sync.auto")

	p.Check(os.Mkdir(p.Dir+"/.tracelet", 0o755))
	p.Write(".tracelet/config", "[sync]\nauto = true\n[tracelet.sync]\nauto = true\n")
	p.Say("s", "Greet", "print('hello to every reader')\n")
	p.Commit("Greet")
	p.Git("init", "--quiet", "--bare", remote)
	p.Git("remote", "add", "origin", remote)
	p.Git("push", "--quiet", "origin", "HEAD")
	p.Equal(ask(), api.AutoSynced{})
	p.Equal(traces(), "")
	p.Equal(coretest.Call[api.Status](p, "status", p.Where).Unsynced, true)

	p.Git("config", "tracelet.sync.auto", "true")
	p.Equal(ask(), api.AutoSynced{Ran: true})
	p.Equal(traces() != "", true)
	p.Equal(ask(), api.AutoSynced{})
	p.Equal(coretest.Call[api.Status](p, "status", p.Where).Unsynced, false)
}
