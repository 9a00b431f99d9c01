package objects

import (
	"bytes"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
)

// likeness finds the earlier object that a new one is most like. It goes by
// content, so it also pairs renamed files, and versions that no checkpoint names.
// It maps each feature to the last object that had it.
type likeness map[uint32]ID

// match notes an object, and returns the one that shares most of its features, or the zero ID.
func (l likeness) match(id ID, object Object) (best ID) {
	votes, most := map[ID]int{}, 0
	for _, feature := range features(object) {
		if other, ok := l[feature]; ok {
			if votes[other]++; votes[other] > most {
				best, most = other, votes[other]
			}
		}
		l[feature] = id
	}
	return best
}

// features is the lowest few hashes of a blob's lines or a tree's names. An edit seldom changes them.
func features(object Object) []uint32 {
	const count, longest = 12, 64
	end, skip := byte('\n'), 1
	if object.Type == plumbing.TreeObject {
		end, skip = 0, 1+idSize
	}
	lowest := make([]uint32, 0, count+1)
	for data := object.Data; len(data) > 0; {
		length := bytes.IndexByte(data, end)
		if length < 0 {
			length = len(data)
		}
		hash := 2166136261 + uint32(object.Type)
		for _, c := range data[:min(length, longest)] {
			hash = (hash ^ uint32(c)) * 16777619
		}
		data = data[min(length+skip, len(data)):]
		if len(lowest) == count && hash >= lowest[count-1] {
			continue
		}
		if at, known := slices.BinarySearch(lowest, hash); !known {
			lowest = slices.Insert(lowest, at, hash)[:min(len(lowest)+1, count)]
		}
	}
	return lowest
}
