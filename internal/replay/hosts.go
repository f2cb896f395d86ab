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

// WithLaunchDelays returns such a workload with each job's launch delay as fixed time, which no schedule then takes away.
func WithLaunchDelays(run *trace.Run, workload *taskgraph.Workload) *taskgraph.Workload {
	return queueing.WithLaunchDelays(workload, queuesOf(run))
}
