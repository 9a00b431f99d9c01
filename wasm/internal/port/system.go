//go:build wasip1

package port

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/go-git/go-billy/v5/util"

	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/wasm/internal/abi"
)

type system struct{}

func (system) Getenv(name string) string { return ask(abi.OpGetenv, message().Text(name)).Text() }
func (system) Now() time.Time            { return time.Unix(0, ask(abi.OpNow, nil).Int()) }
func (system) Sleep(d time.Duration)     { ask(abi.OpSleep, message().Int(int64(d))) }
func (system) PID() int                  { return int(ask(abi.OpPID, nil).Int()) }
func (system) Alive(pid int) bool        { return ask(abi.OpAlive, message().Int(int64(pid))).Bool() }

func (system) Run(c host.Command) (host.Output, error) {
	if len(c.Args) == 0 {
		return host.Output{}, host.ErrNoProgram
	}
	reply, err := request(abi.OpRun, message().Texts(c.Args).Text(c.Dir).Texts(c.Env).Bytes(c.Stdin).Int(int64(c.Timeout)).Text(c.StdoutFile).Bool(c.Detached))
	if errors.Is(err, host.ErrNoProgram) || errors.Is(err, host.ErrTimeout) {
		return host.Output{}, fmt.Errorf("%s: %w", c.Args[0], err)
	}
	if err != nil {
		return host.Output{}, fmt.Errorf("start %s in %s: %w", c.Args[0], c.Dir, err)
	}
	return host.Output{Stdout: reply.Bytes(), Stderr: reply.Bytes(), ExitCode: int(reply.Int())}, nil
}

// LocalZone finds the user's time zone, which Go takes to be UTC on wasip1.
// Where there is no zone file, as on Windows, today's offset serves all dates.
func LocalZone() *time.Location {
	name := strings.TrimPrefix(system{}.Getenv("TZ"), ":")
	if name == "" {
		name = "/etc/localtime"
	} else if !path.IsAbs(name) {
		name = "/usr/share/zoneinfo/" + name
	}
	if data, err := util.ReadFile(files{}, name); err == nil {
		if zone, err := time.LoadLocationFromTZData("Local", data); err == nil {
			return zone
		}
	}
	return time.FixedZone("", int(ask(abi.OpUTCOffset, nil).Int()))
}
