package timecost

import (
	"math"
	"slices"
)

// tournament keeps a number for each index, and finds the least. Unlike a priority queue it lets a number change.
// Entry i is the lesser of entries 2i and 2i+1, and the second half has the numbers themselves.
type tournament []float64

// newTournament starts with all numbers at +Inf.
func newTournament(size int) tournament {
	leaves := 1
	for leaves < size {
		leaves *= 2
	}
	return slices.Repeat(tournament{math.Inf(1)}, 2*leaves)
}

func (t tournament) set(index int32, number float64) {
	for i := len(t)/2 + int(index); i > 0 && t[i] != number; i /= 2 {
		t[i] = number
		number = min(number, t[i^1])
	}
}

// least returns the first index with the least number.
func (t tournament) least() (index int32, number float64) {
	i := 1
	for i < len(t)/2 {
		i *= 2
		if t[i] > t[i+1] {
			i++
		}
	}
	return int32(i - len(t)/2), t[i]
}
