package gemini

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// session is the state of reading one file.
type session struct {
	out *agents.Out
	dir string
	// subagent is set if the whole file is one's.
	subagent string
	mode     mode
	// places numbers the prompts by their ids, and told has the calls that are over.
	places map[string]int
	told   map[string]bool
	// plans has the latest text of each file in a folder of plans, by its name.
	plans map[string]string
	// held is the latest prompt and what has followed it, for as long as it may yet turn out to be a plan.
	held []agents.Step
}

func (s *session) add(step agents.Step) {
	if s.held == nil {
		s.out.Add(step)
	} else {
		s.held = append(s.held, step)
	}
}

func (s *session) release() {
	if len(s.held) > 0 && s.mode.turnPlans {
		s.held[0].Event.Type = "plan"
	}
	for _, step := range s.held {
		s.out.Add(step)
	}
	s.held = nil
}

func (s *session) read(line message) {
	r := line.record()
	step := agents.Step{Time: line.Time, ID: line.ID, Subagent: s.subagent}
	if r.Kind == agents.RecordPrompt {
		s.prompted(step, line, r.Text)
		return
	}
	s.mode.follow(line)
	if place := s.places[line.RewindTo]; place > 0 {
		s.add(agents.Step{Rewound: true, Place: place})
	}
	if r.Kind == agents.RecordAnswer {
		for _, said := range agents.Answered(step, r, provider) {
			s.add(said)
		}
	}
	for _, c := range line.Calls {
		if c.over() && !s.told[c.ID] {
			s.told[c.ID], step.ID = c.ID != "", c.ID
			s.returned(step, &c)
		}
	}
}

func (s *session) prompted(step agents.Step, line message, message string) {
	text, synthetic := Agent.Typed(message)
	if s.dir == "" { // The first message lists the folders, the main one first.
		_, list, _ := strings.Cut(message, "**Workspace Directories:**\n  - ")
		first, _, _ := strings.Cut(list, "\n")
		s.dir = disk.Slashed(first)
	}
	if synthetic || s.places[line.ID] > 0 {
		return
	}
	s.release()
	s.mode.follow(line)
	if s.subagent != "" {
		step.Assigned = true
		s.out.Add(step)
		return
	}
	if line.ID != "" {
		s.places[line.ID] = len(s.places) + 1
	}
	step.Place, step.Event = len(s.places), api.Event{Event: api.EventPrompt, Type: "build", Text: text}
	s.held = []agents.Step{step}
}

func (s *session) returned(step agents.Step, c *toolCall) {
	var events []api.Event
	switch in := readArguments(c.Arguments); {
	case c.Name == askTool:
		events = questions(c.ID, c.Arguments, c.output())
	case c.Name == planTool && s.subagent == "":
		events = agents.Plan(c.ID, s.plans[in.planName()])
	case c.Name == shellTool:
		exit, ran := exitOf(c.output())
		if stopped := c.Status == "cancelled" && !strings.Contains(c.output(), "denied"); (ran || stopped) && in.Command != "" {
			events = append(events, agents.Command(c.ID, in.Command, exit, step.Time))
		}
	case slices.Contains(tools.Edit, c.Name) && c.Status == "success":
		s.edited(step, c)
	}
	for _, step.Event = range events {
		step.ID = step.Event.PartID
		s.add(step)
	}
}

func (s *session) edited(step agents.Step, c *toolCall) {
	var in struct {
		File    string  `json:"file_path"`
		Content *string `json:"content"`
		Old     string  `json:"old_string"`
		New     string  `json:"new_string"`
		All     bool    `json:"allow_multiple"`
	}
	agents.Skim(c.Arguments, &in)
	made := readChange(c.Display)
	name := disk.Slashed(cmp.Or(made.Path, in.File))
	edit := &agents.Edit{Time: step.Time, Path: disk.Abs(s.dir, name), Dir: s.dir, After: cmp.Or(made.After, in.Content)}
	switch {
	case name == "" || made.byPerson():
		return
	case !disk.IsAbs(name) && !disk.IsAbs(s.dir):
		s.out.Skip("an edit in a folder that is not known")
		return
	case edit.After != nil && strings.Contains(edit.Path, "/.gemini/tmp/") && path.Base(path.Dir(edit.Path)) == "plans":
		s.plans[path.Base(edit.Path)] = *edit.After
		return
	case made.After != nil:
		if edit.Created = made.Created || made.Before == nil; !edit.Created {
			edit.Before = made.Before
		}
	case edit.After != nil: // Older releases keep only the arguments of a call that was not shown.
		edit.Created = strings.HasPrefix(c.output(), "Successfully created")
	case in.Old == "":
		return
	default:
		edit.Replaced = []agents.Replacement{{Old: in.Old, New: in.New, All: in.All}}
	}
	s.release()
	step.Edit = edit
	s.out.Add(step)
}
