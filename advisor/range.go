package advisor

import (
	"context"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/trace"
)

// Range is how long a changed run may take, where threads deal their work in a way that is not recognised. At one end each
// keeps its work, and at the other they share it evenly. A guided loop on another number of threads has one too: its chunks
// stay as they were recorded, or are cut to fit. So has a run on GPUs whose trace does not say what some calls wait for:
// they wait for all that they may have waited for, or only where they were seen to.
type Range struct {
	Shortest, Longest float64
}

// RangeSteps is into how many equal steps a Curve divides the improvement for its Ranges.
const RangeSteps = 10

// Gains returns the least and the most that is saved, as shares of the unchanged run.
func (r Range) Gains(makespan float64) (least, most float64) {
	return numeric.Ratio(makespan-r.Longest, makespan), numeric.Ratio(makespan-r.Shortest, makespan)
}

// rangeOf takes what the run's own model predicts for some shares. It returns nil if the ends are nil.
func rangeOf(ends *replay.Ends, x replay.Shares, predicted float64) *Range {
	if ends == nil {
		return nil
	}
	shortest, longest := ends.Range(x, predicted)
	return &Range{Shortest: shortest, Longest: longest}
}

// rangeOverChunks is for another number of threads. It returns nil if the run has no guided loop.
func rangeOverChunks(resized replay.Model, x replay.Shares, predicted float64) *Range {
	divided, hasGuidedLoop := replay.WithDividedJobs(resized, x)
	if !hasGuidedLoop {
		return nil
	}
	return &Range{Shortest: min(predicted, divided), Longest: max(predicted, divided)}
}

// rangesAlong returns the Ranges of a Curve for some types together.
func rangesAlong(run *trace.Run, model replay.Model, improved []int) (ranges []Range) {
	ends := replay.EndsOf(run, model.Types())
	if ends == nil {
		return nil
	}
	x := make(replay.Shares, model.Types().Len())
	for step := range RangeSteps + 1 {
		for _, k := range improved {
			x[k] = float64(step) / RangeSteps
		}
		ranges = append(ranges, *rangeOf(ends, x, model.Makespan(x)))
	}
	return ranges
}

// rangeAt returns nil for a run whose pattern is known.
func (s *search) rangeAt(changes ...optimize.Change) *Range {
	if s.ends == nil {
		return nil
	}
	return rangeOf(s.ends, optimize.Changes(changes).Shares(s.Types()), s.MakespanAt(changes))
}

// rangeAtLimits is that with every type at its limit.
func (s *search) rangeAtLimits() *Range { return rangeOf(s.ends, s.Limits(), s.Floor()) }

// bestOverRange returns the best plan for the run's own model, or else the best for work that is dealt freely, whichever has
// the shorter run in the middle of its range. A plan that meets a goal without free dealing stays.
func (s *search) bestOverRange(ctx context.Context, objective optimize.Objective, own optimize.Solution) optimize.Solution {
	if s.ends == nil || objective.Target != nil && !s.Misses(objective, own.Makespan) {
		return own
	}
	free, err := s.On(s.ends.DealtFreely(s.model)).Solve(ctx, objective)
	cost := func(changes optimize.Changes) float64 {
		ends := s.rangeAt(changes...)
		return (ends.Shortest+ends.Longest)/2 + objective.Malus*s.Makespan()*float64(len(changes))
	}
	rounding := numeric.TimeTolerance * s.Makespan()
	if err != nil || cost(free.Changes) >= cost(own.Changes)-rounding {
		return own
	}

	// What is proved is still about the run's own model.
	makespan := s.MakespanAt(free.Changes)
	isAsGood := objective.Malus == 0 && makespan <= own.Makespan+rounding
	return optimize.Solution{Changes: free.Changes, Makespan: makespan, Bound: own.Bound, IsProved: own.IsProved && isAsGood}
}
