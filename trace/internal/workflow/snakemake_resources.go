package workflow

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
)

// memoryResource is one of the names under which a rule asks for memory.
type memoryResource struct {
	name      string
	mebibytes int
}

// memoryResources has the usual one first. Snakemake's megabyte counts as a mebibyte, as it does once Slurm gets it.
// Converting would round, and jobs that just fit together would no longer.
var memoryResources = []memoryResource{{"mem_mb", 1}, {"mem_mib", 1}, {"mem_gb", 1024}, {"mem_gib", 1024}}

func (m memoryResource) unit() rundata.MemoryUnit {
	return rundata.MemoryUnit{Name: m.name, Mebibytes: m.mebibytes}
}

func (m memoryResource) amountOf(units int) amount {
	return amount{resource: rundata.Memory, units: units * m.mebibytes}
}

// isPerJobOnCluster has the limits that hold for each submitted job by itself, and so make none wait for another.
var isPerJobOnCluster = map[string]bool{"mem_mb": true, "mem_mib": true, "disk_mb": true, "disk_mib": true, "runtime": true}

// parseResources reads "mem_mb=800, gpu=1, tmpdir=/tmp". Only whole numbers can be limited, so it leaves out the rest.
func parseResources(list string) map[string]int {
	resources := map[string]int{}
	for item := range strings.SplitSeq(list, ", ") {
		name, value, _ := strings.Cut(item, "=")
		units, err := strconv.Atoi(value)
		if err == nil && units > 0 && units <= math.MaxInt32 {
			resources[name] = units
		}
	}
	return resources
}

// sharedLimits returns the limits for which jobs wait.
func (l *snakemakeLog) sharedLimits() map[string]int {
	limits := maps.Clone(l.limits)
	maps.DeleteFunc(limits, func(name string, _ int) bool { return l.nodes > 0 && isPerJobOnCluster[name] })
	return limits
}

// memoryIn returns the first name for memory that has an amount, or the zero value.
func memoryIn(amounts map[string]int) memoryResource {
	for _, memory := range memoryResources {
		if amounts[memory.name] > 0 {
			return memory
		}
	}
	return memoryResource{}
}

// addResources gives the run its cores and limits, and the tasks their requests.
func (r *snakemakeReader) addResources() {
	limits := r.log.sharedLimits()
	r.limits = limitedAmounts(limits, limits)
	r.declaresAllLimits = true
	r.MemoryUnit = memoryIn(limits).unit()
	if r.log.nodes > 0 {
		r.limits = append(r.limits, amount{resource: rundata.JobSlots, units: min(r.log.nodes, queueing.MaxUnits)})
	}

	for _, attempt := range r.attempts {
		t := &r.tasks[r.taskOf[attempt.jobAttempt]]
		t.requests = limitedAmounts(attempt.resources, limits)
		if attempt.hasMessage && len(limits) > 0 {
			r.doubts.requestless++
		}
		// Memory without a limit holds no job up, but matters on another host.
		if memory := memoryIn(attempt.resources); memory.name != "" && memoryIn(limits).name == "" {
			t.requests = append(t.requests, memory.amountOf(attempt.resources[memory.name]))
			r.MemoryUnit = memory.unit()
		}
		if r.log.nodes > 0 && attempt.holdsSlot {
			t.requests = append(t.requests, amount{resource: rundata.JobSlots, units: 1})
		}
	}

	cores := r.log.cores
	if r.log.nodes > 0 {
		cores = min(r.coresOnCluster(), queueing.MaxCores)
	}
	if cores > 0 && cores <= queueing.MaxCores {
		r.machines = []queueing.Host{{Cores: cores}}
	}
}

// limitedAmounts returns those of the amounts that have a limit, by name. Snakemake lets no job wait for any other,
// and cuts a request down to its limit.
func limitedAmounts(amounts, limits map[string]int) []amount {
	memory := memoryIn(limits)
	var limited []amount
	for _, name := range slices.Sorted(maps.Keys(amounts)) {
		units := min(amounts[name], limits[name])
		switch {
		case units == 0:
		case name == memory.name:
			limited = append(limited, memory.amountOf(units))
		case name != "mem_mib": // which repeats mem_mb
			limited = append(limited, amount{resource: unreserved(name), units: units})
		}
	}
	return limited
}

// unreserved keeps a user's resource apart from the memory, whose units it need not have.
func unreserved(name string) string {
	if name == rundata.Memory {
		return name + " (resource)"
	}
	return name
}
