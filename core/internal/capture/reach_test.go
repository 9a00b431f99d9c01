package capture

import (
	"slices"
	"testing"
)

func TestMentionedPaths(t *testing.T) {
	for command, want := range map[string][]string{
		"ls -l":                                 nil,
		"cd .. && cd x; echo hi >sub/f":         {"/w", "/w/x", "/w/x/sub/f"},
		`git -C "../my tree" add .`:             {"/w/my tree"},
		`make --directory=../my\ tree`:          {"/w/my tree"},
		"cd /tmp; cd -; touch ../x/f ../x/f '/": {"/tmp", "/w/x/f", "/"},
	} {
		if got := mentionedPaths("/w/repo", command); !slices.Equal(got, want) {
			t.Errorf("%s names %q, want %q", command, got, want)
		}
	}
}
