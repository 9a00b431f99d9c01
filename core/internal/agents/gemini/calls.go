package gemini

import (
	"encoding/json"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/tracelet/tracelet/core/internal/agents"
	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/disk"
)

// toolCall is a call in a transcript. Its time is that of its latest status.
type toolCall struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"args"`
	Status    string          `json:"status"`
	Time      time.Time       `json:"timestamp"`
	Display   json.RawMessage `json:"resultDisplay"`
	Result    []struct {
		Function struct {
			Response struct {
				Output string `json:"output"`
				Error  string `json:"error"`
			} `json:"response"`
		} `json:"functionResponse"`
	} `json:"result"`
}

func (c *toolCall) over() bool {
	return c.Status == "success" || c.Status == "error" || c.Status == "cancelled"
}

// output is what the model was told.
func (c *toolCall) output() string {
	if len(c.Result) == 0 {
		return ""
	}
	return c.Result[0].Function.Response.Output + c.Result[0].Function.Response.Error
}

type arguments struct {
	Command string `json:"command"`
	Dir     string `json:"dir_path"`
	File    string `json:"file_path"`
	// Older releases give the plan's whole path.
	PlanName string `json:"plan_filename"`
	PlanPath string `json:"plan_path"`
}

func readArguments(data []byte) (in arguments) {
	agents.Skim(data, &in)
	return in
}

func (in arguments) planName() string { return path.Base(disk.Slashed(in.PlanName + in.PlanPath)) }

// change is what an edit shows to the user.
type change struct {
	Path    string  `json:"filePath"`
	Diff    string  `json:"fileDiff"`
	Before  *string `json:"originalContent"`
	After   *string `json:"newContent"`
	Created bool    `json:"isNewFile"`
	Counts  struct {
		Added   int `json:"user_added_lines"`
		Removed int `json:"user_removed_lines"`
	} `json:"diffStat"`
}

func readChange(display []byte) (c change) {
	agents.Skim(display, &c)
	return c
}

// byPerson reports whether the user changed the proposed edit before accepting it.
func (c change) byPerson() bool { return c.Counts.Added+c.Counts.Removed > 0 }

// exitOf reads what a command's result says after the output. It names an exit code only if that is not 0.
func exitOf(result string) (exit *int, ran bool) {
	text := strings.TrimSpace(result)
	if strings.HasPrefix(text, "<untrusted_context") {
		_, text, _ = strings.Cut(text, "\n")
	}
	at := strings.LastIndex(text, "\nProcess Group PGID: ")
	if at < 0 {
		stopped := strings.HasPrefix(text, "Command was") && !strings.Contains(text, "before it could start")
		return nil, stopped || strings.HasPrefix(text, "Command moved") || strings.HasPrefix(text, "Command is running") || strings.Contains(text, "Output")
	}
	for text = text[:at]; ; text = text[:at] {
		at = strings.LastIndexByte(text, '\n')
		switch label, value, _ := strings.Cut(text[at+1:], ": "); {
		case at < 0:
			return new(0), true
		case label == "Background PIDs" || label == "Signal" && (value == "(none)" || value == "0"):
		case label == "Signal":
			return nil, true
		case label == "Exit Code":
			return agents.ExitAfter(value, ""), true
		default:
			return new(0), true
		}
	}
}

// questions reads the answers from a result that has them by index. Without one, the questions were dismissed.
func questions(call string, input []byte, result string) (events []api.Event) {
	var given struct {
		Answers map[string]json.RawMessage `json:"answers"`
	}
	agents.Decode([]byte(result), &given)
	for i, q := range agents.ReadArguments(input).Questions {
		events = append(events, agents.Question(call, i, q.Question, q.Labels(), agents.Answers(given.Answers[strconv.Itoa(i)], q.Labels())))
	}
	return events
}
