package replay

import (
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// The functions here are for a run whose Traits say that it SharesCores.

// RulesOf returns the run's rules, which must not be changed. If it has no limit on cores, they have one host without one.
func RulesOf(run *trace.Run) *queueing.Rules {
	rules := queuesOf(run)
	if rules.HasHosts() {
		return rules
	}
	return queueing.Unlimited(run.Graph.Len(), rules)
}

// UnderRules returns the run as its engine would play the same jobs with other times, cores or rules.
// What was measured no longer holds.
func UnderRules(run *trace.Run, workload *taskgraph.Workload, rules *queueing.Rules) (*trace.Run, error) {
	placed, err := queueing.Simulate(workload, rules)
	if err != nil {
		return nil, err
	}
	other := *run
	other.Measured = 0
	other.Workflow = new(*run.Workflow)
	other.Workflow.Order = trace.Simulated

	data := rundata.Of(&other)
	data.Workload = placed.Workload
	data.Placement = placed.Placement
	data.Queues = placed.Rules
	data.Origin = rundata.OriginOf(run)
	other.Graph, err = taskgraph.Compile(placed.Workload, placed.Placement)
	return &other, err
}

// InOwnOrderUnder returns the run as it is, under rules that by themselves would bring about a worse order.
func InOwnOrderUnder(run *trace.Run, rules *queueing.Rules) *trace.Run {
	workload, _ := run.Workload()
	system := queueing.OfWorkload(workload, rules)
	system.Calibrate(queueing.Durations(workload), run.Graph.Makespan())

	other := *run
	rundata.Of(&other).Queues = system.Rules
	return &other
}
