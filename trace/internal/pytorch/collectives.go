package pytorch

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
)

// groupKey is equal for the parts that are counted together. Those of unnamed groups are, since all ranks issue them in one order.
type groupKey struct {
	backend, name, members string
}

// matchCollectives makes an instance of the k-th collective of each member of a group.
func (j *job) matchCollectives() {
	groups := map[groupKey][][]*exchange{} // by rank, of those that have any
	for _, r := range j.ranks {
		own := map[groupKey][]*exchange{}
		for _, part := range r.exchanges {
			if !part.isMessage() {
				key := groupKey{part.backend, part.group, fmt.Sprint(part.members)}
				own[key] = append(own[key], part)
			}
		}
		for key, parts := range own {
			groups[key] = append(groups[key], parts)
		}
	}

	byName := func(a, b groupKey) int {
		return cmp.Or(cmp.Compare(a.backend, b.backend), cmp.Compare(a.name, b.name), cmp.Compare(a.members, b.members))
	}
	for _, key := range slices.SortedFunc(maps.Keys(groups), byName) {
		j.matchGroup(groups[key])
	}
}

func (j *job) matchGroup(byRank [][]*exchange) {
	first := byRank[0][0]
	size := cmp.Or(len(first.members), first.rank.info.WorldSize, len(j.ranks))
	byNumber := map[int64][]*exchange{}
	for i, parts := range byRank {
		offset := 0
		if i > 0 {
			offset = bestOffset(byRank[0], parts)
		}
		for k, part := range parts {
			number := int64(k + offset)
			if first.sequence >= 0 && part.sequence >= 0 {
				number = part.sequence
			}
			byNumber[number] = append(byNumber[number], part)
		}
	}

	isGuess := first.group == "" && len(byRank) > 1 && len(first.rank.info.Groups) > 1
	for _, number := range slices.Sorted(maps.Keys(byNumber)) {
		parts := byNumber[number]
		j.collectives = append(j.collectives, newInstance(parts, len(parts) >= size))
		if isGuess {
			j.guessed++
		}
	}
}

// These bound the search for an offset, and are judgements.
const (
	largestOffset = 512
	mostCompared  = 64
	fewestAnchors = 3
	// clearlyBetter is how many times steadier the ends must be for another offset to beat the expected one.
	clearlyBetter = 4
)

const disagreement = math.MaxInt64

// bestOffset returns the number in the first list of the second's first collective. The ranks' recordings begin at the same
// step as a rule, so the first that each has launched belong together. But one that was started by a signal does not.
// Then the right offset is that at which the ends differ by the steadiest amount, whatever the clocks.
func bestOffset(first, second []*exchange) int {
	best := leftOvers(first) - leftOvers(second)
	if step := first[0].rank.firstStep(); step != "" && step == second[0].rank.firstStep() {
		return best
	}
	least := unsteadiness(first, second, best) / clearlyBetter
	isTooNoisy := first[0].backend == gloo && least < disagreement/clearlyBetter // Its ends stray as much as its steps do.
	if least < longCall || isTooNoisy {
		return best
	}
	if first[0].backend != gloo {
		least = min(least, mostApart) // Any offset would beat one at which the operations differ.
	}
	for offset := max(-largestOffset, 1-len(second)); offset < min(largestOffset, len(first)); offset++ {
		isMostOfThem := 2*overlapOf(first, second, offset) >= min(len(first), len(second))
		if own := unsteadiness(first, second, offset); own < least && isMostOfThem && overlapOf(first, second, offset) >= fewestAnchors {
			best = offset
			least = own
		}
	}
	return best
}

// firstStep returns its name, which has its number, or nothing if the rank has no steps.
func (r *rank) firstStep() string {
	if len(r.steps) == 0 {
		return ""
	}
	first := slices.MinFunc(r.steps, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return r.labels.all[first.label].name
}

func leftOvers(parts []*exchange) (count int) {
	for count < len(parts) && parts[count].isLeftOver {
		count++
	}
	return count
}

func overlapOf(first, second []*exchange, offset int) int {
	return min(len(first), len(second)+offset) - max(offset, 0)
}

// unsteadiness returns by how much the differences of the ends stray from their median, at the most but for a tenth.
// It is the disagreement if the operations differ.
func unsteadiness(first, second []*exchange, offset int) int64 {
	count := overlapOf(first, second, offset)
	var differences []int64
	for k := 0; k < count; k += 1 + count/mostCompared {
		a := first[max(offset, 0)+k]
		b := second[max(-offset, 0)+k]
		if a.operation != b.operation && !a.isLeftOver && !b.isLeftOver {
			return disagreement
		}
		if a.synchronises() {
			differences = append(differences, a.end-b.end)
		}
	}
	if len(differences) < fewestAnchors {
		return disagreement / 2
	}
	_, spread := medianAndSpread(differences)
	return spread
}

// medianAndSpread returns the median, and the distance from that within which nine tenths of the values lie.
func medianAndSpread(values []int64) (median, spread int64) {
	median = numeric.UpperMedian(values)
	distances := make([]int64, len(values))
	for i, value := range values {
		distances[i] = max(value-median, median-value)
	}
	slices.Sort(distances)
	return median, distances[len(distances)*9/10]
}
