package store

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/tracelet/tracelet/core/internal/diff"
)

// Marks is a sorted set of line fingerprints (diff.Text.Mark).
type Marks []uint32

// maxMarks bounds a record. Keeping the lowest makes two samples of the same lines agree.
const maxMarks = 4096

// MarksBetween compares two versions as bags of lines. Lines with no letter or digit do not count.
// A notebook is compared both as it is stored and unfolded.
func MarksBetween(before, after *diff.Text) (added, removed Marks) {
	added, removed = marksBetween(before.Stored(), after.Stored())
	if before, after = before.Unfolded(), after.Unfolded(); before.IsUnfolded() || after.IsUnfolded() {
		more, fewer := marksBetween(before, after)
		added, removed = append(added, more...), append(removed, fewer...)
	}
	return MarksOf(added), MarksOf(removed)
}

func marksBetween(before, after *diff.Text) (added, removed Marks) {
	start, oldEnd, newEnd := 0, before.Len(), after.Len()
	for start < min(oldEnd, newEnd) && slices.Equal(before.Line(start), after.Line(start)) {
		start++
	}
	for start < min(oldEnd, newEnd) && slices.Equal(before.Line(oldEnd-1), after.Line(newEnd-1)) {
		oldEnd, newEnd = oldEnd-1, newEnd-1
	}
	balance := map[uint32]int{}
	tally := func(text *diff.Text, end, step int) {
		for i := start; i < end; i++ {
			if text.Weight(i) > 0 {
				balance[text.Mark(i)] += step
			}
		}
	}
	tally(before, oldEnd, -1)
	tally(after, newEnd, +1)
	for mark, count := range balance {
		if count > 0 {
			added = append(added, mark)
		} else if count < 0 {
			removed = append(removed, mark)
		}
	}
	return added, removed
}

// MarksOf makes a set of some marks, in place.
func MarksOf(marks []uint32) Marks {
	slices.Sort(marks)
	marks = slices.Compact(marks)
	return marks[:min(len(marks), maxMarks)]
}

// Has reports whether the set holds a mark.
func (m Marks) Has(mark uint32) bool {
	_, found := slices.BinarySearch(m, mark)
	return found
}

// Sampled reports whether the set may have been cut to its lowest marks.
func (m Marks) Sampled() bool { return len(m) == maxMarks }

// MayHave is Has, but also true for a mark that the sample may have left out.
func (m Marks) MayHave(mark uint32) bool { return m.Has(mark) || m.Sampled() && mark > m[len(m)-1] }

// AllMarks is the marks of a text's lines, however many they are.
func AllMarks(text *diff.Text) (marks Marks) {
	for _, form := range text.Forms() {
		for i := range form.Len() {
			if form.Weight(i) > 0 {
				marks = append(marks, form.Mark(i))
			}
		}
	}
	slices.Sort(marks)
	return slices.Compact(marks)
}

// MayShare reports whether the lines behind two sets may have one in common.
func (m Marks) MayShare(other Marks) bool {
	return slices.ContainsFunc(m, other.MayHave) || m.Sampled() && slices.ContainsFunc(other, m.MayHave) || m.Sampled() && other.Sampled()
}

// Shared counts the marks that both sets hold.
func (m Marks) Shared(other Marks) int {
	count := 0
	for _, mark := range m {
		if other.Has(mark) {
			count++
		}
	}
	return count
}

// MarshalText writes base64 of four bytes a mark, most significant first.
func (m Marks) MarshalText() ([]byte, error) {
	var data []byte
	for _, mark := range m {
		data = binary.BigEndian.AppendUint32(data, mark)
	}
	return base64.StdEncoding.AppendEncode(nil, data), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (m *Marks) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil || len(data)%4 != 0 {
		return errors.New("the marks are damaged")
	}
	*m = make(Marks, len(data)/4)
	for i := range *m {
		(*m)[i] = binary.BigEndian.Uint32(data[4*i:])
	}
	return nil
}
