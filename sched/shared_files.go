package sched

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/sharing"
	"github.com/pathtune/pathtune/taskgraph"
)

// ErrDependent refuses to schedule tasks that wait for each other with the family SharedFiles.
var ErrDependent = errors.New("tasks that share files must be independent")

// SendsFiles reports whether an algorithm has a master send the workload's input files. Those of the family SharedFiles
// always do, and best does for independent tasks that read any, and hold one core each and nothing else.
func SendsFiles(w *taskgraph.Workload, algorithm string) bool {
	if !isDefault(algorithm) {
		return slices.Contains(Algorithms(SharedFiles), algorithm)
	}

	hasBytes := func(file int) bool { return file < len(w.Files) && w.Files[file].Size > 0 }
	readsFiles := false
	for _, job := range w.Jobs {
		if job.Scaling != nil || job.Cores > 1 || job.Durations != nil || len(job.Holds) > 0 {
			return false
		}
		readsFiles = readsFiles || slices.ContainsFunc(job.Inputs, hasBytes)
	}
	return readsFiles && len(w.Dependencies) == 0
}

// sendFiles runs one of the family SharedFiles, or for the default the best of them.
func sendFiles(ctx context.Context, w *taskgraph.Workload, platform Platform, algorithm string) (*Schedule, error) {
	if err := checkForSharing(w, platform); err != nil {
		return nil, err
	}
	p, err := newSharingProblem(w, platform)
	if err != nil {
		return nil, err
	}
	if len(w.Jobs) == 0 {
		return &Schedule{Optimal: true}, nil
	}

	run := sharing.Best
	for _, heuristic := range sharing.All {
		if heuristic.Name == algorithm {
			run = heuristic.Run
		}
	}
	return newSharingSchedule(p, run(ctx, p)), nil
}

// maxSharingCells keeps the heuristics' tables, which are by processor and by task or file, to a few GB.
const maxSharingCells = 1 << 27

func checkForSharing(w *taskgraph.Workload, platform Platform) error {
	if _, err := w.Order(); err != nil {
		return err
	}
	switch {
	case len(w.Dependencies) > 0:
		return ErrDependent
	case platform.hasLoad():
		return errors.New("a node's load is not modelled for tasks that share files; lower its speed instead")
	case (len(w.Jobs)+len(w.Files))*len(platform.Processors) > maxSharingCells:
		return fmt.Errorf("the tasks and files times the processors are over the limit of %d", maxSharingCells)
	}
	return nil
}

func newSharingProblem(w *taskgraph.Workload, platform Platform) (*sharing.Problem, error) {
	p := &sharing.Problem{
		Speed:     platform.speeds(),
		Bandwidth: platform.bandwidths(),
		Latency:   platform.Latency,
		Cluster:   platform.nodeOf(),
	}
	// At worst each file goes to every worker, and nothing overlaps.
	worstTime := 0.0
	leastSpeed := slices.Min(p.Speed)
	leastBandwidth := slices.Min(p.Bandwidth)

	for _, file := range w.Files {
		if !(file.Size >= 0) {
			return nil, fmt.Errorf("the file %q has a size of %v", file.Name, file.Size)
		}
		p.Sizes = append(p.Sizes, file.Size)
		worstTime += (p.Latency + file.Size/leastBandwidth) * float64(len(p.Speed))
	}
	for i, job := range w.Jobs {
		if job.Durations != nil {
			return nil, fmt.Errorf("task %q has a time for each processor, which does not go with shared files", job.ID)
		}
		p.Work = append(p.Work, w.OnCores(i, 1).Time())
		p.Inputs = append(p.Inputs, slices.Compact(slices.Sorted(slices.Values(job.Inputs))))
		worstTime += p.Work[i] / leastSpeed
	}

	if math.IsInf(worstTime, 1) {
		return nil, errTimesTooLarge
	}
	return p.Prepare(), nil
}

func newSharingSchedule(p *sharing.Problem, result sharing.Schedule) *Schedule {
	s := &Schedule{
		Slots:     make([]Slot, len(result.Worker)),
		Makespan:  result.Makespan,
		Transfers: make([]Transfer, len(result.Transfers)),
	}
	s.setBound(p.LowerBound())

	for job, worker := range result.Worker {
		start := result.Start[job]
		s.Slots[job] = Slot{Processors: sliceOfOne(result.Worker, job), Start: start, Finish: start + p.Work[job]/p.Speed[worker]}
	}
	masterFree := 0.0
	for i, sent := range result.Transfers {
		s.Transfers[i] = Transfer{File: int(sent.File), Processor: int(sent.Worker), Start: masterFree, Finish: sent.Finish}
		masterFree = sent.Finish
	}
	return s
}
