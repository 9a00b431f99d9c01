package cli

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/host/oshost"
)

// waitingSender notes what had been answered each time the command asks for input.
type waitingSender struct {
	input    io.Reader
	output   *bytes.Buffer
	answered []int
}

func (s *waitingSender) Read(buffer []byte) (int, error) {
	s.answered = append(s.answered, strings.Count(s.output.String(), "\n"))
	return s.input.Read(buffer)
}

func TestRecordAnswersALongLineBeforeItReadsOn(t *testing.T) {
	long := `{"text":"` + strings.Repeat("x", 5<<20) + `","paths":1}` + "\n"
	sender := &waitingSender{input: strings.NewReader(long), output: &bytes.Buffer{}}
	h := oshost.New()
	h.Stdin, h.Stdout, h.Stderr = sender, sender.output, io.Discard

	status := Main(h, Invocation{Args: []string{"record"}, Dir: t.TempDir()})

	const want = `{"ok":false,"error":"\"paths\" has a JSON number where an array belongs"}` + "\n"
	if got := sender.output.String(); status != 1 || got != want {
		t.Errorf("exit status %d and %q, want 1 and %q", status, got, want)
	}
	if sender.answered[len(sender.answered)-1] != 1 {
		t.Error("the answer was held back until the input ended")
	}
}
