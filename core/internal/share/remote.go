package share

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// setting is an entry of git's configuration. Git lowers the case of a key's first and last part.
type setting struct{ origin, key, value string }

// settings is a whole configuration, weakest first.
type settings []setting

// parseSettings reads what `git config -z --show-origin --list` prints.
func parseSettings(listed []string) settings {
	var all settings
	for pair := range slices.Chunk(listed, 2) {
		key, value, assigned := strings.Cut(pair[len(pair)-1], "\n")
		if !assigned {
			value = "true"
		}
		all = append(all, setting{pair[0], key, value})
	}
	return all
}

func (s settings) all(key string) (values []string) {
	for _, entry := range s {
		if entry.key == key {
			values = append(values, entry.value)
		}
	}
	return values
}

func (s settings) last(key string) string {
	values := append([]string{""}, s.all(key)...)
	return values[len(values)-1]
}

// forTransport picks what git needs to reach a remote. What a mirror sees by
// itself is left out, because a server refuses a header that comes twice.
func (s settings) forTransport(seen settings) settings {
	prefixes := []string{"credential.", "http.", "url.", "protocol.", "ssh.", "safe.", "core.sshcommand", "core.gitproxy", "core.askpass"}
	return slices.DeleteFunc(slices.Clone(s), func(entry setting) bool {
		return slices.Contains(seen, entry) || !slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(entry.key, p) })
	})
}

// rewrite applies the longest of the settings url.BASE.RULE that matches.
func (s settings) rewrite(url, rule string) (rewritten string, matched bool) {
	rewritten, longest := url, -1
	for _, entry := range s {
		base, isURL := strings.CutPrefix(entry.key, "url.")
		base, isAlias := strings.CutSuffix(base, "."+rule)
		if rest, ok := strings.CutPrefix(url, entry.value); ok && isURL && isAlias && len(entry.value) > longest {
			rewritten, longest = base+rest, len(entry.value)
		}
	}
	return rewritten, longest >= 0
}

// expand applies url.BASE.insteadOf.
func (s settings) expand(url string) string {
	expanded, _ := s.rewrite(url, "insteadof")
	return expanded
}

// pushAddress is where git sends a push to a remote.
func (s settings) pushAddress(r remote) string {
	if rewritten, matched := s.rewrite(r.url, "pushinsteadof"); matched && r.pushURL == "" {
		return rewritten
	}
	return s.expand(cmp.Or(r.pushURL, r.url))
}

// names lists the remotes that have an address.
func (s settings) names() (names []string) {
	for _, entry := range s {
		name, isRemote := strings.CutPrefix(entry.key, "remote.")
		if name, isURL := strings.CutSuffix(name, ".url"); isRemote && isURL && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// pushRemote names the remote that a branch is pushed to, in git's order. It passes over the
// repository itself, and over a bare address, which checking out a stranger's pull request leaves.
func (s settings) pushRemote(branch string) (name, passedOver string) {
	names := s.names()
	for _, key := range []string{"branch." + branch + ".pushremote", "remote.pushdefault", "branch." + branch + ".remote"} {
		switch value := s.last(key); {
		case value == "" || value == ".":
		case isAddress(value) && !slices.Contains(names, value):
			passedOver = cmp.Or(passedOver, value)
		default:
			return value, passedOver
		}
	}
	if len(names) == 1 {
		return names[0], passedOver
	}
	return "origin", passedOver
}

func isAddress(name string) bool { return strings.ContainsAny(name, `/\:`) }

// remote is a place to sync with.
type remote struct {
	// name is empty for a bare URL.
	name, url string
	// pushURL is empty unless it is configured.
	pushURL string
	// options is its other settings, by their last names.
	options settings
}

// remote finds a remote by its name, or takes the name for a URL or for a path from dir.
func (s settings) remote(name, dir string) (remote, error) {
	urls := s.all("remote." + name + ".url")
	switch {
	case len(urls) == 0 && !isAddress(name):
		return remote{}, api.Errorf(api.CodeNotFound, "there is no remote %q: add it with 'git remote add', or name another", name)
	case len(urls) == 0 && strings.HasPrefix(name, "."):
		return remote{url: disk.Abs(dir, name)}, nil
	case len(urls) == 0:
		return remote{url: name}, nil
	}
	r := remote{name: name, url: urls[0], pushURL: cmp.Or(s.all("remote." + name + ".pushurl")...)}
	for _, option := range []string{"uploadpack", "receivepack", "proxy", "proxyauthmethod", "vcs", "serveroption"} {
		for _, value := range s.all("remote." + name + "." + option) {
			r.options = append(r.options, setting{key: option, value: value})
		}
	}
	return r, nil
}

// alias is what a mirror calls the remote, so that no URL stands on a command line.
const alias = "tracelet-sync"

// settings defines the remote under its alias, with none of its refspecs.
func (r remote) settings() settings {
	defined := append(settings{{key: "url", value: r.url}}, r.options...)
	if r.pushURL != "" {
		defined = append(defined, setting{key: "pushurl", value: r.pushURL})
	}
	for i := range defined {
		defined[i].key = "remote." + alias + "." + defined[i].key
	}
	return defined
}

// String holds no credentials.
func (r remote) String() string { return cmp.Or(r.name, withoutCredentials(r.url)) }

// withoutCredentials drops a URL's user and password, and its query, which can hold a token.
func withoutCredentials(url string) string {
	scheme, rest, ok := strings.Cut(url, "://")
	if !ok {
		return url
	}
	if rest = withoutUser(rest); strings.Contains(scheme, "http") {
		rest, _, _ = strings.Cut(rest, "?")
	}
	return scheme + "://" + rest
}

func withoutUser(address string) string {
	host, _, _ := strings.Cut(address, "/")
	return address[strings.LastIndexByte(host, '@')+1:]
}

// place names the repository behind a URL, whatever the protocol and the credentials.
func place(url, root string) string {
	scheme, address, hasScheme := strings.Cut(url, "://")
	host, _, hasColon := strings.Cut(url, ":")
	switch {
	case hasScheme && scheme != "file":
		address = withoutUser(address)
	case hasScheme:
	case hasColon && len(host) > 1 && !strings.Contains(host, "/"): // As scp spells it.
		address = withoutUser(host) + "/" + strings.TrimPrefix(url[len(host)+1:], "/")
	default:
		address = disk.Abs(root, url)
	}
	return objects.Digest(strings.TrimSuffix(strings.TrimSuffix(address, "/"), ".git"))[:16]
}

// environment passes settings to git where other users of the machine cannot read them.
func (s settings) environment() []string {
	env := []string{fmt.Sprint("GIT_CONFIG_COUNT=", len(s))}
	for i, entry := range s {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, entry.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, entry.value))
	}
	return env
}
