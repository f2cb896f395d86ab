package transform

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Mean is several runs of one program, and one run that stands for them all.
type Mean struct {
	Runs []*trace.Run
	// Parts has the types of each.
	Parts []*taskgraph.Types
	// Run has their graphs end to end, each shrunk to its share. It has all their limits, and none of their warnings.
	Run *trace.Run
}

// Average joins at least one run. Types are matched by name, so they cannot be tasks.
func Average(runs []*trace.Run, by taskgraph.By) (*Mean, error) {
	first := runs[0]
	for i, run := range runs[1:] {
		if err := CheckAlike(first, run); err != nil {
			return nil, fmt.Errorf("runs 1 and %d: %w", i+2, err)
		}
	}
	if by == taskgraph.ByTask {
		return nil, errors.New("several runs cannot be compared task by task")
	}

	mean := &Mean{Runs: runs, Run: &trace.Run{Format: first.Format, Pinned: first.Pinned, Unit: first.Unit, Limits: map[string]float64{}}}
	for _, run := range runs {
		mean.Parts = append(mean.Parts, run.Graph.Types(by))
		maps.Copy(mean.Run.Limits, run.Limits)
		all := rundata.Of(mean.Run)
		all.Unrecognised = rundata.Joined(append(all.Unrecognised, rundata.Of(run).Unrecognised...))
		// A sample counts for its run's share of the mean, and so does that run's period.
		mean.Run.SamplePeriod += run.SamplePeriod / float64(len(runs)*len(runs))
	}

	var err error
	mean.Run.Graph, err = replay.MeanGraph(mean.Parts)
	if err != nil {
		return nil, err
	}
	return mean, nil
}

// TaskOffsets returns for each run what its tasks' numbers are raised by in m.Run. The task with the number of an offset
// belongs to no run: it is the end of one and the start of the next.
func (m *Mean) TaskOffsets() []taskgraph.Task {
	offsets := make([]taskgraph.Task, len(m.Runs))
	for i, run := range m.Runs[:len(m.Runs)-1] {
		offsets[i+1] = offsets[i] + taskgraph.Task(run.Graph.Len()+1)
	}
	return offsets
}

// CheckAlike refuses two runs that cannot be of one program.
func CheckAlike(a, b *trace.Run) error {
	if a.Unit != b.Unit {
		return errors.New("their times are not in the same unit")
	}

	own := map[string]bool{}
	for _, f := range a.Graph.Calls().Functions {
		if f.Kind == taskgraph.Code && f.Name != "main" { // every program has a main
			own[naming.WithoutLine(f.Name)] = true
		}
	}
	isShared := func(f taskgraph.Function) bool { return own[naming.WithoutLine(f.Name)] }
	if len(own) > 0 && !slices.ContainsFunc(b.Graph.Calls().Functions, isShared) {
		return errors.New("they have no function of their own in common, so they are not runs of one program")
	}
	return nil
}
