package disk

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/tracelet/tracelet/core/host/oshost"
)

func sample(t *testing.T) (Disk, string) {
	return Disk{oshost.New().Files}, filepath.ToSlash(t.TempDir()) + "/new/file"
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestAnUnfinishedRecordSwallowsNoOther(t *testing.T) {
	d, name := sample(t)
	check(t, Append(d, name, "one", "<two>"), d.write(name, os.O_APPEND, []byte(`"cut`)))
	check(t, Append(d, name, "three"), d.write(name, os.O_APPEND, []byte(`"in progress`)))
	data, err := d.Read(name)
	check(t, err)
	var got []string
	for offset, line := range Records(data) {
		got = append(got, string(data[offset:][:len(line)-1]))
	}
	if want := []string{`"one"`, `"<two>"`, `"cut`, `"three"`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFailedReplaceLeavesNothingBehind(t *testing.T) {
	d, name := sample(t)
	check(t, d.Replace(name+"/inner", nil))
	if err := d.Replace(name, []byte("text")); err == nil {
		t.Error("a file replaced a folder")
	}
	if names, err := d.Names(filepath.Dir(name)); err != nil || !slices.Equal(names, []string{"file"}) {
		t.Errorf("the folder holds %q, %v", names, err)
	}
}

func TestRacingSwapsLoseNoUpdate(t *testing.T) {
	d, name := sample(t)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for done := 0; done < 10; {
				old, _ := d.Read(name)
				count, _ := strconv.Atoi(string(old))
				if err := d.Swap(oshost.New().System, name, old, []byte(strconv.Itoa(count+1))); err == nil {
					done++
				} else if !errors.Is(err, ErrChanged) {
					t.Error(err)
					return
				}
			}
		})
	}
	group.Wait()
	if data, err := d.Read(name); string(data) != "40" {
		t.Errorf("the count is %s, %v", data, err)
	}
}

func TestAStaleLockIsTakenOver(t *testing.T) {
	d, name := sample(t)
	check(t, d.Replace(name+".lock", []byte("abandoned")), d.SetModTime(name+".lock", time.Now().Add(-time.Minute)))
	check(t, d.Swap(oshost.New().System, name, nil, []byte("first")))
	if err := d.Swap(oshost.New().System, name, nil, []byte("second")); !errors.Is(err, ErrChanged) {
		t.Errorf("a swap from an outdated value gave %v", err)
	}
	if data, _ := d.Read(name); string(data) != "first" || d.Lstat(name+".lock").Exists {
		t.Errorf("the file holds %q, or is still locked", data)
	}
}
