package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/tracelet/tracelet/core/host/oshost"
	"github.com/tracelet/tracelet/core/internal/config"
)

func TestTheEndOfAnInputIsReadInItsEncoding(t *testing.T) {
	const size = 1000
	for _, lines := range []int{0, 1, 20, 200, 30_000} {
		var text strings.Builder
		for n := range lines {
			fmt.Fprintln(&text, "line", n)
		}
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text.String())
		for _, data := range []string{text.String(), wide} {
			for _, name := range []string{"log", "-"} {
				a := &app{host: oshost.New(), env: Invocation{Dir: filepath.ToSlash(t.TempDir())}}
				a.host.Stdin = iotest.HalfReader(bytes.NewReader([]byte(data)))
				_ = os.WriteFile(a.env.Dir+"/log", []byte(data), 0o600)
				end, cut, err := a.readEnd(name, size)
				got := config.Decode(end)
				if err != nil || cut != (len(data) > size) || !strings.HasSuffix(text.String(), got) || len(end) < min(size, len(data)) || len(end) > size+8 {
					t.Errorf("%s of %d bytes gave %d, %.40q, %v, %v", name, len(data), len(end), got, cut, err)
				}
			}
		}
	}
}
