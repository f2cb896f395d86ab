package advisor

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/trace"
)

// Ladder is the best gain for one type, for two, and so on.
type Ladder struct {
	Makespan float64
	// Floor is the makespan with every type at its limit. The rungs end when they reach it.
	Floor    float64
	Rungs    []Rung
	Warnings []trace.Warning
}

// Rung is the best choice of as many types as its place in the Ladder, counted from 1, or of fewer if those do as well.
type Rung struct {
	Types     []string
	Predicted float64
	Optimal   bool
}

// GainLadder climbs to options.Top types, or with 0 to the floor. Of the options it uses only By and the limits besides.
func GainLadder(ctx context.Context, run *trace.Run, options Options) (*Ladder, error) {
	p, warnings, err := prepare(run, options)
	if err != nil {
		return nil, err
	}
	ladder := &Ladder{Makespan: p.makespan, Floor: p.floor().makespan, Warnings: slices.Concat(warningsOf(run), warnings)}
	best := selection{makespan: p.makespan, proved: true}
	for count := 1; count <= options.objective(0).top && best.makespan > ladder.Floor+p.tolerance && best.proved; count++ {
		next := p.bestTypes(ctx, count, best.makespan)
		if best.proved = next.proved; next.makespan < best.makespan-p.tolerance {
			if best = next; best.proved && ctx.Err() == nil {
				best.types = p.breakTies(ctx, best.types, best.makespan)
			}
		}
		rung := Rung{Predicted: best.makespan, Optimal: best.proved, Types: []string{}}
		for _, k := range best.types {
			rung.Types = append(rung.Types, p.types.Name(k))
		}
		slices.Sort(rung.Types)
		ladder.Rungs = append(ladder.Rungs, rung)
	}
	if !best.proved {
		ladder.Warnings = append(ladder.Warnings, stopWarning(ctx, "the last row is not proved best"))
	}
	return ladder, nil
}
