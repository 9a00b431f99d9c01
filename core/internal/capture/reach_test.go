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

func TestMentionedPathsOnWindows(t *testing.T) {
	got := mentionedPaths("C:/w/repo", `type ..\x\f; cd /d/tree; git -C "c:\my tree" add .`)
	if want := []string{"C:/w/x/f", "D:/tree", "C:/my tree"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
