package autosync

import (
	"slices"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/share"
)

// syncAuto sends prompts off the machine, so only the user's own settings are asked.
const syncAuto = "sync.auto"

// unattended keeps git and ssh from running an askpass program. A sync that
// someone started may use one, but in an editor's terminal it opens a dialog.
type unattended struct{ host.System }

// Getenv hides a forced askpass program, which sync would otherwise let ssh use.
func (u unattended) Getenv(name string) string {
	if name == "SSH_ASKPASS_REQUIRE" {
		return ""
	}
	return u.System.Getenv(name)
}

func (u unattended) Run(command host.Command) (host.Output, error) {
	command.Env = slices.Concat(command.Env, []string{"GIT_ASKPASS="})
	return u.System.Run(command)
}

// IsOn reads the user's setting.
func IsOn(c *catalog.Catalog, _ api.Where) (bool, error) {
	settings, err := c.Config.User(c.Store.Repo)
	if err != nil {
		return false, err
	}
	return settings.Bool(syncAuto, false)
}

// IfDue syncs, without asking for credentials, if that is turned on and due.
func IfDue(c *catalog.Catalog, where api.Where) (api.AutoSynced, error) {
	st := c.Store
	if on, err := IsOn(c, where); err != nil || !on {
		return api.AutoSynced{}, err
	}
	// A repository that has never pushed or fetched has nobody to share with.
	branches, err := st.Repo.RemoteBranches()
	if err != nil || branches == "" {
		return api.AutoSynced{}, err
	}
	if err := st.Create(); err != nil {
		return api.AutoSynced{}, err
	}
	var synced api.Synced
	h := c.Host
	h.System = unattended{h.System}
	schedule := Schedule{Disk: st.Disk, System: c.Host.System, Path: st.Dir + "/auto-sync.json"}
	outcome, err := schedule.Run(objects.Digest(branches), func() (err error) {
		synced, err = share.Sync(h, st, c.Engine, c.Config, api.SyncParams{Where: where})
		return err
	})
	result := api.AutoSynced{Ran: outcome.Ran, Soon: outcome.Soon, Repeated: outcome.Repeated, Warnings: synced.Warnings}
	if outcome.Failure != nil {
		result.Failure = outcome.Failure.Error()
	}
	return result, err
}
