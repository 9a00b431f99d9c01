package faults

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tracelet/tracelet/core/host"
)

// sweep runs a step on a copy of a world for each of its writes, until it gets through without a fault.
func sweep(t *testing.T, original *world, stride int, step func(w *world, n int) (struck bool)) {
	n := 0
	for struck := true; struck && !t.Failed(); n += stride {
		t.Run(fmt.Sprint("write ", n), func(t *testing.T) { struck = step(original.copy(t), n) })
	}
	if n < 3*stride {
		t.Errorf("the sweep ended at write %d", n)
	}
}

// recovered checks the store after a turn of which some events were acknowledged.
func (w *world) recovered(acknowledged int, earlier ...string) {
	w = w.later(time.Minute) // Any lock is stale by then.
	if acknowledged >= 1 {
		w.record(object{"event": "reply", "session_id": "struck", "prompt_id": "p", "text": "needs the prompt"})
	}
	if acknowledged == 2 { // The window is still open, or its claim was stored.
		w.record(tool("tool-end", "struck"))
	}
	if acknowledged >= 2 {
		earlier = append(earlier, "struck")
	}
	w.turn("next turn", "app.txt")
	w.Commit("Go on")
	w.traced("app.txt", append(earlier, "next turn")...)
	w.call("verify", object{"repair": true})
	w.healthy()
}

func TestAKillAtEveryWriteOfARecording(t *testing.T) {
	slow(t)
	t.Parallel()
	fresh, used := newWorld(t), newWorld(t)
	used.turn("earlier", "app.txt")
	used.Commit("Earlier")
	kill := func(start func(*testing.T, host.Host) caller, paths []string, earlier ...string) func(*world, int) bool {
		return func(w *world, n int) (struck bool) {
			acknowledged, _ := w.with(start(w.t, withFault(w.Host, from(n, &struck)))).tryTurn("struck", "app.txt", paths...)
			w.recovered(acknowledged, earlier...)
			return struck
		}
	}
	t.Run("a new store and a named file", func(t *testing.T) { sweep(t, fresh, 1, kill(native, []string{"app.txt"})) })
	t.Run("a shell call", func(t *testing.T) { sweep(t, used, 1, kill(native, nil, "earlier")) })
	t.Run("in the module", func(t *testing.T) { sweep(t, used, 17, kill(module, nil, "earlier")) })
}

// Unlike a killed process, this one goes on once there is room again.
func TestADiskThatIsFullForOneWrite(t *testing.T) {
	slow(t)
	t.Parallel()
	sweep(t, newWorld(t), 3, func(w *world, n int) (struck bool) {
		w = w.with(native(w.t, withFault(w.Host, func() error {
			if n--; n == -1 {
				struck = true
				return errFull
			}
			return nil
		})))
		acknowledged, err := w.tryTurn("struck", "app.txt")
		n = -1
		names := []string{"next turn"}
		if acknowledged == 3 {
			names = append(names, "struck")
		} else {
			w.contains(err, errFull.Error())
		}
		w.turn("next turn", "app.txt")
		w.traced("app.txt", names...)
		w.call("verify", object{"repair": true})
		w.healthy()
		return struck
	})
}

func TestAKillAtEveryWriteOfGC(t *testing.T) {
	slow(t)
	t.Parallel()
	w := newWorld(t)
	w.turn("first", "app.txt")
	w.call("gc", object{})
	w.turn("abandoned", "other.txt")
	w.check(os.Remove(w.Dir + "/other.txt"))
	w.turn("second", "app.txt")
	sweep(t, w, 1, func(w *world, n int) (struck bool) {
		params := object{"drop_abandoned_before": "2999-01-01T00:00:00Z"}
		_, _ = w.with(native(w.t, withFault(w.Host, from(n, &struck)))).try("gc", params)
		w.traced("app.txt", "first", "second")
		w.call("verify", object{"repair": true})
		w.later(2*time.Hour).call("gc", params)
		w.healthy()
		return struck
	})
}

// litter makes enough loose objects for packing to be due.
func (w *world) litter(name string) {
	w.shell(name, func() {
		for i := range 700 {
			w.Write(fmt.Sprintf("%s/%d.txt", name, i), strings.Repeat(" ", i)+name+"\n")
		}
	})
}

func TestAKillWhileTheStorePacksItself(t *testing.T) {
	slow(t)
	t.Parallel()
	w := newWorld(t)
	w.turn("first", "app.txt")
	w.call("gc", object{})
	w.litter("many")
	// The writes of a pack come first. The hundreds after them each remove a loose object.
	for _, n := range []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 60} {
		var struck bool
		_, _ = w.with(native(t, withFault(w.Host, from(n, &struck)))).try("record", object{"event": tool("idle", "many")})
		if w.restart().healthy(); !struck {
			t.Errorf("packing made fewer than %d writes", n)
		}
		w.check(os.RemoveAll(w.store("state/packing"))) // As if its term had passed.
	}
	for range 8 { // Each is a process of its own, with one event.
		w.restart().record(prompt("short-lived"))
	}
	if loose := len(w.glob("objects/??/*")); loose > 600 {
		t.Errorf("%d objects are still loose", loose)
	}
	w.restart().traced("many/7.txt", "many")
	w.healthy()
}

func TestATrapInTheMiddleOfATurn(t *testing.T) {
	t.Parallel()
	w, armed := newWorld(t), false
	trapping := w.with(module(t, withFault(w.Host, func() error {
		if armed {
			panic("a trap")
		}
		return nil
	})))
	trapping.record(prompt("struck"))
	trapping.record(tool("tool-start", "struck"))
	w.check(w.appendLine("app.txt", "struck"))
	armed = true
	_, err := trapping.try("record", object{"event": tool("tool-end", "struck")})
	w.contains(err, "a trap")
	w.recovered(2)
}
