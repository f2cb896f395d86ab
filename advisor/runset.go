package advisor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

const (
	// unlikeLengths is the ratio of two runs' lengths that noise hardly explains: on a shared machine they vary by a third.
	unlikeLengths = 2
	// unlikeProfiles is the share of the code's time that lies in other functions. It is well above the error of a sampled
	// profile, which is warned of from 5 points.
	unlikeProfiles = 0.25
)

// runSet is the repeated runs on one side of a comparison.
type runSet struct {
	runs []*trace.Run
	// parts has the types of each run.
	parts []*taskgraph.Types
	// mean stands for all of them, and types divides its work. A single run is its own mean.
	mean  *trace.Run
	types *taskgraph.Types
}

func newRunSet(runs []*trace.Run, by taskgraph.By) (*runSet, error) {
	if len(runs) == 0 {
		return nil, errors.New("there are none")
	}
	s := &runSet{runs: runs}
	for i, run := range runs {
		if i > 0 {
			if err := checkAlike(runs[0], run); err != nil {
				return nil, fmt.Errorf("runs 1 and %d: %w", i+1, err)
			}
		}
		s.parts = append(s.parts, run.Graph.Types(by))
	}
	if len(runs) == 1 {
		s.mean = runs[0]
		s.types = s.parts[0]
		return s, nil
	}
	if by == taskgraph.ByTask {
		return nil, errors.New("several runs cannot be compared task by task")
	}
	graph, err := replay.MeanGraph(s.parts)
	if err != nil {
		return nil, err
	}
	s.mean = &trace.Run{Format: runs[0].Format, Graph: graph, Pinned: runs[0].Pinned, Unit: runs[0].Unit}
	s.types = graph.Types(by)
	for i, run := range runs {
		// A sample counts for its run's share of the mean, and so does that run's period.
		s.mean.SamplePeriod += run.SamplePeriod / float64(len(runs)*len(runs))
		s.mean.Warnings = append(s.mean.Warnings, about(fmt.Sprint("run ", i+1), warningsOf(run))...)
	}
	return s, nil
}

func (s *runSet) predict(changes []change) (*Prediction, evaluator) {
	if len(s.runs) == 1 {
		return predict(s.mean, s.types, replay.ModelOf(s.mean, s.types), changes)
	}
	return predict(s.mean, s.types, replay.MeanOf(s.runs, s.parts, s.mean, s.types), changes)
}

func (s *runSet) advise(ctx context.Context, options Options) (*Plan, error) {
	if len(s.runs) == 1 {
		return Advise(ctx, s.mean, options)
	}
	return AdviseOnAverage(ctx, s.runs, options)
}

// lengthsOf returns the recorded length of each run, or all their makespans if any run has none.
func lengthsOf(before, after *runSet) (lengthsBefore, lengthsAfter []float64) {
	runs := slices.Concat(before.runs, after.runs)
	isAnyUnmeasured := slices.ContainsFunc(runs, func(run *trace.Run) bool { return run.Measured <= 0 })
	lengths := make([]float64, len(runs))
	for i, run := range runs {
		lengths[i] = run.Measured
		if isAnyUnmeasured {
			lengths[i] = run.Graph.Makespan()
		}
	}
	return slices.Clip(lengths[:len(before.runs)]), lengths[len(before.runs):]
}

// timesByRun has the time of each type of code, by name, for each run of a set.
type timesByRun []map[string]float64

func (s *runSet) codeTimes() timesByRun {
	var times timesByRun
	for _, types := range s.parts {
		times = append(times, codeTimes(types))
	}
	return times
}

func (times timesByRun) of(name string) []float64 {
	values := make([]float64, len(times))
	for i, byName := range times {
		values[i] = byName[name]
	}
	return values
}

// dissimilarity says why the runs look like different jobs, as one command may start them. It is empty if they do not.
func (s *runSet) dissimilarity(lengths []float64) string {
	first := s.runs[0]
	for i, run := range s.runs[1:] {
		a, b := len(first.Graph.Processors()), len(run.Graph.Processors())
		if a != b && !replay.TraitsOf(first).SharesCores {
			return fmt.Sprintf("run 1 has %s and run %d has %d", units.Count(a, "processor"), i+2, b)
		}
		moved := profileDistance(first.Graph, run.Graph)
		if moved > unlikeProfiles {
			return fmt.Sprintf("run %d spends %s of its code's time elsewhere than run 1", i+2, units.Percent(moved))
		}
	}
	shortest, longest := slices.Min(lengths), slices.Max(lengths)
	if longest > unlikeLengths*shortest {
		return fmt.Sprintf("they take from %s to %s", units.Time(shortest, first.Unit), units.Time(longest, first.Unit))
	}
	return ""
}

// profileDistance returns the share of the code's time that must go to other functions to make one profile the other.
func profileDistance(a, b *taskgraph.Graph) (distance float64) {
	sharesA, sharesB := profileOf(a), profileOf(b)
	for _, name := range slices.Sorted(maps.Keys(sharesA)) {
		distance += max(0, sharesA[name]-sharesB[name])
	}
	return distance
}

func profileOf(g *taskgraph.Graph) map[string]float64 {
	shares := codeTimes(g.Types(taskgraph.ByFunction))
	total := 0.0
	for _, name := range slices.Sorted(maps.Keys(shares)) {
		total += shares[name]
	}
	for name := range shares {
		shares[name] /= total
	}
	return shares
}
