package graph

import (
	"slices"
	"sync"
)

// Critical is a longest path.
type Critical struct {
	Makespan, Delay float64
	Times           []float64 // by key, before any scale
}

// Makespan is what Sweep returns. Like Longest, it needs room only for the sections in hand.
func Makespan(edges *Edges, work *Work, scale []float64) float64 {
	return sweepInShares(edges, work, scale, mostShares, func(int, section, []float64) {})
}

// Longest finds a longest path at the given scale of each key.
func Longest(edges *Edges, work *Work, scale []float64) *Critical {
	shares := make([]Critical, min(mostShares, 1+len(edges.End)/max(len(scale), 1)))
	c := &Critical{Times: make([]float64, len(scale))}
	c.Makespan = sweepInShares(edges, work, scale, len(shares), func(i int, s section, finish []float64) {
		if shares[i].Times == nil {
			shares[i].Times = make([]float64, len(scale))
		}
		times := shares[i].Times
		shares[i].Delay += s.walkBack(edges, work, finish, func(task int32) {
			for entry := work.End[task-1]; entry < work.End[task]; entry++ {
				times[work.Key[entry]] += work.Time[entry]
			}
		})
	})
	for _, share := range shares {
		c.Delay += share.Delay
		for key, time := range share.Times {
			c.Times[key] += time
		}
	}
	return c
}

// VisitLongest visits the real tasks of the unchanged run's longest path, in no particular order.
func VisitLongest(edges *Edges, work *Work, visit func(task int32)) {
	unchanged := slices.Repeat([]float64{1}, len(work.Total))
	sweepInShares(edges, work, unchanged, 1, func(_ int, s section, finish []float64) { s.walkBack(edges, work, finish, visit) })
}

// WalkBack visits the real tasks of Longest's path from last to first, and returns its delays together. It takes the finishes of Sweep.
func WalkBack(edges *Edges, work *Work, scale, finish []float64, visit func(task int32)) (delay float64) {
	sections := edges.sections()
	var own []float64
	for _, s := range slices.Backward(sections[1:]) { // adding a section's start rounds, and could settle a tie the other way
		own = slices.Grow(own[:0], s.size())[:s.size()]
		s.sweep(edges, work, scale, own)
		s.walkBack(edges, work, own, visit)
	}
	return sections[0].walkBack(edges, work, finish[1:], visit)
}

func (s section) size() int { return int(s.last - s.after) }

// mostShares is how many runs of sections the cores divide among them.
const mostShares = 32

var spareFinishes = sync.Pool{New: func() any { return new([]float64) }}

// sweepInShares hands over the sections of each share in order, and returns the makespan.
func sweepInShares(edges *Edges, work *Work, scale []float64, shares int, swept func(share int, s section, finish []float64)) (makespan float64) {
	sections := edges.sections()
	lengths, shares := make([]float64, len(sections)), min(shares, len(sections))
	edges.inParallel(shares, func(share int) {
		finish, _ := spareFinishes.Get().(*[]float64)
		defer spareFinishes.Put(finish)
		for i := len(sections) * share / shares; i < len(sections)*(share+1)/shares; i++ {
			s := sections[i]
			*finish = slices.Grow((*finish)[:0], s.size())[:s.size()]
			lengths[i] = s.sweep(edges, work, scale, *finish)
			swept(share, s, *finish)
		}
	})
	for _, length := range lengths {
		makespan += length
	}
	return makespan
}

// walkBack chooses edges as LatestEdge does, from the section's own finishes.
func (s section) walkBack(edges *Edges, work *Work, finish []float64, visit func(task int32)) (delay float64) {
	for task := s.last; task > s.after; {
		if task != edges.Sink() {
			visit(task)
		}
		edge, start := uint32(0), -1.0
		for i := edges.End[task-1]; i < edges.End[task]; i++ {
			from, ready := edges.From[i], edges.DelayOf(i)
			if from > s.after {
				ready += finish[from-s.after-1]
			}
			if from >= s.after && (ready > start || ready == start && IsMeeting(edges, work, from)) {
				edge, start = i, ready
			}
		}
		task, delay = edges.From[edge], delay+edges.DelayOf(edge)
	}
	return delay
}
