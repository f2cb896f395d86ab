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
		r.warnIfOverbooked()
		return r, nil
	case rules.AreOfProgram():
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
	if r.hasPlacedTasks() {
		dispatched.warn(warning.TimesIgnored.New(1,
			"an engine would not start tasks of these times in the given order, so the order is simulated"))
	}
	rundata.Of(dispatched).Origin = nil // it is the run as it was read
	return dispatched, nil
}

func (r *Run) hasPlacedTasks() bool {
	return slices.ContainsFunc(graph.Of(r.Graph).Edges.Processor, func(processor int32) bool { return processor != graph.NoProcessor })
}

// takesAsLongAs allows for the simulator and the sweep adding the same times in different orders.
func (r *Run) takesAsLongAs(simulated float64) bool {
	const rounding = 1e-8
	return math.Abs(simulated-r.Graph.Makespan()) <= rounding*r.Graph.Makespan()
}

// isReplayedBy reports whether rules with hosts give the graph's makespan.
func (r *Run) isReplayedBy(rules *queueing.Rules) bool {
	workload, _ := r.Workload()
	table := queueing.OfWorkload(workload, rules).NewSimulator().Run(queueing.Durations(workload))
	return table.IsComplete() && r.takesAsLongAs(table.Makespan)
}

// simulatedOnHosts returns a Workflow's run in the order that some rules with hosts give it.
func (r *Run) simulatedOnHosts(rules *queueing.Rules) (*Run, error) {
	workload, _ := r.Workload()
	placed, err := queueing.Simulate(workload, rules)
	if err != nil {
		return nil, err
	}
	dispatched, err := r.compiled(placed.Workload, placed.Placement)
	if err != nil {
		return nil, err
	}

	rundata.Of(dispatched).Queues = placed.Rules
	rundata.Of(dispatched).Usage = rundata.Of(r).Usage
	dispatched.Workflow = new(*r.Workflow)
	dispatched.Workflow.Order = Simulated
	return dispatched, nil
}

// withSimulatedWaits gives the graph the order in which queues without hosts serve. An order that it has stays if it takes
// as long, or if it was traced: a real queue may serve a little out of turn.
func (r *Run) withSimulatedWaits(rules *queueing.Rules) (*Run, error) {
	hasOrder := graph.Of(r.Graph).Edges.HasKind(graph.QueueEdge)
	if hasOrder && r.Events > 0 {
		return r, nil
	}
	waits, makespan, err := queueing.SimulatedWaits(r.Graph, rules)
	if err != nil || hasOrder && r.takesAsLongAs(makespan) {
		return r, err
	}

	workload, placement := r.Workload()
	workload = workload.WithJobs(workload.Jobs)
	isQueueEdge := func(d taskgraph.Dependency) bool { return d.Kind == graph.QueueEdge }
	workload.Dependencies = slices.DeleteFunc(slices.Clone(workload.Dependencies), isQueueEdge)
	placement.Waits = waits

	ordered := *r
	rundata.Of(&ordered).Workload = workload
	rundata.Of(&ordered).Placement = placement
	ordered.Graph, err = taskgraph.Compile(workload, placement)
	if hasOrder {
		ordered.warn(warning.TimesIgnored.New(1,
			"tasks of these times would not get their resources in the given order, so the order is simulated"))
	}
	return &ordered, err
}
