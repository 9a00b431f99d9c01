package store

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"sort"

	"github.com/tracelet/tracelet/core/internal/disk"
)

// A segment file starts with a row for each bucket: the number of postings up
// to its end, and its checksum. The postings follow, sorted; a key's top bits
// are its bucket. So a look-up costs one small read, and damage is noticed.
const (
	bucketBits  = 9
	rowSize     = 4 + 4
	headerSize  = rowSize << bucketBits
	postingSize = 4 + 8
	// The leading number is the version of this layout and of the keys.
	segmentName = "1-%012x-%012x"
)

// segment covers the records from one position up to another.
type segment struct {
	from, to Position
	header   []byte
}

type bucketID struct {
	from, to Position
	bucket   int
}

func bucketOf(k key) int { return int(k >> (32 - bucketBits)) }

func (x *index) path(s *segment) string { return x.dir + "/" + fmt.Sprintf(segmentName, s.from, s.to) }

func parseSegmentName(name string) (*segment, bool) {
	s := &segment{}
	_, err := fmt.Sscanf(name, segmentName, &s.from, &s.to)
	return s, err == nil && s.from < s.to
}

func encodeSegment(postings []posting) []byte {
	slices.SortFunc(postings, func(a, b posting) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.at, b.at)) })
	data := make([]byte, headerSize, headerSize+postingSize*len(postings))
	next := 0
	for bucket := range 1 << bucketBits {
		start := len(data)
		for ; next < len(postings) && bucketOf(postings[next].key) == bucket; next++ {
			data = binary.BigEndian.AppendUint32(data, uint32(postings[next].key))
			data = binary.BigEndian.AppendUint64(data, uint64(postings[next].at))
		}
		binary.BigEndian.PutUint32(data[rowSize*bucket:], uint32(next))
		binary.BigEndian.PutUint32(data[rowSize*bucket+4:], checksum(data[start:]))
	}
	return data
}

// checksum is not zero for an empty bucket, so a header of zeros does not pass for an empty index.
func checksum(bucket []byte) uint32 { return ^crc32.ChecksumIEEE(bucket) }

// bucketIn reads a bucket through a function that returns a range of the file.
func bucketIn(header []byte, bucket int, read func(offset, size int) []byte) ([]byte, bool) {
	if len(header) < headerSize {
		return nil, false
	}
	start, end := 0, int(binary.BigEndian.Uint32(header[rowSize*bucket:]))
	if bucket > 0 {
		start = int(binary.BigEndian.Uint32(header[rowSize*(bucket-1):]))
	}
	const maxPostings = 1 << 22
	if start > end || end-start > maxPostings {
		return nil, false
	}
	var data []byte
	if start < end {
		data = read(headerSize+start*postingSize, (end-start)*postingSize)
	}
	return data, checksum(data) == binary.BigEndian.Uint32(header[rowSize*bucket+4:])
}

func postingAt(bucket []byte, i int) posting {
	row := bucket[i*postingSize:]
	return posting{key(binary.BigEndian.Uint32(row)), Position(binary.BigEndian.Uint64(row[4:]))}
}

// readRange keeps the file open until release. A failed read fails the checksum.
func (x *index) readRange(s *segment, offset, size int) []byte {
	if x.open[s] == nil {
		file, err := x.disk.Open(x.path(s))
		if err != nil {
			return nil
		}
		x.open[s] = file
	}
	data, _ := disk.ReadAt(x.open[s], int64(offset), size)
	return data
}

func (x *index) release() {
	for _, file := range x.open {
		disk.Close(file)
	}
	clear(x.open)
}

// search appends a segment's positions under a key.
func (x *index) search(s *segment, k key, positions []Position) ([]Position, bool) {
	id := bucketID{s.from, s.to, bucketOf(k)}
	bucket, ok := x.buckets.Get(id)
	if !ok {
		read := func(offset, size int) []byte { return x.readRange(s, offset, size) }
		if s.header == nil {
			s.header = read(0, headerSize)
		}
		if bucket, ok = bucketIn(s.header, id.bucket, read); !ok {
			return nil, false
		}
		x.buckets.Put(id, bucket, len(bucket))
	}
	count := len(bucket) / postingSize
	first := sort.Search(count, func(i int) bool { return postingAt(bucket, i).key >= k })
	for i := first; i < count && postingAt(bucket, i).key == k; i++ {
		positions = append(positions, postingAt(bucket, i).at)
	}
	return positions, true
}

func (x *index) readAll(s *segment) ([]posting, bool) {
	data, err := x.disk.Read(x.path(s))
	if err != nil {
		return nil, false
	}
	postings := make([]posting, 0, len(data)/postingSize)
	for number := range 1 << bucketBits {
		bucket, ok := bucketIn(data, number, func(offset, size int) []byte {
			return data[min(offset, len(data)):min(offset+size, len(data))]
		})
		if !ok {
			return nil, false
		}
		for i := range len(bucket) / postingSize {
			postings = append(postings, postingAt(bucket, i))
		}
	}
	return postings, true
}
