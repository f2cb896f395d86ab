package graph

// SparseSums adds up times by index. It remembers which sums are in use, so that reading and clearing a few of a
// million takes no time.
type SparseSums struct {
	Sum  []float64 // by index
	Used []int     // the indices whose sums are above 0, in the order of their first use
}

// NewSparseSums returns sums of 0 for the indices below count.
func NewSparseSums(count int) SparseSums {
	return SparseSums{Sum: make([]float64, count)}
}

// Add adds a time, which must not be negative.
func (s *SparseSums) Add(index int, time float64) {
	if s.Sum[index] == 0 && time > 0 {
		s.Used = append(s.Used, index)
	}
	s.Sum[index] += time
}

// Clear sets all sums to 0.
func (s *SparseSums) Clear() {
	for _, index := range s.Used {
		s.Sum[index] = 0
	}
	s.Used = s.Used[:0]
}
