package mpi

import (
	"strings"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// shareOf words the part that some functions have in the time of all ranks.
func (r *run) shareOf(result *ingest.Result, isWanted func(*function) bool) string {
	wanted, seconds := map[string]bool{}, 0.0
	for _, t := range r.ranks {
		for _, site := range t.sites {
			if isWanted(site.function) {
				wanted[site.function.Name] = true
			}
		}
	}
	work := graph.Of(result.Graph).Work
	for site := range result.Graph.Calls().Sites {
		if wanted[result.Graph.Calls().FunctionAt(site).Name] {
			seconds += work.SiteTotal(site)
		}
	}
	return units.Percent(seconds / r.seconds(max(r.end-r.start, 1)) / float64(r.processes))
}

func (r *run) diagnoseUnmodelled(result *ingest.Result, all tally) {
	threads, streams, busiest, length := 0, 0, int64(0), float64(max(r.end-r.start, 1))
	for _, other := range r.others {
		if other.runsCode && other.Type == otf2.LocationThread {
			threads++
		} else if other.runsCode {
			streams, busiest = streams+1, max(busiest, other.busy)
		}
	}
	oneSided, callsGPU := all.oneSided, 0
	for _, t := range r.ranks {
		if float64(t.abandoned) > noteworthyShare*length {
			threads++
		}
		for _, site := range t.sites {
			if site.function.isOneSided && all.oneSided == 0 {
				oneSided += int(site.visits)
			} else if site.function.isGPU && site.visits > 0 {
				callsGPU = 1
			}
		}
	}
	result.Warn(warning.ThreadsIgnored, threads, "the work of %s is left out, since the trace shows nobody waiting for it; waiting for it looks like fixed time or like work",
		units.Count(threads, "thread"))
	result.Warn(warning.OpenMPTasks, all.ompTasks, "OpenMP tasks are not modelled: they stay on their threads, and waiting for them is fixed time, so gains may be too low")
	r.diagnoseThreadOrder(result)
	result.Warn(warning.GPUIgnored, max(streams, callsGPU), "GPU streams are not modelled: the busiest of %d works for %s of the run, and the ranks spend %s of their time in calls to them, which is fixed",
		streams, units.Percent(min(1, float64(busiest)/length)), r.shareOf(result, func(f *function) bool { return f.isGPU }))
	result.Warn(warning.OneSidedIgnored, oneSided, "one-sided MPI is not modelled: the ranks spend %s of their time in it, which is fixed",
		r.shareOf(result, func(f *function) bool { return f.isOneSided }))
}

// diagnoseThreadOrder names the signs that a faster run would share its work among the threads differently.
func (r *run) diagnoseThreadOrder(result *ingest.Result) {
	const queueTurns = 5 // fewer are a start or an end, and no queue
	dynamicLoops, queues := 0, 0
	for _, t := range r.ranks {
		waitsForCondition, takesTurns := false, false
		for _, site := range t.sites {
			name := site.function.Name
			isCondition := site.visits > 0 && site.function.class == classTurn && conditionWait.MatchString(name)
			waitsForCondition = waitsForCondition || isCondition
			takesTurns = takesTurns || (isCondition || name == "pthread_mutex_lock") && site.visits >= queueTurns
			if strings.HasPrefix(name, "GOMP_loop_") && strings.HasSuffix(name, "_next") || name == "omp dynamic loop" {
				dynamicLoops += int(site.visits)
			}
		}
		if waitsForCondition && takesTurns {
			queues++
		}
	}
	result.Warn(warning.DynamicLoops, dynamicLoops, "an OpenMP loop deals its chunks as threads come free, but here they stay on their threads, so gains may be far too low")
	result.Warn(warning.ThreadQueues, queues, "threads keep their recorded turns at a condition variable; if it guards a queue or a pool, gains may be too low")
}
