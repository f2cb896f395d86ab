package numeric

import "sort"

// FirstEnough returns a number from least to most that is enough, while the one before it is not or is out of range.
// It doubles and then bisects, so that is the smallest unless a larger number can be worse. Least must be above 0.
func FirstEnough(least, most int, isEnough func(int) bool) (_ int, isFound bool) {
	if least > most {
		return 0, false
	}
	low := least
	high := least
	for !isEnough(high) {
		if high == most {
			return 0, false
		}
		low = high + 1
		high = min(2*high, most)
	}
	return low + sort.Search(high-low, func(i int) bool { return isEnough(low + i) }), true
}
