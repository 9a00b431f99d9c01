package headless_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/go-git/go-billy/v5"

	"github.com/tracelet/tracelet/core/cli"
	"github.com/tracelet/tracelet/core/host"
	"github.com/tracelet/tracelet/wasm/headless"
	"github.com/tracelet/tracelet/wasm/internal/moduletest"
)

func TestMethodsAndCommandsAreOneCore(t *testing.T) {
	repo := moduletest.NewRepo(t)
	var about struct{ Version string }
	if err := repo.Call("version", struct{}{}, &about); err != nil || about.Version == "" {
		t.Fatalf("version: %+v, %v", about, err)
	}
	if stdout, _, status := repo.Tracelet("", "--version"); status != 0 || !strings.Contains(stdout, about.Version) {
		t.Errorf("--version: status %d, %q", status, stdout)
	}
	if err := repo.Call("guess", struct{}{}, nil); err == nil || err.Code != "usage" {
		t.Errorf("an unknown method gave %v", err)
	}
	if stdout, stderr, status := repo.Tracelet("", "guess"); status != 2 || stdout != "" || !strings.Contains(stderr, "guess") {
		t.Errorf("an unknown command: status %d, %q, %q", status, stdout, stderr)
	}
	if stdout, _, status := repo.Tracelet("not json\n", "record"); status != 1 || !strings.HasPrefix(stdout, `{"ok":false`) {
		t.Errorf("a bad event: status %d, %q", status, stdout)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left on device") }

func TestAnErrorOfTheHostReachesTheCore(t *testing.T) {
	var stderr strings.Builder
	h := moduletest.Host(nil)
	h.Stdout, h.Stderr = fullDisk{}, &stderr
	status := moduletest.Command(t, h, cli.Invocation{Args: []string{"--version"}, Dir: "/"})
	if status != 1 || !strings.Contains(stderr.String(), "no space left on device") {
		t.Errorf("status %d, %q", status, &stderr)
	}
}

// watched keeps the files that it opens, and dies when asked for a description.
type watched struct {
	host.Files
	opened []billy.File
}

var errKilled = errors.New("killed")

func (w *watched) OpenFile(name string, flag int, perm fs.FileMode) (billy.File, error) {
	file, err := w.Files.OpenFile(name, flag, perm)
	w.opened = append(w.opened, file)
	return file, err
}

func (*watched) LstatAll([]string) []host.Info { panic(errKilled) }

func TestATrapClosesTheInstanceAndItsFiles(t *testing.T) {
	for method, cause := range map[string]string{"panic": "on purpose", "exit": "exit_code(3)", "await": errKilled.Error()} {
		t.Run(method, func(t *testing.T) {
			h := moduletest.Host(nil)
			files := &watched{Files: h.Files}
			h.Files = files
			instance := moduletest.StartProbe(t, h)
			moduletest.Call(t, instance, "leak", map[string]string{"path": "headless.go"}, nil)

			if _, err := instance.Call(method, []byte("{}")); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("got %v, want a trap about %q", err, cause)
			}
			if answer, err := instance.Call("count", []byte("{}")); err == nil {
				t.Errorf("the instance went on to answer %s", answer)
			}
			if err := files.opened[0].Close(); !errors.Is(err, fs.ErrClosed) {
				t.Errorf("its file was left open: %v", err)
			}
		})
	}
}

func TestMemoryStaysFlat(t *testing.T) {
	instance := moduletest.StartProbe(t, moduletest.Host(nil))
	var megabytes int
	for range 1200 {
		moduletest.Call(t, instance, "churn", struct{}{}, &megabytes)
	}
	if megabytes == 0 || megabytes > 150 {
		t.Errorf("after 2.4 GB of garbage the module holds %d MB", megabytes)
	}
}

func TestCompileRefusesOtherBytes(t *testing.T) {
	if _, err := headless.Compile([]byte("not a module"), ""); err == nil {
		t.Error("no error")
	}
}
