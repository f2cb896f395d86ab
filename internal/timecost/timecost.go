package timecost

import (
	"context"
	"math"
)

// The horizon is how much saving a search is prepared for. Arcs with more slack are left out, so a small budget on a large
// network looks at little of it. Both numbers are judgements, and change only the speed.
const (
	// firstHorizon is a share of the longest path.
	firstHorizon = 1.0 / 256
	// horizonGrowth is the factor from one attempt to the next.
	horizonGrowth = 2
)

// Arc says that its second node comes at least Length after its first. Up to Most of that can be saved, for Price a unit.
type Arc struct {
	From, To     int32
	Length, Most float64
	Price        float64
}

// Limit ends a search at whichever comes first. Either may be +Inf.
type Limit struct {
	Saving float64
	Effort float64
}

// Corner is a point of the curve: the least effort that takes so much off the longest path.
type Corner struct {
	Saving float64
	Effort float64
}

// Result is a plan that no other beats in both effort and length.
type Result struct {
	Corner
	// Savings is by arc. It is nil if the context ended before anything was saved.
	Savings []float64
	// Corners is the curve, from no effort to the plan's own corner.
	Corners []Corner
	// Price and Bound come from the flow: every plan has effort + Price × length >= Bound.
	Price float64
	Bound float64
	// IsCutShort is set if the context ended before the limit or the shortest length was reached.
	IsCutShort bool
	// Work counts the arcs that were looked at in search of cuts.
	Work int
}

// Solve shortens the longest path from node 0 to the last node, until the limit is reached or nothing more can be saved.
// The arcs must be in order of To, each must lead to a higher node, and each node but 0 must have one into it.
func Solve(ctx context.Context, arcs []Arc, limit Limit) Result {
	horizon := limit.Saving
	if !math.IsInf(limit.Effort, 1) {
		horizon = min(horizon, firstHorizon*longestOf(arcs))
	}

	best := Result{Corners: []Corner{{}}}
	for {
		net := newNetwork(arcs)
		net.reduce(ctx, net.ticksOf(horizon))
		if !net.isPartial {
			horizon = limit.Saving
		}
		if ctx.Err() != nil {
			break
		}

		m := newMerger(net)
		m.work = best.Work
		m.run(ctx, net.ticksOf(horizon), limit.Effort)
		if m.isCutShort && m.effort <= best.Effort {
			break
		}
		best = m.result(len(arcs))
		if m.saved < net.ticksOf(horizon) || horizon >= limit.Saving {
			return best
		}
		horizon = min(limit.Saving, horizon*horizonGrowth)
	}
	best.IsCutShort = true
	return best
}
