package share

import (
	"slices"
	"strings"
	"testing"
)

func TestPlaceIsTheRepositoryHoweverItIsReached(t *testing.T) {
	groups := [][]string{
		{"https://forge.example/team/app.git", "https://ci:job-token@forge.example/team/app/", "git@forge.example:team/app.git", "ssh://git@forge.example/team/app"},
		{"https://forge.example/team/app-traces.git"},
		{"../app.git", "/work/app.git", "file:///work/app.git"},
		{"C:/work/app.git"},
	}
	seen := map[string]string{}
	for _, urls := range groups {
		want := place(urls[0], "/work/clone")
		if other, taken := seen[want]; taken {
			t.Errorf("%s is taken for %s", urls[0], other)
		}
		seen[want] = urls[0]
		for _, url := range urls {
			if place(url, "/work/clone") != want {
				t.Errorf("%s is not taken for %s", url, urls[0])
			}
		}
	}
}

func TestTransportGetsOnlyWhatItLacks(t *testing.T) {
	global := []string{"file:/home/.gitconfig", "http.extraheader\nX-One: 1"}
	local := []string{
		"file:.git/config", "core.hookspath\nhooks", "file:.git/config", "remote.origin.mirror",
		"file:.git/config", "http.sslverify", "file:.git/config", "credential.helper\n",
	}
	got := parseSettings(slices.Concat(global, local)).forTransport(parseSettings(global)).environment()
	want := []string{"GIT_CONFIG_COUNT=2", "GIT_CONFIG_KEY_0=http.sslverify", "GIT_CONFIG_VALUE_0=true", "GIT_CONFIG_KEY_1=credential.helper", "GIT_CONFIG_VALUE_1="}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSSHRefusesInOneLine(t *testing.T) {
	const advice = "fatal: Could not read from remote repository.\n\nPlease make sure you have the correct access rights\nand the repository exists.\n"
	for said, want := range map[string]string{
		"git@forge.example: Permission denied (publickey).\r\n":                                                        "git@forge.example: Permission denied (publickey)",
		"Host key verification failed.\r\n":                                                                            "Host key verification failed",
		"@@@@\r\n@    WARNING: REMOTE HOST IDENTIFICATION HAS CHANGED!     @\r\n@@@@\r\n":                              "its ssh host key has changed, which can mean an impostor; 'git fetch' shows ssh's whole warning",
		"@@@@\r\n@  WARNING: UNPROTECTED PRIVATE KEY FILE!  @\r\n@@@@\r\nPermissions 0644 for 'key' are too open.\r\n": "Permissions 0644 for 'key' are too open",
		"": "the connection closed without an answer",
	} {
		if got := (&refusal{said + advice}).Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func configured(entries ...string) (s settings) {
	for _, entry := range entries {
		key, value, _ := strings.Cut(entry, "=")
		s = append(s, setting{key: key, value: value})
	}
	return s
}

func TestTheDefaultRemoteIsWhereTheBranchIsPushed(t *testing.T) {
	const remotes = "remote.a.url=/a remote.b.url=/b remote.c/d.url=/c "
	for entries, want := range map[string]string{
		remotes + "branch.x.pushremote=a remote.pushdefault=b branch.x.remote=c/d": "a",
		remotes + "branch.y.pushremote=a remote.pushdefault=b branch.x.remote=c/d": "b",
		remotes + "branch.x.remote=c/d":                                            "c/d",
		remotes + "branch.x.remote=.":                                              "origin",
		remotes + "branch.x.pushremote=. branch.x.remote=a":                        "a",
		remotes + "branch.x.pushremote=host:x remote.pushdefault=b":                "b host:x",
		remotes + "remote.pushdefault=../x branch.x.remote=a":                      "a ../x",
		remotes + "branch.x.remote=https://forge.example/x":                        "origin https://forge.example/x",
		remotes + "remote.pushdefault=gone branch.x.remote=a":                      "gone",
		"remote.only.url=/a remote.only.url=/b":                                    "only",
	} {
		name, passedOver := configured(strings.Fields(entries)...).pushRemote("x")
		if got := strings.TrimSpace(name + " " + passedOver); got != want {
			t.Errorf("%s: got %q, want %q", entries, got, want)
		}
	}
}

func TestThePushAddressIsShownWithoutCredentials(t *testing.T) {
	s := configured("url.https://me:pw@fetch.example/.insteadof=x:", "url.ssh://git@push.example/.pushinsteadof=x:")
	for want, r := range map[string]remote{
		"ssh://push.example/app":     {url: "x:app"},
		"https://fetch.example/fork": {url: "x:app", pushURL: "x:fork"},
		"https://forge.example/app":  {url: "https://to@ken@forge.example/app?token=1"},
	} {
		if got := withoutCredentials(s.pushAddress(r)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
