// Package suggest finds the names that a mistyped one may have meant.
// It ranks them by their edit distance from it, whatever the case of the letters.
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
	var quoted []string
	for _, near := range nearestCandidates(wrong, names) {
		quoted = append(quoted, strconv.Quote(near.name))
	}

	switch len(quoted) {
	case 0:
		return ""
	case 1:
		return "; the nearest is " + quoted[0]
	}
	return "; the nearest are " + strings.Join(quoted, ", ")
}

type candidate struct {
	name     string
	distance int
}

func nearerFirst(a, b candidate) int {
	return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(len(a.name), len(b.name)), cmp.Compare(a.name, b.name))
}

func nearestCandidates(wrong string, names iter.Seq[string]) []candidate {
	wrong = strings.ToLower(comparedPart(wrong))
	var best []candidate
	for name := range names {
		next := candidate{name: name, distance: distance(wrong, strings.ToLower(name))}
		if slices.Contains(best, next) {
			continue
		}
		best = append(best, next)
		slices.SortFunc(best, nearerFirst)
		best = best[:min(len(best), mostShown)]
	}
	return best
}

// distance counts the edits from what was typed to a name. People type a C++ name without its class or its parameters,
// so a name that contains what was typed is at most one edit away.
func distance(typed, name string) int {
	edits := levenshtein.ComputeDistance(typed, comparedPart(name))
	if strings.Contains(name, typed) {
		return min(edits, 1)
	}
	return edits
}

func comparedPart(name string) string { return name[:min(len(name), longestCompared)] }
