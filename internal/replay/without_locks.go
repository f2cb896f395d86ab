package replay

import (
	"slices"

	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// MakespanWithoutLocks returns the length of a variant of the run's graph, in which nobody waits for the locks that some tasks
// take. Other locks, and the jobs that are dealt anew, follow that change.
func MakespanWithoutLocks(run *trace.Run, variant *taskgraph.Graph, takers []taskgraph.Task) float64 {
	if !queuesOf(run).AreOfProgram() {
		return variant.Makespan()
	}
	m := newQueued(run, variant.Types(taskgraph.ByFunction))
	rules := *m.system.Rules
	rules.Pools = slices.Clone(rules.Pools)
	for _, task := range takers {
		for _, need := range rules.Claims[task].Needs {
			if pool := &rules.Pools[need.Pool]; need.Use == queueing.Takes && pool.Kind == queueing.Lock {
				pool.Limit = queueing.NoLimit
			}
		}
	}
	m.simulator = m.system.Under(&rules).NewSimulator()
	return m.Makespan(nil)
}
