package replay

import (
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// The functions here take a workload with the same jobs as the run's, but other times or cores.

// MakespanOnHosts returns how long such a workload takes on the run's hosts. The run's Traits must have some.
func MakespanOnHosts(run *trace.Run, workload *taskgraph.Workload) float64 {
	return queueing.OfWorkload(workload, queuesOf(run)).Makespan(queueing.Durations(workload))
}

// HostOf returns the host of one of the run's jobs. The run's Traits must have some.
func HostOf(run *trace.Run, job int) queueing.Host {
	rules := queuesOf(run)
	return rules.Hosts[rules.Claims[job].Host]
}

// WithDemands returns such a workload with what the run's queues ask of each job, in the form that schedulers take.
func WithDemands(run *trace.Run, workload *taskgraph.Workload, onSameHosts bool) *taskgraph.Workload {
	return queueing.WithDemands(workload, queuesOf(run), onSameHosts)
}

// CanBeScheduled reports whether a scheduler can respect all that the run's tasks queue for.
func CanBeScheduled(run *trace.Run) bool {
	_, passesUnitsOn := queuesOf(run).PoolPassedOn()
	return !passesUnitsOn
}

// WithResources is WithDemands for a workload that keeps the run's order, and so the time that its jobs queued.
func WithResources(run *trace.Run, workload *taskgraph.Workload) *taskgraph.Workload {
	return queueing.WithResources(workload, queuesOf(run))
}
