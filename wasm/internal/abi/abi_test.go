package abi

import (
	"slices"
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/host"
)

func FuzzMessagesComeBack(f *testing.F) {
	f.Add("a\xff,,b", int64(-1))
	f.Fuzz(func(t *testing.T, text string, number int64) {
		list, info := strings.Split(text, ","), host.Info{Exists: true, Size: number, Modified: -number, Inode: uint64(number)}
		r := Read(Message{}.Text(text).Int(number).Texts(list).Info(info))
		if r.Text() != text || r.Int() != number || !slices.Equal(r.Texts(), list) || r.Info() != info || len(r.rest) > 0 {
			t.Error("the message changed")
		}
	})
}

// A malformed message is a fault of the host, and panics. It must not take memory for what it only claims to hold.
func FuzzMalformedMessages(f *testing.F) {
	f.Add([]byte(Message{}.Texts([]string{"a", "b"})))
	f.Add([]byte(Message{}.Uint(1<<32 - 1)))
	f.Fuzz(func(t *testing.T, message []byte) {
		defer func() { _ = recover() }()
		if list := Read(message).Texts(); 4*len(list) > len(message) {
			t.Errorf("%d bytes hold %d texts", len(message), len(list))
		}
	})
}
