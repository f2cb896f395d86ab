package timecost

import "slices"

// tournament keeps a number for each index, and finds the least. Unlike a priority queue it lets a number change.
// Entry i is the lesser of entries 2i and 2i+1, and the second half has the numbers themselves.
type tournament[N ticks | float64] []N

// newTournament starts with all numbers the same.
func newTournament[N ticks | float64](size int, number N) tournament[N] {
	leaves := 1
	for leaves < size {
		leaves *= 2
	}
	return slices.Repeat(tournament[N]{number}, 2*leaves)
}

func (t tournament[N]) set(index int32, number N) {
	for i := len(t)/2 + int(index); i > 0 && t[i] != number; i /= 2 {
		t[i] = number
		number = min(number, t[i^1])
	}
}

// least returns the first index with the least number.
func (t tournament[N]) least() (index int32, number N) {
	i := 1
	for i < len(t)/2 {
		i *= 2
		if t[i] > t[i+1] {
			i++
		}
	}
	return int32(i - len(t)/2), t[i]
}
