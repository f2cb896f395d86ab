package timecost

import (
	"context"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/timelimit"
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

var noLimit = Limit{Saving: math.Inf(1), Effort: math.Inf(1)}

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
	// Corners is the curve, from no effort to the plan's own corner. Only Curve is sure to give it.
	Corners []Corner
	// LacksCorners is set if the context ended before all were found.
	LacksCorners bool
	// Price and Bound come from the flow: every plan has effort + Price × length >= Bound.
	Price float64
	Bound float64
	// IsCutShort is set if the context ended before the limit or the shortest length was reached.
	IsCutShort bool
	// Work counts the arcs that were looked at for pivots.
	Work int
}

// Solve shortens the longest path from node 0 to the last node, until the limit is reached or nothing more can be saved.
// The arcs must be in order of To, each must lead to a higher node, and each node but 0 must have one into it.
func Solve(ctx context.Context, arcs []Arc, limit Limit) Result {
	walked := walk(ctx, arcs, limit, walking{mayGiveUp: true})
	if !walked.IsCutShort {
		return walked
	}
	l, isReady := timelimit.Await(ctx, func() *leaper { return newLeaper(ctx, arcs, limit.Saving, walked.Price*leapGrowth) })
	if !isReady {
		return walked
	}
	leapt := l.reach(ctx, limit.Effort)
	leapt.Work += walked.Work
	if leapt.IsCutShort && leapt.Saving <= walked.Saving {
		return walked
	}
	return leapt
}

// Curve is Solve without a limit, and with all corners. If those are slow to come it first finds a few all along the curve,
// so that an early end leaves more than its beginning.
func Curve(ctx context.Context, arcs []Arc) Result {
	walked := walk(ctx, arcs, noLimit, walking{mayGiveUp: true, needsCorners: true})
	if !walked.IsCutShort {
		return walked
	}
	l, isReady := timelimit.Await(ctx, func() *leaper { return newLeaper(ctx, arcs, noLimit.Saving, walked.Price*outlineGrowth) })
	if !isReady {
		return walked
	}
	outline := l.outline(ctx)
	further := walk(ctx, arcs, noLimit, walking{needsCorners: true})
	if further.Saving > walked.Saving || !further.IsCutShort {
		walked = further
	}

	next := slices.IndexFunc(outline.Corners, func(c Corner) bool { return c.Saving > walked.Saving })
	if !walked.IsCutShort || next < 0 {
		return walked
	}
	outline.Corners = slices.Concat(walked.Corners, outline.Corners[next:])
	outline.LacksCorners = true
	return outline
}

// walking says how to walk.
type walking struct {
	// mayGiveUp cuts the walk short where its pivots prove costly.
	mayGiveUp    bool
	needsCorners bool
}

// walk goes along the curve from corner to corner.
func walk(ctx context.Context, arcs []Arc, limit Limit, how walking) Result {
	horizon := limit.Saving
	if !math.IsInf(limit.Effort, 1) {
		horizon = min(horizon, firstHorizon*longestOf(arcs))
	}

	best := Result{Corners: []Corner{{}}}
	for {
		m, isReady := timelimit.Await(ctx, func() *merger { return prepareMerger(ctx, arcs, horizon, how.mayGiveUp) })
		if !isReady {
			break
		}
		if !m.isPartial {
			horizon = limit.Saving
		}

		if limit == noLimit && !how.needsCorners {
			m.exhaust(ctx)
		} else {
			m.run(ctx, m.ticksOf(horizon), limit.Effort)
		}
		if m.isCutShort && m.effort <= best.Effort {
			break
		}
		workBefore := best.Work
		best = m.result(len(arcs))
		best.Work += workBefore
		if m.saved < m.ticksOf(horizon) || horizon >= limit.Saving {
			return best
		}
		horizon = min(limit.Saving, horizon*horizonGrowth)
	}
	best.IsCutShort = true
	return best
}

// prepareMerger returns nil if the context ends.
func prepareMerger(ctx context.Context, arcs []Arc, horizon float64, mayGiveUp bool) *merger {
	net := newNetwork(arcs)
	net.reduce(ctx, net.ticksOf(horizon))
	if ctx.Err() != nil {
		return nil
	}
	return newMerger(net, mayGiveUp)
}
