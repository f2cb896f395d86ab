package sched

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/sharing"
	"github.com/pathtune/pathtune/taskgraph"
)

// In the graph of a schedule, transfers are tasks of the function Transfers, on a last processor named Master.
const (
	Master    = "(master)"
	Transfers = "(transfers)"
)

// SendsFiles reports whether an algorithm has a master send the workload's input files. Those of the family SharedFiles
// always do, and best does for independent tasks on one core each that read any.
func SendsFiles(w *taskgraph.Workload, algorithm string) bool {
	if algorithm != "" && algorithm != Algorithms()[0] {
		return slices.Contains(Algorithms(SharedFiles), algorithm)
	}
	readsFiles := false
	for _, job := range w.Jobs {
		if job.Scaling != nil || job.Cores > 1 || job.Durations != nil {
			return false
		}
		readsFiles = readsFiles || slices.ContainsFunc(job.Inputs, func(file int) bool { return file < len(w.Files) && w.Files[file].Size > 0 })
	}
	return readsFiles && len(w.Dependencies) == 0
}

// ErrDependent refuses to schedule tasks that wait for each other with the family SharedFiles.
var ErrDependent = errors.New("tasks that share files must be independent")

func sharingProblem(w *taskgraph.Workload, platform Platform) (*sharing.Problem, error) {
	const mostCells = 1 << 27 // of a table by processor, and by task or file
	if _, err := w.Order(); err != nil {
		return nil, err
	}
	switch {
	case len(w.Dependencies) > 0:
		return nil, ErrDependent
	case platform.hasLoad():
		return nil, errors.New("a node's load is not modelled for tasks that share files; lower its speed instead")
	case (len(w.Jobs)+len(w.Files))*len(platform.Processors) > mostCells:
		return nil, fmt.Errorf("the tasks and files times the processors are over the limit of %d", mostCells)
	}
	p, total := &sharing.Problem{Latency: platform.Latency, Cluster: platform.nodeOf()}, 0.0
	for _, processor := range platform.Processors {
		p.Speed, p.Bandwidth = append(p.Speed, cmp.Or(processor.Speed, 1)), append(p.Bandwidth, cmp.Or(processor.Bandwidth, 1))
	}
	for _, file := range w.Files {
		if p.Sizes = append(p.Sizes, file.Size); !(file.Size >= 0) {
			return nil, fmt.Errorf("the file %q has a size of %v", file.Name, file.Size)
		}
		total += (p.Latency + file.Size/slices.Min(p.Bandwidth)) * float64(len(p.Speed))
	}
	for i, job := range w.Jobs {
		if job.Durations != nil {
			return nil, fmt.Errorf("task %q has a time for each processor, which does not go with shared files", job.ID)
		}
		p.Work, p.Inputs = append(p.Work, w.OnCores(i, 1).Time()), append(p.Inputs, slices.Compact(slices.Sorted(slices.Values(job.Inputs))))
		total += p.Work[i] / slices.Min(p.Speed)
	}
	if math.IsInf(total, 1) {
		return nil, errors.New("the times on this platform are too large to add up")
	}
	return p.Prepare(), nil
}

func sendFiles(ctx context.Context, w *taskgraph.Workload, platform Platform, algorithm string) (*Schedule, error) {
	p, err := sharingProblem(w, platform)
	if err != nil || len(w.Jobs) == 0 {
		return &Schedule{Optimal: true}, err
	}
	run := sharing.Best
	if i := slices.IndexFunc(sharing.All, func(h sharing.Heuristic) bool { return h.Name == algorithm }); i >= 0 {
		run = sharing.All[i].Run
	}
	result := run(ctx, p)
	s := &Schedule{Makespan: result.Makespan, LowerBound: p.LowerBound(), Transfers: make([]Transfer, len(result.Transfers))}
	if s.Optimal = s.Makespan <= s.LowerBound*(1+1e-9); s.Optimal {
		s.LowerBound = s.Makespan
	}
	for job, worker := range result.Worker {
		s.Slots = append(s.Slots, Slot{Processors: result.Worker[job : job+1 : job+1], Start: result.Start[job], Finish: result.Start[job] + p.Work[job]/p.Speed[worker]})
	}
	port := 0.0
	for i, t := range result.Transfers {
		s.Transfers[i], port = Transfer{File: int(t.File), Processor: int(t.Worker), Start: port, Finish: t.Finish}, t.Finish
	}
	return s, nil
}

// addTransfers appends a job for each transfer. Since they go one by one, a task needs only the edge from its last.
func (s *Schedule) addTransfers(w *taskgraph.Workload, placement *taskgraph.Placement) {
	site, jobs := w.Calls.SiteOf(taskgraph.Function{Name: Transfers, Kind: taskgraph.Overhead, Role: graph.FileTransfer}), len(w.Jobs)
	master, sentBy := taskgraph.Processor{Name: Master, Location: graph.Location{Kind: graph.Master}}, map[[2]int]int{}
	for _, t := range s.Transfers {
		sentBy[[2]int{t.File, t.Processor}] = len(w.Jobs)
		master.Jobs, master.Starts = append(master.Jobs, len(w.Jobs)), append(master.Starts, t.Start)
		w.Jobs = append(w.Jobs, taskgraph.Job{
			ID: fmt.Sprintf("(%s to %s)", w.Files[t.File].Name, placement.Processors[t.Processor].Name), Work: []taskgraph.Work{{Site: site, Time: t.Finish - t.Start}},
		})
	}
	for job := range jobs {
		last := taskgraph.None
		for _, file := range w.Jobs[job].Inputs {
			last = max(last, sentBy[[2]int{file, s.Slots[job].Processors[0]}])
		}
		if last != taskgraph.None {
			placement.Waits = append(placement.Waits, taskgraph.Wait{From: last, To: job})
		}
	}
	for p := range placement.Processors {
		placement.Processors[p].Location.Kind = graph.Worker
	}
	placement.Processors = append(placement.Processors, master)
}

// withoutTransfers undoes addTransfers.
func withoutTransfers(w *taskgraph.Workload, placement taskgraph.Placement) (*taskgraph.Workload, taskgraph.Placement) {
	last := len(placement.Processors) - 1
	if last < 0 || placement.Processors[last].Location.Kind != graph.Master {
		return w, placement
	}
	sent := placement.Processors[last].Jobs
	own := len(w.Jobs) - len(sent)
	if len(sent) > 0 && slices.Min(sent) != own || slices.ContainsFunc(w.Dependencies, func(d taskgraph.Dependency) bool { return max(d.From, d.To) >= own }) {
		return w, placement // it was edited, and these are tasks like any other
	}
	placement.Processors, placement.Waits = placement.Processors[:last], nil
	return w.WithJobs(w.Jobs[:own:own]), placement
}
