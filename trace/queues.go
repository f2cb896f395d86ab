package trace

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
)

// queues returns nil for a run without any.
func (r *Run) queues() *queueing.Rules { return rundata.Of(r).InForce(r.Workflow != nil) }

// warn leaves the warnings of the run that this one was made from as they are.
func (r *Run) warn(w warning.Warning) { r.Warnings = append(slices.Clip(r.Warnings), Warning(w)) }

// inOrderOfQueues makes sure that changing nothing gains nothing: the graph must have the order that its queues give it.
// A file may lack that order, or have another after an edit.
func (r *Run) inOrderOfQueues() (*Run, error) {
	rules := r.queues()
	switch {
	case rules == nil:
		return r, nil
	case !rules.HasHosts():
		return r.withSimulatedWaits(rules)
	case r.Workflow.Order == Simulated && r.Format != JSON: // its reader has just simulated it
		return r, nil
	case r.isReplayedBy(rules):
		return r, nil
	}

	dispatched, err := r.simulatedOnHosts(rules)
	if err != nil {
		return nil, err
	}
	dispatched.Measured = r.Measured
	dispatched.warn(warning.TimesIgnored.New(1,
		"an engine would not start tasks of these times in the given order, so the order is simulated"))
	return dispatched, nil
}

// isReplayedBy reports whether rules with hosts give the graph's makespan.
func (r *Run) isReplayedBy(rules *queueing.Rules) bool {
	// The simulator and the sweep add the same times in different orders.
	const rounding = 1e-8
	workload, _ := r.Workload()
	table := queueing.OfWorkload(workload, rules).NewSimulator().Run(queueing.Durations(workload))
	makespan := r.Graph.Makespan()
	return table.IsComplete() && math.Abs(table.Makespan-makespan) <= rounding*makespan
}

// simulatedOnHosts returns a Workflow's run in the order that some rules with hosts give it.
func (r *Run) simulatedOnHosts(rules *queueing.Rules) (*Run, error) {
	workload, _ := r.Workload()
	placed, err := queueing.Simulate(workload, rules)
	if err != nil {
		return nil, err
	}
	dispatched, err := r.WithWorkload(placed.Workload, placed.Placement)
	if err != nil {
		return nil, err
	}

	rundata.Of(dispatched).Queues = placed.Rules
	dispatched.Workflow = new(*r.Workflow)
	dispatched.Workflow.Order = Simulated
	return dispatched, nil
}

// withSimulatedWaits gives the graph the order in which queues without hosts serve, unless the input has recorded that.
func (r *Run) withSimulatedWaits(rules *queueing.Rules) (*Run, error) {
	if slices.Contains(graph.Of(r.Graph).Edges.Kind, graph.QueueEdge) {
		return r, nil
	}
	waits, err := queueing.SimulatedWaits(r.Graph, rules)
	if err != nil || len(waits) == 0 {
		return r, err
	}

	ordered := *r
	data := rundata.Of(&ordered)
	data.Workload, data.Placement = r.Workload()
	data.Placement.Waits = waits
	ordered.Graph, err = taskgraph.Compile(data.Workload, data.Placement)
	return &ordered, err
}
