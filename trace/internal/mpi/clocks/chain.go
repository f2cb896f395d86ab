package clocks

import (
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// neighbour is a rank with the correction that brings its clock to that of another.
type neighbour struct {
	rank int32
	line timeline.Correction
}

// chain brings each rank's clock to that of the lowest rank that it is connected with, by a breadth-first search.
// Readings of an earlier kind are followed wherever they reach, before any of a later kind.
func chain(ranks int, kinds ...readings) []timeline.Correction {
	neighbours := make([][][]neighbour, len(kinds))
	for kind, found := range kinds {
		neighbours[kind] = neighboursByRank(ranks, found)
	}

	corrections := make([]timeline.Correction, ranks)
	isReached := make([]bool, ranks)
	var reached []int32
	followed := make([]int, len(kinds)) // by kind: from how many of the reached ranks it has been followed
	for root := range int32(ranks) {
		if isReached[root] {
			continue
		}
		isReached[root] = true
		reached = append(reached, root)

		for {
			kind := slices.IndexFunc(followed, func(count int) bool { return count < len(reached) })
			if kind < 0 {
				break
			}
			from := reached[followed[kind]]
			followed[kind]++
			for _, next := range neighbours[kind][from] {
				if !isReached[next.rank] {
					corrections[next.rank] = compose(next.line, corrections[from])
					isReached[next.rank] = true
					reached = append(reached, next.rank)
				}
			}
		}
	}
	return corrections
}

func neighboursByRank(ranks int, found readings) [][]neighbour {
	neighbours := make([][]neighbour, ranks)
	for _, pair := range sortedPairs(found) {
		lower := pair[0]
		higher := pair[1]
		line := fitLine(found[pair])
		neighbours[lower] = append(neighbours[lower], neighbour{rank: higher, line: line})
		neighbours[higher] = append(neighbours[higher], neighbour{rank: lower, line: inverse(line)})
	}
	return neighbours
}

// inverse returns the correction that undoes one.
func inverse(c timeline.Correction) timeline.Correction {
	return timeline.Correction{Origin: c.Origin + c.Shift, Shift: -c.Shift, Drift: -c.Drift / (1 + c.Drift)}
}

// compose returns the correction that does what two do in turn.
func compose(first, second timeline.Correction) timeline.Correction {
	return timeline.Correction{
		Origin: first.Origin,
		Shift:  first.Shift + second.At(first.Origin+first.Shift),
		Drift:  (1+first.Drift)*(1+second.Drift) - 1,
	}
}
