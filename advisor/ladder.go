package advisor

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/trace"
)

// Ladder is the best gain for one type, for two, and so on.
type Ladder struct {
	Makespan float64
	Model    Model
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
	options, ctx, stop := options.withDefaults(ctx, run)
	defer stop()
	p, warnings, err := prepare(run, options)
	if err != nil {
		return nil, err
	}
	ladder := &Ladder{Makespan: p.makespan, Model: Fixed, Floor: p.floor().makespan, Warnings: slices.Concat(warningsOf(run), warnings)}
	if e := replay.ModelOf(run, p.types); !e.Traits().KeepsOrder {
		return ladder, (&cachedReplay{Model: e, makespan: p.makespan}).climb(ctx, p, options.objective(0).top, ladder)
	}
	best := selection{makespan: p.makespan, proved: true}
	for count := 1; count <= options.objective(0).top && best.makespan > ladder.Floor+p.tolerance && best.proved; count++ {
		next := p.bestTypes(ctx, count, best.makespan)
		if best.proved = next.proved; next.makespan < best.makespan-p.tolerance {
			if best = next; best.proved && ctx.Err() == nil {
				best.types = p.breakTies(ctx, best.types, best.makespan)
			}
		}
		ladder.Rungs = append(ladder.Rungs, Rung{p.namesOf(best.types), best.makespan, best.proved})
	}
	if !best.proved {
		ladder.Warnings = append(ladder.Warnings, stopWarning(ctx, "the last row is not proved best"))
	}
	return ladder, nil
}

func (p *pool) namesOf(types []int) []string {
	names := []string{}
	for _, k := range types {
		names = append(names, p.types.Name(k))
	}
	slices.Sort(names)
	return names
}

// climb fills a ladder from a search under the engine for each rung. It ends when a few more types have added nothing.
func (d *cachedReplay) climb(ctx context.Context, p *pool, top int, ladder *Ladder) error {
	const mostIdleRungs = 3
	ladder.Model, ladder.Floor = Redispatched, d.makespanAt(p.atLimits(p.tunable()))
	best, o := solution{makespan: p.makespan}, unconstrained
	for o.top = 1; o.top <= min(top, len(p.tunable()), len(best.changes)+mostIdleRungs) && best.makespan > ladder.Floor+p.tolerance; o.top++ {
		fixed, err := p.solve(ctx, o)
		if err != nil {
			return err
		}
		best = d.search(ctx, p, o, fixed.changes, best.changes)
		ladder.Rungs = append(ladder.Rungs, Rung{p.namesOf(typesOf(best.changes)), best.makespan, best.proved && ctx.Err() == nil})
		if ctx.Err() != nil {
			ladder.Warnings = append(ladder.Warnings, stopWarning(ctx, "the last row is the best found until then"))
			break
		}
	}
	return nil
}
