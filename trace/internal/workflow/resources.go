package workflow

import (
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
)

// Memory and named resources are pools that tasks share, as cores are. Few records state their size. The most that was
// asked for at once is only a lower bound on it: four tasks of 2 GB on four cores do not show that the host has 8 GB.
// So that amount counts as the limit only if it explains why tasks waited beside idle cores. Both numbers are judgements.
const (
	// leastShareOfWaiting is how much of that waiting a limit must explain. Any peak explains a little by chance.
	leastShareOfWaiting = 0.1
	// leastShareOfRun is how long that must be in all, as a share of the run, to be more than an engine's time to react.
	leastShareOfRun = 0.01
)

// poolKey finds the pool of a resource. The host is 0 for one that all share.
type poolKey struct {
	resource string
	host     int32
}

// addRequests adds a pool for each resource that a task asks for. Only those with a declared limit hold tasks back so far.
func (r *record) addRequests(rules *queueing.Rules) {
	declared := map[string]int{}
	for _, limit := range r.limits {
		declared[limit.resource] = limit.units
	}

	poolOf := map[poolKey]int32{}
	for job := range r.tasks {
		claim := &rules.Claims[job]
		for _, request := range r.tasks[job].requests {
			if request.units <= 0 {
				continue
			}
			pool := newPool(request.resource, declared[request.resource])
			if pool.Name == rundata.Memory && pool.Limit == queueing.NoLimit && len(rules.Hosts) > 1 {
				pool.IsLocal = true
				pool.Host = claim.Host
			}
			key := poolKey{resource: pool.Name, host: pool.Host}
			if _, isKnown := poolOf[key]; !isKnown {
				poolOf[key] = int32(len(rules.Pools))
				rules.Pools = append(rules.Pools, pool)
			}
			// An engine gives a task that asks for more than there is all of it.
			claim.Needs = append(claim.Needs, queueing.Need{Pool: poolOf[key], Amount: min(request.units, pool.Size)})
		}
	}
}

// newPool takes 0 for a limit that is not declared.
func newPool(resource string, limit int) queueing.Pool {
	if limit <= 0 {
		return queueing.Pool{Name: resource, Size: queueing.MaxUnits, Limit: queueing.NoLimit}
	}
	return queueing.Pool{Name: resource, Size: min(limit, queueing.MaxUnits)}
}

// inferLimits gives a pool the size of its peak use, unless the record keeps within a declared limit or shows none at all.
func (r *record) inferLimits(rules *queueing.Rules, table *queueing.Timetable) {
	if len(rules.Pools) == 0 {
		return
	}
	peaks := peakRequests(rules, table)
	inferred := map[string]bool{}
	for index := range rules.Pools {
		pool := &rules.Pools[index]
		if pool.Limit == queueing.NoLimit && !r.declaresAllLimits || peaks[index] > pool.Size {
			pool.Size = min(peaks[index], queueing.MaxUnits)
			pool.Limit = queueing.Inferred
			inferred[pool.Name] = true
		}
	}

	system := queueing.OfWorkload(r.Workload, rules)
	// Each is left out in turn, so that of two limits that explain the same waiting one stays.
	for _, resource := range slices.Sorted(maps.Keys(inferred)) {
		lifted := rules.WithoutLimitOn(resource)
		waiting := system.Under(lifted).UnexplainedWaiting(table)
		explained := waiting - system.Under(rules).UnexplainedWaiting(table)
		if !r.isEnoughExplained(explained, waiting, table.Makespan) {
			rules.Pools = lifted.Pools
		}
	}
}

func (r *record) isEnoughExplained(explained, waiting, makespan float64) bool {
	if !r.spansSeveralRuns() {
		return explained > leastShareOfWaiting*waiting && explained > leastShareOfRun*makespan
	}

	// The pauses between the runs would dwarf all else, so the measure is the tasks' own time.
	busy := 0.0
	for job := range r.tasks {
		busy += r.tasks[job].length
	}
	return explained > leastShareOfRun*busy
}

// peakRequests returns the most of each pool that was held at once.
func peakRequests(rules *queueing.Rules, table *queueing.Timetable) []int {
	return peakUse(table, len(rules.Pools), func(job int32, use func(group, amount int)) {
		for _, need := range rules.Claims[job].Needs {
			use(int(need.Pool), need.Amount)
		}
	})
}
