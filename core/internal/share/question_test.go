package share_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/coretest"
)

func published(t *testing.T) (p *coretest.Project, ask func(approval string) api.Synced) {
	p = coretest.New(t)
	remote := p.TempDir()
	p.Git("init", "--quiet", "--bare", remote)
	p.Git("remote", "add", "origin", remote)
	p.Git("push", "--quiet", "--set-upstream", "origin", "HEAD")
	ship(p, "s", "Add the cart", coretest.Total)
	return p, func(approval string) api.Synced {
		return coretest.Call[api.Synced](p, "sync", api.SyncParams{Where: p.Where, Ask: true, Approval: approval})
	}
}

func TestAnApprovalHoldsForOneAddress(t *testing.T) {
	p, ask := published(t)
	p.Git("config", "tracelet.share.text", "false")
	first := ask("").Question
	p.Equal(first.Contents, []string{"1 tasklet, without prompts or replies", "The paths, owners and line fingerprints of 1 file version"})
	other := p.TempDir()
	p.Git("init", "--quiet", "--bare", other)
	p.Git("config", "remote.origin.pushurl", other)
	second := ask(first.Approval)
	p.Equal([]any{second.Sent, second.Question.Address, p.Git("ls-remote", other)}, []any{0, other, ""})
	p.Equal(ask(second.Question.Approval).Sent, 1)
}

func TestACloneThatSyncedBeforeThereWasAQuestionIsNotAsked(t *testing.T) {
	p, ask := published(t)
	syncNow(p)
	files, err := filepath.Glob(p.Dir + "/.git/tracelet/sync/remotes/*/progress.json")
	p.Check(err)
	data, err := os.ReadFile(files[0])
	p.Check(err)
	var progress map[string]json.RawMessage
	p.Check(json.Unmarshal(data, &progress))
	delete(progress, "sent_to")
	data, err = json.Marshal(progress)
	p.Check(err)
	p.Check(os.WriteFile(files[0], data, 0o644))
	for _, text := range []string{coretest.Describe, coretest.Total + coretest.Describe} {
		ship(p, "s", "Go on", text)
		p.Equal(ask("").Sent > 0, true)
	}
}
