package problems

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/host/oshost"
)

func open(t *testing.T) Log {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	return Open(oshost.New())
}

func TestLogIsBounded(t *testing.T) {
	log := open(t)
	for i := range 150 {
		log.Add(fmt.Errorf("problem %d\n%s", i, strings.Repeat("x", 5000)))
	}
	data, _ := os.ReadFile(log.Path)
	lines := log.Recent()
	if len(data) > 66<<10 || !strings.Contains(lines[len(lines)-1], "Z problem 149 x") {
		t.Errorf("%d bytes, ending in %.40q", len(data), lines[len(lines)-1])
	}
}

func TestNewsIsRecentAndToldOnce(t *testing.T) {
	log := open(t)
	if err := log.disk.Replace(log.Path, []byte("2020-01-01T00:00:00Z long ago\nnot a record\n")); err != nil {
		t.Fatal(err)
	}
	told := []string{log.News()}
	for _, problem := range []string{"first", "first", "second"} {
		log.Add(errors.New(problem))
		told = append(told, log.News())
	}
	if got := strings.Join(told, ","); got != ",first,,second" {
		t.Errorf("told %q", got)
	}
}
