// Package conformance states what every implementation of the port must do.
//
// The suite uses nothing but the port, so the same code runs on oshost and,
// compiled into the module in ./probe, on each host of the module. It starts
// git and node where it needs a program.
package conformance

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5/util"

	"github.com/tracelet/tracelet/core/host"
)

// Setting is what a case is told about the world.
type Setting struct {
	// Dir is an empty folder with no symbolic link on the way.
	Dir string `json:"dir"`
	// OS is a value of GOOS. The module's own is always wasip1.
	OS string `json:"os"`
	// PID is the id of the host's process.
	PID int `json:"pid"`
}

// Variable must be in the host's environment, with the value "inherited".
const Variable = "TRACELET_CONFORMANCE"

func cases() map[string]func(*probe) {
	all := maps.Clone(fileCases)
	maps.Copy(all, pathCases)
	maps.Copy(all, systemCases)
	return all
}

// Names lists the cases.
func Names() []string { return slices.Sorted(maps.Keys(cases())) }

// Run runs one case, and returns a sentence for each way in which h failed it.
func Run(name string, h host.Host, setting Setting) (failures []string) {
	p := &probe{Files: h.Files, System: h.System, Setting: setting}
	defer func() {
		if fault := recover(); fault != nil {
			p.failf("%v", fault)
		}
		failures = p.failures
	}()
	cases()[name](p)
	return nil
}

type probe struct {
	host.Files
	host.System
	Setting
	failures []string
}

func (p *probe) failf(format string, args ...any) {
	p.failures = append(p.failures, fmt.Sprintf(format, args...))
}

func (p *probe) equal(what string, got, want any) {
	if !reflect.DeepEqual(got, want) {
		p.failf("%s: got %.200q, want %.200q", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

// fails checks that err matches cause and names the culprit.
func (p *probe) fails(what string, err, cause error, culprit string) {
	if !errors.Is(err, cause) || !strings.Contains(err.Error(), culprit) {
		p.failf("%s: got %v, want %q about %s", what, err, cause, culprit)
	}
}

func (p *probe) path(name string) string { return p.Dir + "/" + name }

// write makes a file and returns its path.
func (p *probe) write(name, text string) string {
	check(util.WriteFile(p.Files, p.path(name), []byte(text), 0o644))
	return p.path(name)
}

func (p *probe) read(path string) string { return string(must(util.ReadFile(p.Files, path))) }

func (p *probe) lstat(path string) host.Info { return p.LstatAll([]string{path})[0] }

// node runs a script in Dir, and returns its output.
func (p *probe) node(script string) string {
	out := must(p.Run(host.Command{Args: []string{"node", "-e", script}, Dir: p.Dir}))
	if out.ExitCode != 0 {
		panic(string(out.Stderr))
	}
	return string(out.Stdout)
}

// check and must end the case on an error.

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func errorOf[T any](_ T, err error) error { return err }
