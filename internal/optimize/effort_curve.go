package optimize

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/internal/base/timelimit"
	"github.com/pathtune/pathtune/internal/timecost"
	"github.com/pathtune/pathtune/lp"
)

// ErrNoFixedOrder says that a run has no curve of effort.
var ErrNoFixedOrder = errors.New("its tasks wait in queues, whose order changes with every plan, so it has no exact curve of effort")

// EffortCurve is the shortest run for each effort. It is convex, and straight between its corners.
type EffortCurve struct {
	// Corners go from no effort to the least for the shortest run.
	Corners []EffortCorner
	// EndsEarly and LacksCorners are the two ways in which a search may have been stopped. Each corner is right even so.
	EndsEarly    bool
	LacksCorners bool
}

// EffortCorner is a plan that no other beats in both effort and makespan.
type EffortCorner struct {
	Effort    float64
	Predicted float64
}

// EffortCurve finds all corners, unless the context ends.
func (p *Problem) EffortCurve(ctx context.Context) (EffortCurve, error) {
	unchanged := EffortCorner{Predicted: p.Makespan()}
	switch {
	case p.queues != nil:
		return EffortCurve{}, ErrNoFixedOrder
	case p.Floor() >= p.Makespan()-p.pool.tolerance:
		return EffortCurve{Corners: []EffortCorner{unchanged}}, nil
	case p.pool.isPerTask(0):
		return p.pool.effortCurveOnNetwork(ctx)
	}

	shortest, err := p.pool.solve(ctx, leastEffortFor(p.Floor(), false))
	if err != nil || !shortest.IsProved {
		return EffortCurve{Corners: []EffortCorner{unchanged}, EndsEarly: true}, err
	}
	return p.pool.effortCurveOverPool(ctx, chord{left: unchanged, right: p.pool.cornerOf(shortest)})
}

func (p *pool) cornerOf(plan Solution) EffortCorner {
	return EffortCorner{Effort: p.effortOf(plan.Changes...), Predicted: plan.Makespan}
}

func (p *pool) effortCurveOnNetwork(ctx context.Context) (EffortCurve, error) {
	network, isReady := timelimit.Await(ctx, p.taskNetwork)
	if !isReady {
		return EffortCurve{Corners: []EffortCorner{{Predicted: p.makespan}}, EndsEarly: true}, nil
	}
	found := timecost.Curve(ctx, network.arcs)
	curve := EffortCurve{EndsEarly: found.IsCutShort, LacksCorners: found.LacksCorners}
	for _, corner := range found.Corners {
		curve.Corners = append(curve.Corners, EffortCorner{Effort: corner.Effort, Predicted: max(0, p.makespan-corner.Saving)})
	}

	last, isRight := network.checked(found)
	if !isRight || !found.IsCutShort && last.Makespan > p.floor().makespan+p.tolerance {
		return EffortCurve{}, errSolverDisagrees
	}
	return curve, nil
}

// chord joins two corners. The curve between them is no higher.
type chord struct {
	left, right EffortCorner
}

func (c chord) effort() float64 { return c.right.Effort - c.left.Effort }

func (c chord) saving() float64 { return c.left.Predicted - c.right.Predicted }

// heightAbove returns how much shorter a run is than the chord has it for the same effort.
func (c chord) heightAbove(point EffortCorner) float64 {
	return c.left.Predicted - c.saving()*(point.Effort-c.left.Effort)/c.effort() - point.Predicted
}

// effortCurveOverPool asks for the plan that lies furthest below a chord: that is a further corner, or else the chord is
// part of the curve (Eisner and Severance, 1976). The largest chord goes first, so that an early end leaves a good curve.
func (p *pool) effortCurveOverPool(ctx context.Context, whole chord) (EffortCurve, error) {
	curve := EffortCurve{Corners: []EffortCorner{whole.left, whole.right}}
	chords := priority.NewQueue(func(a, b chord) int { return cmp.Compare(b.effort()*b.saving(), a.effort()*a.saving()) })
	chords.Add(whole)
	for chords.Len() > 0 {
		c := chords.Next()
		plan, err := p.furthestBelow(ctx, c)
		if ctx.Err() != nil {
			curve.LacksCorners = true
			break
		}
		if err != nil {
			return EffortCurve{}, err
		}

		corner := p.cornerOf(plan)
		if corner.Effort > c.left.Effort && corner.Effort < c.right.Effort && c.heightAbove(corner) > p.tolerance {
			curve.Corners = append(curve.Corners, corner)
			chords.Add(chord{left: c.left, right: corner})
			chords.Add(chord{left: corner, right: c.right})
		}
	}
	slices.SortFunc(curve.Corners, func(a, b EffortCorner) int { return cmp.Compare(a.Effort, b.Effort) })
	return curve, nil
}

// furthestBelow minimises the makespan plus the effort, which counts for as much time as it buys along a chord.
func (p *pool) furthestBelow(ctx context.Context, c chord) (Solution, error) {
	s := newProgramSearch(ctx, p, Unconstrained(), Solution{Makespan: p.makespan})
	var columns []lp.Column
	for _, k := range s.typeOf {
		effort := p.effortOf(Change{Type: k, Share: p.limit[k]})
		columns = append(columns, lp.Column{Cost: effort / c.effort() * c.saving() / p.makespan, Upper: 1})
	}
	program := p.solver.NewProgram(append(columns, lp.Column{Cost: -1, Upper: 1}))
	defer program.Close()

	for added := 0; ; {
		for ; added < len(p.rows); added++ {
			program.Add(s.pathRow(p.rows[added], noLonger))
		}
		parts, err := program.Solve(ctx)
		if err != nil {
			return Solution{}, err
		}
		changes := s.changesOf(parts)
		if agrees, err := s.checkOnGraph(changes, p.makespan*(1-parts[s.gainColumn()])); agrees || err != nil {
			return p.provedAt(changes), err
		}
	}
}
