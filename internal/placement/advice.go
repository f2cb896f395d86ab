package placement

import (
	"context"
	"math"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// maxDisagreement is how far the gains of the measure and of the replay may lie apart without a warning. It is a judgement.
const maxDisagreement = 0.1

// Advice is a placement beside the baseline, by the measure and by replay.
type Advice struct {
	*Problem
	Before, After Outcome
	// ReplayedBefore and ReplayedAfter are each program's time, or nil if the replay was interrupted.
	ReplayedBefore, ReplayedAfter []float64
	Warnings                      []trace.Warning
}

// Advise compares a placement with the baseline. The runs are those that the programs were made of.
func (p *Problem) Advise(ctx context.Context, runs []*trace.Run, placement Placement) *Advice {
	baseline := p.Baseline()
	a := &Advice{
		Problem:        p,
		Before:         p.Evaluate(baseline),
		After:          p.Evaluate(placement),
		ReplayedBefore: p.replayedTimes(ctx, runs, baseline),
		ReplayedAfter:  p.replayedTimes(ctx, runs, placement),
	}

	for _, run := range runs {
		a.Warnings = append(a.Warnings, run.Warnings...)
	}
	if excess := a.After.Excess; excess > 0 {
		a.Warnings = append(a.Warnings, warning.Oversubscribed.New(excess,
			"nodes have %s more than processors; waiting ranks must then yield, as with mpirun --oversubscribe "+
				"--mca mpi_yield_when_idle 1, and --exclusive rules it out", units.Count(excess, "rank")))
	}
	if replayed, ok := a.ReplayedGain(); ok && math.Abs(replayed-a.Gain()) > maxDisagreement {
		a.Warnings = append(a.Warnings, warning.ModelsDisagree.New(1,
			"the model gains %s and the replay %s; the replay knows who waits for whom, so trust it more",
			units.Percent(a.Gain()), units.Percent(replayed)))
	}
	return a
}

// Gain is the share of the time that the same work takes less.
func (a *Advice) Gain() float64 { return gainOf(a.Before.Work, a.After.Work) }

// ReplayedGain is Gain with each program's time as replayed.
func (a *Advice) ReplayedGain() (gain float64, ok bool) {
	if a.ReplayedBefore == nil || a.ReplayedAfter == nil {
		return 0, false
	}
	return gainOf(a.workAt(a.Before, a.ReplayedBefore), a.workAt(a.After, a.ReplayedAfter)), true
}

// workAt returns an outcome's work if its programs take the given times.
func (a *Advice) workAt(outcome Outcome, times []float64) float64 {
	work := 0.0
	for i, time := range times {
		work += a.workOf(&a.Programs[i], 1/time, outcome.Programs[i].Migrations)
	}
	return work
}

func gainOf(workBefore, workAfter float64) float64 {
	return 1 - workBefore/max(workAfter, math.SmallestNonzeroFloat64)
}
