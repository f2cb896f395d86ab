package reportdata

import "github.com/pathtune/pathtune/advisor"

// IsWide reports whether a range has to be shown, since its ends differ by a gain that counts. It may be nil.
func IsWide(r *advisor.Range, makespan float64) bool {
	return r != nil && r.Longest-r.Shortest >= NegligibleGain*makespan
}

// Shortest returns a predicted time, or the short end of its range if it has one.
func Shortest(predicted float64, r *advisor.Range) float64 {
	if r == nil {
		return predicted
	}
	return r.Shortest
}
