package optimize

import (
	"cmp"
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
)

// curveSamples is the number of steps in a curve that can only be sampled. It is a judgement: one at every 5%.
const curveSamples = 20

// Curve is the makespan against the improvement of one type or of several alike, from 0 to 1.
type Curve struct {
	Makespan float64
	// CriticalTime is their time on the critical path of the unchanged run.
	CriticalTime float64
	Points       []CurvePoint
	// IsCutShort is set if the context ended first. An exact curve may then lie MaxError below its straight pieces.
	IsCutShort bool
	MaxError   float64
}

// CurvePoint is a corner or a sample of a Curve.
type CurvePoint struct {
	Improvement float64
	Predicted   float64
	// Takeover names the type that grows most from the path before a corner to the path after it. It may be empty.
	Takeover string
}

// GainCurve finds the curve of some types, which are in order. In a fixed order it is convex and piecewise linear, and all
// corners are found. Through queues it may jump, and is sampled.
func GainCurve(ctx context.Context, model replay.Model, types ...int) Curve {
	problem := NewProblem(model, nothingTunable(model.Types()), lp.Solver{})
	if problem.queues != nil {
		return problem.sampleCurve(ctx, types)
	}
	return problem.pool.exactCurve(ctx, types)
}

func (p *Problem) sampleCurve(ctx context.Context, types []int) Curve {
	curve := Curve{Makespan: p.Makespan()}
	for _, k := range types {
		curve.CriticalTime += p.CriticalTime(k)
	}
	for step := range curveSamples + 1 {
		isEnd := step == 0 || step == curveSamples
		if !isEnd && ctx.Err() != nil {
			curve.IsCutShort = true
			continue
		}
		share := float64(step) / curveSamples
		curve.Points = append(curve.Points, CurvePoint{Improvement: share, Predicted: p.MakespanAt(alike(types, share))})
	}
	return curve
}

// tangent is the longest path at one improvement. The curve touches it there, and lies above it elsewhere.
type tangent struct {
	share    float64
	makespan float64
	fall     float64 // how much the path shrinks from a share of 0 to 1
	path     taskgraph.Path
}

func (p *pool) tangentAt(types []int, share float64) tangent {
	e := p.evaluate(alike(types, share))
	t := tangent{share: share, makespan: e.makespan, path: e.path}
	for _, k := range types {
		t.fall += TimeOn(e.path, k)
	}
	return t
}

// alike takes one share off each of the types.
func alike(types []int, share float64) Changes {
	changes := make(Changes, len(types))
	for i, k := range types {
		changes[i] = Change{Type: k, Share: share}
	}
	return changes
}

// span is a stretch of the curve between two tangents. The curve lies between them and the chord.
type span struct {
	left, right tangent
	crossing    float64 // the share at which the tangents cross
	doubt       float64 // how far the chord is above them there
}

func newSpan(left, right tangent) span {
	s := span{left: left, right: right, crossing: left.share}
	width := right.share - left.share
	if left.fall > right.fall && width > 0 {
		offset := (left.makespan - right.makespan - right.fall*width) / (left.fall - right.fall)
		offset = min(max(offset, 0), width)
		chordSlope := (right.makespan - left.makespan) / width
		s.crossing = left.share + offset
		s.doubt = (left.fall + chordSlope) * offset
	}
	return s
}

// insertByDoubt keeps the most doubtful span last.
func insertByDoubt(spans []span, s span) []span {
	at, _ := slices.BinarySearchFunc(spans, s, func(a, b span) int { return cmp.Compare(a.doubt, b.doubt) })
	return slices.Insert(spans, at, s)
}

// exactCurve sweeps where two known paths cross: either that is a corner, or a third path is longer there.
// The most doubtful span goes first, so that an early end leaves a good curve.
func (p *pool) exactCurve(ctx context.Context, types []int) Curve {
	first := p.tangentAt(types, 0)
	last := p.tangentAt(types, 1)
	curve := Curve{
		Makespan:     p.makespan,
		CriticalTime: first.fall,
		Points:       []CurvePoint{{Predicted: p.makespan}, {Improvement: 1, Predicted: last.makespan}},
	}

	spans := []span{newSpan(first, last)}
	for len(spans) > 0 && ctx.Err() == nil {
		s := spans[len(spans)-1]
		spans = spans[:len(spans)-1]
		atCrossing := s.left.makespan - s.left.fall*(s.crossing-s.left.share)
		if s.doubt > p.tolerance {
			if middle := p.tangentAt(types, s.crossing); middle.makespan > atCrossing+p.tolerance {
				spans = insertByDoubt(spans, newSpan(s.left, middle))
				spans = insertByDoubt(spans, newSpan(middle, s.right))
				continue
			}
		}

		isBent := s.left.fall > s.right.fall+p.tolerance
		isInside := s.crossing > numeric.TimeTolerance && s.crossing < 1-numeric.TimeTolerance
		if isBent && isInside {
			corner := CurvePoint{Improvement: roundShare(s.crossing, 1), Predicted: atCrossing, Takeover: p.takeover(s)}
			curve.Points = append(curve.Points, corner)
		}
	}

	curve.finish(spans)
	return curve
}

// finish adds the ends of the spans that are still in doubt, and puts the points in order.
func (c *Curve) finish(unexplored []span) {
	for _, s := range unexplored {
		c.MaxError = max(c.MaxError, s.doubt)
		for _, end := range []tangent{s.left, s.right} {
			c.Points = append(c.Points, CurvePoint{Improvement: end.share, Predicted: end.makespan})
		}
	}
	c.IsCutShort = c.MaxError > 0

	slices.SortStableFunc(c.Points, func(a, b CurvePoint) int { return cmp.Compare(a.Improvement, b.Improvement) })
	c.Points = slices.CompactFunc(c.Points, func(a, b CurvePoint) bool { return a.Improvement == b.Improvement })
}

func (p *pool) takeover(s span) string {
	name, most := "", 0.0
	for _, part := range s.right.path.Times {
		if growth := part.Time - TimeOn(s.left.path, part.Type); growth > most {
			most = growth
			name = p.types.Name(part.Type)
		}
	}
	return name
}
