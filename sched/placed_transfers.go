package sched

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// In the graph of a schedule, transfers are tasks of the function Transfers, on a last processor named Master.
// These names are only shown. What marks the two is the function's Role and the processor's Location.
const (
	Master    = "(master)"
	Transfers = "(transfers)"
)

// delivery is a file on a processor.
type delivery struct{ file, processor int }

// addTransfers appends a job for each transfer, and the master that runs them.
func (s *Schedule) addTransfers(w *taskgraph.Workload, placement *taskgraph.Placement) {
	site := addedSite(&w.Calls, Transfers, graph.FileTransfer)
	master := taskgraph.Processor{Name: Master, Location: graph.Location{Kind: graph.Master}}
	sentBy := map[delivery]int{}
	for _, sent := range s.Transfers {
		job := len(w.Jobs)
		w.Jobs = append(w.Jobs, taskgraph.Job{
			ID:   fmt.Sprintf("(%s to %s)", w.Files[sent.File].Name, placement.Processors[sent.Processor].Name),
			Work: []taskgraph.Work{{Site: site, Time: sent.Finish - sent.Start}},
		})
		master.Jobs = append(master.Jobs, job)
		master.Starts = append(master.Starts, sent.Start)
		sentBy[delivery{file: sent.File, processor: sent.Processor}] = job
	}

	// Transfers go one by one, so a task needs only the edge from its last.
	for job, slot := range s.Slots {
		last := taskgraph.None
		for _, file := range w.Jobs[job].Inputs {
			last = max(last, sentBy[delivery{file: file, processor: slot.Processors[0]}])
		}
		if last != taskgraph.None {
			placement.Waits = append(placement.Waits, taskgraph.Wait{From: last, To: job})
		}
	}

	for i := range placement.Processors {
		placement.Processors[i].Location.Kind = graph.Worker
	}
	placement.Processors = append(placement.Processors, master)
}

// splitOffMaster returns a placement's processors without the master that addTransfers puts last, and that master or nil.
func splitOffMaster(placement taskgraph.Placement) (workers []taskgraph.Processor, master *taskgraph.Processor) {
	last := len(placement.Processors) - 1
	if last < 0 || placement.Processors[last].Location.Kind != graph.Master {
		return placement.Processors, nil
	}
	return placement.Processors[:last], &placement.Processors[last]
}

// withoutTransfers undoes addTransfers.
func withoutTransfers(w *taskgraph.Workload, placement taskgraph.Placement) (*taskgraph.Workload, taskgraph.Placement) {
	workers, master := splitOffMaster(placement)
	if master == nil {
		return w, placement
	}

	// If the graph was edited, the master's jobs are tasks like any other.
	firstTransfer := len(w.Jobs) - len(master.Jobs)
	comeLast := len(master.Jobs) == 0 || slices.Min(master.Jobs) == firstTransfer
	touchesTransfer := func(d taskgraph.Dependency) bool { return max(d.From, d.To) >= firstTransfer }
	if !comeLast || slices.ContainsFunc(w.Dependencies, touchesTransfer) {
		return w, placement
	}

	placement.Processors = workers
	placement.Waits = nil
	return w.WithJobs(slices.Clip(w.Jobs[:firstTransfer])), placement
}
