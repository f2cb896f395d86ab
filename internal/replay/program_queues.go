package replay

import (
	"maps"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace"
)

// QueuesOfKind sums up a program's pools of one kind. A run may have thousands, such as a team for each rank.
type QueuesOfKind struct {
	Kind queueing.PoolKind
	// Names has that of each pool, the one with most turns first.
	Names []string
	// Workers counts the processors that are in any of them.
	Workers int
	// Turns is how many tasks wait for one of them.
	Turns int
}

// ProgramQueuesOf returns the kinds that a run has, in their order. A graph file's plain resources are left out.
func ProgramQueuesOf(run *trace.Run) (kinds []QueuesOfKind) {
	rules := queuesOf(run)
	if !rules.AreOfProgram() {
		return nil
	}
	turns := make([]int, len(rules.Pools))
	for _, claim := range rules.Claims {
		for _, need := range claim.Needs {
			if need.Use != queueing.Gives {
				turns[need.Pool]++
			}
		}
	}

	byKind := map[queueing.PoolKind][]int{}
	for index, pool := range rules.Pools {
		byKind[pool.Kind] = append(byKind[pool.Kind], index)
	}
	delete(byKind, queueing.Resource)
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		slices.SortStableFunc(byKind[kind], func(a, b int) int { return turns[b] - turns[a] })
		summary := QueuesOfKind{Kind: kind}
		var workers []int32
		for _, index := range byKind[kind] {
			summary.Names = append(summary.Names, rules.Pools[index].Name)
			summary.Turns += turns[index]
			workers = append(workers, rules.Pools[index].Workers...)
		}
		slices.Sort(workers)
		summary.Workers = len(slices.Compact(workers))
		kinds = append(kinds, summary)
	}
	return kinds
}

// assumedOfKind says how each kind of pool serves, in the order in which that is said.
var assumedOfKind = []struct {
	kind   queueing.PoolKind
	clause string
}{
	{queueing.Threads, "jobs keep their sizes and go to whichever thread is free"},
	{queueing.Ranks, "the same jobs go in the same order to whichever rank asks first"},
	{queueing.Server, "a server answers requests as they arrive"},
	{queueing.Places, "a producer waits while its queue is full"},
	{queueing.Lock, "a lock goes to whoever asks first"},
}

// assumptionOfQueues is for rules that are a program's.
func assumptionOfQueues(run *trace.Run) string {
	var clauses []string
	if run.Farms != nil {
		clauses = append(clauses, "a master deals the same jobs in the same order to whichever worker asks first")
	}
	for _, assumed := range assumedOfKind {
		if hasPoolOf(run, assumed.kind) {
			clauses = append(clauses, assumed.clause)
		}
	}

	rest := "all else keeps its order, and MPI its speed"
	if !hasMPI(run) {
		rest = "all else keeps its order, and time outside the program's code stays as it is"
	}
	return strings.Join(append(clauses, rest), "; ")
}
