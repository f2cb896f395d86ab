package core

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Tails returns for each task a time that must pass from its start to the end, on any number of processors.
func (p *Problem) Tails() []float64 {
	tails := make([]float64, p.Tasks())
	p.RaiseTails(tails)
	return tails
}

// RaiseTails raises such times to what the successors' demand.
// Each successor either waits for the edge or shares the task's processor, and those that share it run one by one.
func (p *Problem) RaiseTails(tails []float64) {
	const mostLocal = 32 // beyond that many, the rest are let off, which keeps a wide fork from taking quadratic time
	least := p.Minima()
	var local []int
	for task := p.Tasks() - 1; task >= 0; task-- {
		remote := func(edge Edge) float64 { return least.Transfer(edge) + tails[edge.Task] }
		succs := slices.SortedFunc(slices.Values(p.Succs[task]), func(a, b Edge) int { return cmp.Compare(remote(b), remote(a)) })
		best, inTurn := math.Inf(1), 0.0
		local = local[:0]
		for _, edge := range succs[:min(len(succs), mostLocal)] {
			best, local = min(best, max(inTurn, remote(edge))), append(local, edge.Task)
			slices.SortFunc(local, func(a, b int) int { return cmp.Compare(tails[b]-least.Cost[b], tails[a]-least.Cost[a]) })
			begin := 0.0
			for _, next := range local {
				inTurn, begin = max(inTurn, begin+tails[next]), begin+least.Cost[next]
			}
		}
		tails[task] = max(tails[task], least.Cost[task]+min(best, inTurn))
	}
}

// IsWhole reports whether every time is a whole number, so that the optimum is one too.
func (p *Problem) IsWhole() bool {
	const largestExact = 1 << 40
	isWhole := func(time float64) bool { return time == math.Trunc(time) && time < largestExact }
	bandwidths := slices.Compact(slices.Sorted(slices.Values(p.Bandwidth)))
	for task, edges := range p.Succs {
		for processor := range p.Processors() {
			if !isWhole(p.Cost(task, processor)) {
				return false
			}
		}
		for _, edge := range edges {
			if slices.ContainsFunc(bandwidths, func(bandwidth float64) bool { return !isWhole(p.Latency + edge.Volume/bandwidth) }) {
				return false
			}
		}
	}
	return true
}

// LowerBound is the larger of what the longest chains and the total work demand.
func (p *Problem) LowerBound() float64 {
	cost, tails, heads := p.Minima().Cost, p.Tails(), p.Reversed().Tails()
	bound, work, capacity := 0.0, 0.0, float64(p.Processors())
	for task, tail := range tails {
		bound, work = max(bound, heads[len(tails)-1-task]-cost[task]+tail), work+cost[task]
	}
	if !p.HasTables() {
		capacity = floats.Sum(p.Speed) / slices.Max(p.Speed)
	}
	if bound = max(bound, work/capacity); p.IsWhole() {
		return math.Ceil(bound - 1e-12*bound)
	}
	return bound
}

// IsProved reports whether the schedule meets its bound, apart from rounding.
func (r Result) IsProved() bool { return r.Makespan <= r.LowerBound*(1+1e-9) }
