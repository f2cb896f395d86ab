package advisor

import (
	"cmp"
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Curve is the makespan against the improvement of one type, from 0 to 1. It is straight between its points.
type Curve struct {
	Usage
	Makespan float64
	Model    Model
	// Points has the two ends, and between them each improvement at which another path takes over.
	// If the Model is Redispatched the curve may jump, and they are only samples, at every 5%.
	Points []CurvePoint
	// MaxError is 0, unless the context ended early: then the true curve may lie this far below the straight pieces.
	MaxError float64
	Warnings []trace.Warning
}

// CurvePoint is a corner of a Curve.
type CurvePoint struct {
	Improvement float64
	Predicted   float64
	// Takeover is the type that the path after the corner has most more of than the one before. It may be empty.
	Takeover string
}

// tangent is the longest path at one improvement. The curve touches it there, and lies above it elsewhere.
type tangent struct {
	share, makespan, slope float64
	path                   taskgraph.Path
}

// span is a stretch of the curve between two tangents. The curve lies between them and the chord.
type span struct {
	left, right tangent
	crossing    float64 // of the tangents
	doubt       float64 // how far the chord is above them there
}

func newSpan(left, right tangent) span {
	s := span{left: left, right: right, crossing: left.share}
	if width := right.share - left.share; left.slope > right.slope && width > 0 {
		offset := min(max((left.makespan-right.makespan-right.slope*width)/(left.slope-right.slope), 0), width)
		s.crossing, s.doubt = left.share+offset, (left.slope+(right.makespan-left.makespan)/width)*offset
	}
	return s
}

// GainCurve finds the curve of the named type. It sweeps where two known paths cross: either that is a corner,
// or a third path is longer there. The most doubtful stretch goes first, so that an early end leaves a good curve.
func GainCurve(ctx context.Context, run *trace.Run, by taskgraph.By, name string) (*Curve, error) {
	types := run.Graph.Types(by)
	k, err := findType(types, name)
	if err != nil {
		return nil, err
	}
	p := newPool(types, costs{limit: make([]float64, types.Len())}, lp.Solver{})
	if e := replay.ModelOf(run, types); !e.Traits().KeepsOrder {
		return sampleCurve(ctx, run, p, &cachedReplay{Model: e, makespan: p.makespan}, k), nil
	}
	touch := func(share float64) tangent {
		e := p.evaluate([]change{{k, share}})
		return tangent{share: share, makespan: e.makespan, slope: timeOn(e.path, k), path: e.path}
	}
	first, last := touch(0), touch(1)
	curve := &Curve{Usage: usageOf(types, k, first.slope), Makespan: p.makespan, Model: Fixed, Warnings: warningsOf(run)}
	curve.Points = []CurvePoint{{Predicted: p.makespan}, {Improvement: 1, Predicted: last.makespan}}
	spans := []span{newSpan(first, last)} // in order of doubt
	for len(spans) > 0 && ctx.Err() == nil {
		s := spans[len(spans)-1]
		spans = spans[:len(spans)-1]
		corner := s.left.makespan - s.left.slope*(s.crossing-s.left.share)
		if s.doubt > p.tolerance {
			if middle := touch(s.crossing); middle.makespan > corner+p.tolerance {
				for _, half := range []span{newSpan(s.left, middle), newSpan(middle, s.right)} {
					at, _ := slices.BinarySearchFunc(spans, half, func(a, b span) int { return cmp.Compare(a.doubt, b.doubt) })
					spans = slices.Insert(spans, at, half)
				}
				continue
			}
		}
		if s.left.slope > s.right.slope+p.tolerance && s.crossing > relativeTolerance && s.crossing < 1-relativeTolerance {
			curve.Points = append(curve.Points, CurvePoint{tidy(s.crossing, 1), corner, p.takeover(s.left.path, s.right.path)})
		}
	}
	for _, s := range spans {
		curve.MaxError = max(curve.MaxError, s.doubt)
		curve.Points = append(curve.Points, CurvePoint{s.left.share, s.left.makespan, ""}, CurvePoint{s.right.share, s.right.makespan, ""})
	}
	if curve.MaxError > 0 {
		curve.Warnings = append(curve.Warnings, stopWarning(ctx, "the curve lacks its smallest corners"))
	}
	slices.SortStableFunc(curve.Points, func(a, b CurvePoint) int { return cmp.Compare(a.Improvement, b.Improvement) })
	curve.Points = slices.CompactFunc(curve.Points, func(a, b CurvePoint) bool { return a.Improvement == b.Improvement })
	return curve, nil
}

func (p *pool) takeover(before, after taskgraph.Path) (name string) {
	most := 0.0
	for _, part := range after.Times {
		if more := part.Time - timeOn(before, part.Type); more > most {
			most, name = more, p.types.Name(part.Type)
		}
	}
	return name
}

func sampleCurve(ctx context.Context, run *trace.Run, p *pool, d *cachedReplay, k int) *Curve {
	const steps = 20
	curve := &Curve{Usage: usageOf(p.types, k, timeOn(p.rows[0].path, k)), Makespan: p.makespan, Model: Redispatched, Warnings: warningsOf(run)}
	for step := range steps + 1 {
		if share := float64(step) / steps; step%steps == 0 || ctx.Err() == nil {
			curve.Points = append(curve.Points, CurvePoint{Improvement: share, Predicted: d.makespanAt([]change{{k, share}})})
		}
	}
	if len(curve.Points) <= steps {
		curve.Warnings = append(curve.Warnings, stopWarning(ctx, "the curve lacks some samples"))
	}
	return curve
}
