package verify

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/transform"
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
	switch len(runs) {
	case 0:
		return nil, errors.New("there are none")
	case 1:
		types := runs[0].Graph.Types(by)
		return &runSet{runs: runs, parts: []*taskgraph.Types{types}, mean: runs[0], types: types}, nil
	}

	mean, err := transform.Average(runs, by)
	if err != nil {
		return nil, err
	}
	mean.Run.Warnings = diagnose.WarningsOfEach(runs)
	return &runSet{runs: runs, parts: mean.Parts, mean: mean.Run, types: mean.Run.Graph.Types(by)}, nil
}

func (s *runSet) model() replay.Model {
	if len(s.runs) == 1 {
		return replay.ModelOf(s.mean, s.types)
	}
	return replay.MeanOf(s.runs, s.parts, s.mean, s.types)
}

// sharesCores reports whether the runs' processors are only cores, whose number and names mean nothing.
func (s *runSet) sharesCores() bool { return replay.TraitsOf(s.runs[0]).SharesCores }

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
type timesByRun []timesByName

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
	countOfFirst := len(first.Graph.Processors())
	for i, run := range s.runs[1:] {
		count := len(run.Graph.Processors())
		if count != countOfFirst && !s.sharesCores() {
			return fmt.Sprintf("run 1 has %s and run %d has %d", units.Count(countOfFirst, "processor"), i+2, count)
		}
		moved := profileDistance(first.Graph, run.Graph)
		if moved > unlikeProfiles {
			return fmt.Sprintf("run %d spends %s of its code's time elsewhere than run 1", i+2, units.Percent(moved))
		}
	}

	shortest := slices.Min(lengths)
	longest := slices.Max(lengths)
	if longest > unlikeLengths*shortest {
		return fmt.Sprintf("they take from %s to %s", units.Time(shortest, first.Unit), units.Time(longest, first.Unit))
	}
	return ""
}

// profileDistance returns the share of the code's time that must go to other functions to make one profile the other.
func profileDistance(a, b *taskgraph.Graph) (distance float64) {
	sharesA := profileOf(a)
	sharesB := profileOf(b)
	for _, name := range sharesA.names() {
		distance += max(0, sharesA[name]-sharesB[name])
	}
	return distance
}

// profileOf returns each function's share of the code's time.
func profileOf(g *taskgraph.Graph) timesByName {
	shares := codeTimes(g.Types(taskgraph.ByFunction))
	total := shares.sum()
	for name := range shares {
		shares[name] /= total
	}
	return shares
}
