package decisions

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/objects"
	"github.com/tracelet/tracelet/predicate"
)

// stamp is what Tracelet notes in a predicate that it writes. It travels with
// the file, so every clone can tell generated text from a person's.
type stamp struct {
	// source and text are digests of the source and of what the predicate said, as of that write.
	source, text string
	// tasklets holds the starts of the ids that the text was drawn from.
	tasklets []string
	// generated holds a mark for each value that the generator offered.
	generated []string
}

func readStamp(p *predicate.Predicate) stamp {
	var s stamp
	for rest := p.Stamp; rest != ""; {
		var name, value string
		name, rest, _ = strings.Cut(rest, `="`)
		value, rest, _ = strings.Cut(rest, `"`)
		switch strings.TrimSpace(name) {
		case "source":
			s.source = value
		case "text":
			s.text = value
		case "tasklets":
			s.tasklets = strings.Fields(value)
		case "generated":
			s.generated = strings.Fields(value)
		}
	}
	return s
}

func (s stamp) String() string {
	list := func(values []string) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(values))), " ")
	}
	return fmt.Sprintf(`source="%s" text="%s" tasklets="%s" generated="%s"`, s.source, s.text, list(s.tasklets), list(s.generated))
}

// contentDigest ignores line ends, which differ between checkouts.
func contentDigest(data []byte) string {
	return objects.Digest(string(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))))[:12]
}

// textDigest leaves out paths, so that following a rename does not pass for a review.
func textDigest(p *predicate.Predicate) string {
	texts := slices.Concat([]string{p.Description, p.OneLiner, p.Short, p.Long}, p.Frameworks, p.Patterns, p.Dependencies, p.Alternatives, p.Tradeoffs)
	return objects.Digest(strings.Join(texts, "\x00"))[:12]
}

func mark(field, value string) string { return objects.Digest(field + "\x00" + value)[:6] }
