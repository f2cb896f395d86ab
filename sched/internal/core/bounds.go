package core

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// LowerBound returns a length that no schedule beats if each task has one processor.
// It is the larger of what the longest chains demand, and the total work spread over all processors.
func (p *Problem) LowerBound() float64 {
	cost := p.Minima().Cost
	tails := p.Tails()
	reversedTails := p.Reversed().Tails()

	longestChain, work := 0.0, 0.0
	for task, tail := range tails {
		head := reversedTails[len(tails)-1-task] - cost[task]
		longestChain = max(longestChain, head+tail)
		work += cost[task]
	}

	// The work is counted on the fastest processor, so a slower one counts as a fraction of that.
	capacity := float64(p.Processors())
	if !p.HasTables() {
		capacity = floats.Sum(p.Speed) / slices.Max(p.Speed)
	}

	bound := max(longestChain, work/capacity)
	if p.HasWholeTimes() {
		return math.Ceil(bound - Rounding*bound)
	}
	return bound
}

// Tails returns for each task a time that must pass from its start to the end, on any number of processors.
func (p *Problem) Tails() []float64 {
	tails := make([]float64, p.Tasks())
	p.RaiseTails(tails)
	return tails
}

// maxLocalSuccessors is how many successors RaiseTails looks at. The rest are let off, which weakens the bound a little.
// It is a choice that keeps a wide fork from taking quadratic time.
const maxLocalSuccessors = 32

// RaiseTails raises each task's tail to what those of its successors demand.
//
// A bound cannot simply count the edges, since an edge within a processor is free. But that has a price: the successors
// that share the task's processor run one by one. So the successors are moved there in turn, the one that would end last
// elsewhere first, and the best of these splits is the bound.
//
// For example, a task has two successors of 4, over edges of 3. With both elsewhere, 7 must follow it. With one beside it
// that is still 7, and with both it is 8. So the bound is 7.
func (p *Problem) RaiseTails(tails []float64) {
	minima := p.Minima()
	ifRemote := func(edge Edge) float64 { return minima.Transfer(edge) + tails[edge.Task] }
	byRemoteEnd := func(a, b Edge) int { return cmp.Compare(ifRemote(b), ifRemote(a)) }
	// On one processor it is best to begin with the task that has the most after it.
	byTimeAfter := func(a, b int) int { return cmp.Compare(tails[b]-minima.Cost[b], tails[a]-minima.Cost[a]) }

	var local []int
	for task := p.Tasks() - 1; task >= 0; task-- {
		succs := slices.SortedFunc(slices.Values(p.Succs[task]), byRemoteEnd)
		bestSplit := math.Inf(1)
		localEnd := 0.0
		local = local[:0]
		for _, edge := range succs[:min(len(succs), maxLocalSuccessors)] {
			bestSplit = min(bestSplit, max(localEnd, ifRemote(edge)))

			local = append(local, edge.Task)
			slices.SortFunc(local, byTimeAfter)
			start := 0.0
			for _, next := range local {
				localEnd = max(localEnd, start+tails[next])
				start += minima.Cost[next]
			}
		}
		tails[task] = max(tails[task], minima.Cost[task]+min(bestSplit, localEnd))
	}
}

// HasWholeTimes reports whether every time is a whole number, so that the optimum is one too.
func (p *Problem) HasWholeTimes() bool {
	bandwidths := slices.Compact(slices.Sorted(slices.Values(p.Bandwidth)))
	for task, edges := range p.Succs {
		for processor := range p.Processors() {
			if !isWhole(p.Cost(task, processor)) {
				return false
			}
		}
		for _, edge := range edges {
			for _, bandwidth := range bandwidths {
				if !isWhole(p.Latency + edge.Volume/bandwidth) {
					return false
				}
			}
		}
	}
	return true
}

func isWhole(time float64) bool {
	// Every very large float is whole, though it was rounded. Below this limit, thousands of times still add up exactly.
	const limit = 1 << 40
	return time == math.Trunc(time) && time < limit
}
