// Package suggest finds the names that a mistyped one may have meant.
package suggest

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	mostShown = 3
	// Comparing takes quadratic time, and C++ names run to kilobytes.
	longestCompared = 200
)

// Nearest returns a clause such as `; the nearest are "a", "b"` to end an error with, or nothing if there are no names.
func Nearest(wrong string, names iter.Seq[string]) string {
	type candidate struct {
		name     string
		distance int
	}
	wrong = strings.ToLower(wrong[:min(len(wrong), longestCompared)])
	var best []candidate
	for name := range names {
		lower := strings.ToLower(name)
		distance := levenshtein.ComputeDistance(wrong, lower[:min(len(lower), longestCompared)])
		if strings.Contains(lower, wrong) { // as when a C++ name is typed without its class or parameters
			distance = min(distance, 1)
		}
		if slices.Contains(best, candidate{name, distance}) {
			continue
		}
		best = append(best, candidate{name, distance})
		slices.SortFunc(best, func(a, b candidate) int {
			return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(len(a.name), len(b.name)), cmp.Compare(a.name, b.name))
		})
		best = best[:min(len(best), mostShown)]
	}
	quoted := make([]string, len(best))
	for i, c := range best {
		quoted[i] = strconv.Quote(c.name)
	}
	switch len(best) {
	case 0:
		return ""
	case 1:
		return "; the nearest is " + quoted[0]
	}
	return "; the nearest are " + strings.Join(quoted, ", ")
}
