// Package share exchanges traces through a git remote, in the format that docs/internals/store.md describes.
//
// A remote holds a set of files. Syncing is their union with this clone's, in
// which a tombstone always wins. Commits only carry the set: no clone pushes
// its own ancestry, so none can bring back what another has removed.
package share

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/blame"
	"github.com/tracelet/tracelet/core/internal/config"
	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/core/internal/publish"
	"github.com/tracelet/tracelet/core/internal/store"
)

const (
	remoteKey     = "share.remote"
	codeRemoteKey = "share.codeRemote"
	timeoutKey    = "share.timeout"

	defaultTimeout = 30 * time.Second
	// Some clone wins each round of a race, so maxRounds clones can sync at once.
	maxRounds = 64
)

// syncing is one sync.
type syncing struct {
	host   host.Host
	store  *store.Store
	engine *blame.Engine
	config *config.Reader
	api.SyncParams

	settings         settings
	user, repository config.Values
	timeout          time.Duration
	// upstream is the name of the remote that the branch's code goes to.
	upstream string
	remote   remote
	// place stands for the repository that fetches come from, and pushPlace for the one that pushes go to.
	place, pushPlace string

	mirror    *mirror
	transport *transport
	ledger    *ledger

	result   api.Synced
	received map[string]bool
	reading  string
	skipped  int
}

// Sync fetches a remote's traces, takes in what is new, and pushes what the remote lacks.
func Sync(h host.Host, st *store.Store, engine *blame.Engine, reader *config.Reader, params api.SyncParams) (api.Synced, error) {
	s := &syncing{host: h, store: st, engine: engine, config: reader, SyncParams: params, received: map[string]bool{}}
	if err := s.configure(); err != nil {
		return s.result, err
	}
	if err := st.Create(); err != nil {
		return s.result, err
	}
	l, err := acquire(h.System, st, 2*s.timeout, params.Ticket)
	if err != nil {
		return s.result, err
	}
	defer l.release()
	if s.mirror, err = openMirror(st, l, s.place); err != nil {
		return s.result, err
	}
	defer s.mirror.Release()
	err = s.exchange()
	if cleanErr := cmp.Or(s.mirror.tidy(), purge(st, l)); cleanErr != nil {
		s.warn("the local copy of the shared records was not cleaned up: %v", cleanErr)
	}
	if s.skipped > maxSkipWarnings {
		s.warn("skipped %d more records", s.skipped-maxSkipWarnings)
	}
	s.result.Received = len(s.received)
	if err != nil { // Git may quote a URL with its password.
		err = errors.New(cut(publish.Plain("").Text(err.Error()), 600, "…"))
	}
	return s.result, err
}

func (s *syncing) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(s.result.Warnings, warning) {
		s.result.Warnings = append(s.result.Warnings, warning)
	}
}

func (s *syncing) configure() (err error) {
	r := s.store.Repo
	if err := checkGit(r); err != nil {
		return err
	}
	if s.user, err = s.config.User(r); err != nil {
		return err
	}
	if s.repository, err = s.config.Repository(r); err != nil {
		return err
	}
	s.timeout = defaultTimeout
	err = s.user.Check(timeoutKey, func(value string) error {
		seconds, err := strconv.ParseUint(value, 10, 16)
		if s.timeout = time.Duration(seconds) * time.Second; err != nil || seconds == 0 {
			return fmt.Errorf("write a number of seconds from 1 to 65535, not %q", value)
		}
		return nil
	})
	listed, listErr := r.Config()
	branch, branchErr := s.branch()
	if err = cmp.Or(err, listErr, branchErr); err != nil {
		return err
	}
	s.settings = parseSettings(listed)
	if err := s.checkRules(); err != nil && !s.FetchOnly {
		return err
	}
	var passedOver string
	s.upstream, passedOver = s.settings.pushRemote(branch)
	// A repository can ask for one of the user's remotes, and never for an address of its own choice.
	wanted := s.repository.String(remoteKey, "")
	configured := cmp.Or(s.user.String(remoteKey, ""), wanted)
	usual := cmp.Or(configured, s.upstream)
	if s.Remote == "" && usual == wanted && s.settings.last("remote."+wanted+".url") == "" {
		return api.Errorf(api.CodeNotFound, "%s sends traces to the remote %q, which this clone lacks: add it with 'git remote add'", config.File, wanted)
	}
	if s.remote, err = s.settings.remote(cmp.Or(s.Remote, usual), s.Dir); err != nil {
		return err
	}
	s.place = place(s.settings.expand(s.remote.url), r.Root)
	s.pushPlace = place(s.settings.pushAddress(s.remote), r.Root)
	s.result.Remote, s.result.Default = s.remote.String(), s.Remote == "" || s.Remote == usual
	if passedOver != "" && s.Remote+configured == "" && !s.FetchOnly && place(s.settings.pushAddress(remote{url: passedOver}), r.Root) != s.pushPlace {
		s.warn("this branch's address %s is no named remote, so it gets no traces unless you name it; this sync is with %s", withoutCredentials(passedOver), s.remote)
	}
	return nil
}

// branch is the one that is checked out or being rebased, so that a sync in the middle of a rebase goes nowhere new.
func (s *syncing) branch() (string, error) {
	r := s.store.Repo
	branch, err := r.Branch()
	for _, folder := range []string{"rebase-merge", "rebase-apply"} {
		if branch == "" {
			name, _ := s.store.Disk.Read(r.GitDir + "/" + folder + "/head-name") // There is seldom one.
			branch = strings.TrimPrefix(strings.TrimSpace(string(name)), "refs/heads/")
		}
	}
	return branch, err
}

// atPushAddress is the remote as pushes find it.
func (s *syncing) atPushAddress() remote {
	r := s.remote
	r.url = cmp.Or(r.pushURL, s.settings.pushAddress(r))
	return r
}

func (s *syncing) exchange() (err error) {
	if s.transport, err = newTransport(s.mirror, s.settings, s.timeout, s.Interactive); err != nil {
		return err
	}
	// The smallest request goes first, so that a dead remote costs the short time limit.
	branches, err := s.transport.branches(s.remote)
	if err != nil {
		return fmt.Errorf("cannot reach %s: %w", s.remote, err)
	}
	s.ledger = openLedger(s.store)
	if _, err := s.store.Evidence.Refresh(); err != nil {
		return err
	}
	u, err := s.pull(s.remote)
	if err != nil || s.FetchOnly {
		return err
	}
	out := &outgoing{next: s.mirror.bookmark}
	if recorded, err := s.store.Evidence.HasWindows(); err != nil {
		return err
	} else if recorded {
		p, err := s.pushed(branches)
		if err != nil {
			return err
		}
		if out, err = s.prepare(p, u.forgotten); err != nil {
			return err
		}
		if s.result.Unfetched, err = s.unfetched(p, out); err != nil {
			return err
		}
	}
	if s.result.Question = s.question(u, out); s.result.Question != nil {
		return nil
	}
	s.result.Sent, s.result.Witnesses = out.tasklets, out.witnesses
	if s.DryRun {
		return s.rehearse(u, out)
	}
	return s.deliver(u, out)
}

// pull fetches, and unless this is a dry run takes in and keeps what has arrived.
func (s *syncing) pull(from remote) (*union, error) {
	theirs, err := s.transport.fetch(from)
	if err != nil {
		return nil, fmt.Errorf("cannot fetch from %s: %w", s.remote, err)
	}
	tombstones, err := s.store.Tombstones()
	if err != nil {
		return nil, err
	}
	u, err := unite(s.mirror, theirs, tombstones)
	if err != nil {
		return nil, err
	}
	if s.DryRun {
		return u, s.rehearseHolds(u)
	}
	if err := s.receive(u, tombstones); err != nil {
		return nil, err
	}
	return u, u.keep(len(tombstones))
}

// pushed finds the code remote, and what it has. A remote that holds this project's history is its own code remote.
func (s *syncing) pushed(branches map[string]objects.ID) (pushed, error) {
	r := s.store.Repo
	name := s.user.String(codeRemoteKey, "")
	if s.pushPlace != s.place {
		// Code that was pushed to a fork is only there. If that does not answer, less is sent.
		more, _ := s.transport.branches(s.atPushAddress())
		for branch, tip := range more {
			if !branches[branch].IsZero() {
				branch += ":pushed" // No branch has such a name.
			}
			branches[branch] = tip
		}
	}
	p, err := findPushed(r, s.remote, branches)
	if err != nil || cmp.Or(name, s.upstream) == s.remote.name {
		return p, err
	}
	if name == "" {
		head, err := r.Head()
		if err != nil || head.IsZero() {
			return p, err
		}
		if fork, err := r.MergeBase(head, p.tips); err != nil || !fork.IsZero() {
			return p, err
		}
	}
	code, err := s.settings.remote(cmp.Or(name, s.upstream), r.Root)
	if err == nil {
		branches, err = s.transport.branches(code)
	}
	if err != nil {
		return p, fmt.Errorf("cannot ask the code's remote what has been pushed (tracelet.%s names it): %w", codeRemoteKey, err)
	}
	return findPushed(r, code, branches)
}

// deliver pushes until it wins the race.
func (s *syncing) deliver(u *union, out *outgoing) error {
	// Noted first: after a crash just past the push, these records must not come back as a teammate's.
	for _, p := range out.parcels {
		s.ledger.add(seenKey(p.evidence))
		if hold := s.holdKey(p.tasklet); p.tasklet != "" && (out.keys[hold] || s.ledger.has(hold)) {
			s.ledger.add(withheldKey(p.evidence))
		}
	}
	if err := s.ledger.write(); err != nil {
		return err
	}
	from := s.remote
	for round, stuck := 1, 0; ; round++ {
		err := s.push(u, out)
		refused, ok := errors.AsType[*refusal](err)
		if err == nil {
			break
		}
		if !ok || !refused.mayBeRace() || round == maxRounds || stuck == 3 {
			return fmt.Errorf("cannot push to %s: %w", s.remote, err)
		}
		s.host.System.Sleep(rand.N(50 * time.Millisecond << min(round, 6)))
		old := u.theirs
		if u, err = s.pull(from); err != nil {
			return err
		}
		if stuck++; u.theirs != old {
			stuck = 0
		} else if strings.Contains(refused.output, "stale info") {
			from = s.atPushAddress() // Pushes go to another repository than fetches come from.
		}
	}
	for key := range out.keys {
		s.ledger.add(key)
	}
	if err := s.ledger.write(); err != nil {
		return err
	}
	out.next.Tombstones, out.next.Soiled = s.mirror.Tombstones, s.mirror.Soiled
	if out.next.SentTo = s.sentTo(); len(u.edits) > 0 && !slices.Contains(out.next.SentTo, s.pushPlace) {
		out.next.SentTo = append(out.next.SentTo, s.pushPlace)
	}
	s.mirror.bookmark = out.next
	return s.mirror.save()
}

// mayBeRace reports whether the remote refused the ref for any cause but a hook or a rule. Servers word a lost race in many ways.
func (r *refusal) mayBeRace() bool {
	return strings.Contains(r.output, "\n!\t") && !strings.Contains(r.output, "declined") && !strings.Contains(r.output, "deny")
}

func (s *syncing) push(u *union, out *outgoing) error {
	for name, data := range out.files(u.forgotten) {
		var err error
		if id := buried(name); id != "" {
			err = u.bury(id)
		} else {
			err = u.put(name, data)
		}
		if err != nil {
			return err
		}
	}
	s.count(u)
	if len(u.edits) == 0 {
		return nil
	}
	commit, err := u.commit()
	if err != nil {
		return err
	}
	if err := s.transport.push(s.remote, commit, u.theirs); err != nil {
		return err
	}
	return cmp.Or(s.mirror.setRef(keptRef, commit), s.mirror.setRef(fetchedRef, commit))
}

func (s *syncing) count(u *union) {
	s.result.Restored = u.restored
	s.result.Forgotten = len(slices.DeleteFunc(u.names(), func(name string) bool { return buried(name) == "" }))
}

func (s *syncing) rehearse(u *union, out *outgoing) error {
	s.count(u)
	s.result.Tasklets, s.result.Files = out.preview(u.forgotten), map[string]string{}
	for name, file := range u.edits {
		if u.oversized[file.ID] {
			continue
		}
		data, err := u.read(file.ID)
		if err != nil {
			return err
		}
		s.result.Files[name] = string(data)
	}
	for name, data := range out.files(u.forgotten) {
		s.result.Files[name] = string(data)
	}
	return nil
}
