package result

import (
	"encoding/binary"
	"iter"
)

// Sparse holds a number for some of a run's tests, in about three bytes each.
type Sparse []byte

// NewSparse takes positions in rising order, and leaves out the zeros.
func NewSparse(numbers iter.Seq2[int, uint64]) (s Sparse) {
	last := 0
	for position, number := range numbers {
		if number != 0 {
			s, last = binary.AppendUvarint(binary.AppendUvarint(s, uint64(position-last)), number), position
		}
	}
	return s
}

// Below yields each position under a limit with its number. It stops at any damage.
func (s Sparse) Below(limit int) iter.Seq2[int, uint64] {
	return func(yield func(int, uint64) bool) {
		for rest, position := s, 0; ; {
			step, stepSize := binary.Uvarint(rest)
			if stepSize <= 0 || step >= uint64(limit-position) {
				return
			}
			number, size := binary.Uvarint(rest[stepSize:])
			position += int(step)
			if size <= 0 || !yield(position, number) {
				return
			}
			rest = rest[stepSize+size:]
		}
	}
}
