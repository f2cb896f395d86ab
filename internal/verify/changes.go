package verify

import (
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/taskgraph"
)

// Tuning may add functions, rename them, or have one inlined into another. Their time has no place in the graph before.
// A type has such time if it had under nextToNone of all code, and has grown by more than inlinedGrowth.
// All three are judgements.
const (
	nextToNone    = 0.01
	inlinedGrowth = 10
	// mostCallerGrowth is the factor by which a caller may grow when it is charged with the time of a new callee.
	mostCallerGrowth = 2
)

// timesByName has the time of each type of code that has any, by the name that it keeps from run to run.
type timesByName map[string]float64

func nameOf(types *taskgraph.Types, k int) string { return naming.WithoutLine(types.Name(k)) }

func isCode(types *taskgraph.Types, k int) bool { return types.Function(k).Kind == taskgraph.Code }

func codeTimes(types *taskgraph.Types) timesByName {
	times := timesByName{}
	for k := range types.Len() {
		if isCode(types, k) && types.Total(k) > 0 {
			times[nameOf(types, k)] += types.Total(k)
		}
	}
	return times
}

// names returns them in order, so that sums have the same bits each time.
func (times timesByName) names() []string { return slices.Sorted(maps.Keys(times)) }

func (times timesByName) sum() float64 {
	sum := 0.0
	for _, name := range times.names() {
		sum += times[name]
	}
	return sum
}

// changesFrom returns the share that came off each of the types before.
func changesFrom(types *taskgraph.Types, before, after timesByName) optimize.Changes {
	var changes optimize.Changes
	for k := range types.Len() {
		name := nameOf(types, k)
		if before[name] > 0 && isCode(types, k) && after[name] != before[name] {
			changes = append(changes, optimize.Change{Type: k, Share: 1 - after[name]/before[name]})
		}
	}
	return changes
}

// newTypes returns those that only the run after has, the longest first.
func newTypes(before, after *taskgraph.Types) []diagnose.Usage {
	known := codeTimes(before)
	var added []diagnose.Usage
	for k := range after.Len() {
		if after.Total(k) > 0 && isCode(after, k) && known[nameOf(after, k)] == 0 {
			added = append(added, diagnose.UsageOf(after, k, 0))
		}
	}
	slices.SortFunc(added, diagnose.ByCriticalTime)
	return added
}

// changesWithNewTime returns changes that hold all the code's time after. What has no place in the graph before goes to a
// caller that had time enough to give it, then to the types that shrank, as a renamed one has, and last to all.
func changesWithNewTime(typesBefore, typesAfter *taskgraph.Types, by taskgraph.By) optimize.Changes {
	before := codeTimes(typesBefore)
	after := codeTimes(typesAfter)
	unplaced := takeOutNewTime(before, after, by)
	if by == taskgraph.ByFunction {
		unplaced -= chargeCallers(typesAfter.Graph(), before, after)
	}
	spreadNewTime(unplaced, before, after)
	return changesFrom(typesBefore, before, after)
}

// takeOutNewTime takes from after what has no place in the graph before, and returns how much that is.
func takeOutNewTime(before, after timesByName, by taskgraph.By) float64 {
	all := before.sum()
	unplaced := 0.0
	for _, name := range after.names() {
		hasInlinedCode := by != taskgraph.ByTask && before[name] < nextToNone*all && after[name] > inlinedGrowth*before[name]
		if hasInlinedCode || before[name] == 0 {
			unplaced = unplaced + after[name] - before[name]
			after[name] = before[name]
		}
	}
	return unplaced
}

// chargeCallers adds the time of new functions to that of their nearest old callers, and returns how much that was.
func chargeCallers(graphAfter *taskgraph.Graph, before, after timesByName) float64 {
	calls := graphAfter.Calls()
	nearestOld := make([]string, len(calls.Sites))
	charged := 0.0
	for i, site := range calls.Sites {
		function := calls.FunctionAt(i)
		if name := naming.WithoutLine(function.Name); before[name] > 0 {
			nearestOld[i] = name
			continue
		}
		if site.Caller == taskgraph.None {
			continue
		}

		caller := nearestOld[site.Caller]
		nearestOld[i] = caller
		time := graph.Of(graphAfter).Work.SiteTotal(i)
		if function.Kind == taskgraph.Code && after[caller]+time < mostCallerGrowth*before[caller] {
			after[caller] += time
			charged += time
		}
	}
	return charged
}

// spreadNewTime gives time back to the types that shrank, in proportion to their savings. What is left stretches all.
func spreadNewTime(unplaced float64, before, after timesByName) {
	names := before.names()
	savingOf := func(name string) float64 { return max(0, before[name]-after[name]) }
	var saved, kept float64
	for _, name := range names {
		saved += savingOf(name)
		kept += after[name]
	}

	givenBack := min(max(unplaced, 0), saved)
	stretch := 1 + numeric.Ratio(max(0, unplaced-givenBack), kept+givenBack)
	for _, name := range names {
		after[name] = (after[name] + savingOf(name)*numeric.Ratio(givenBack, saved)) * stretch
	}
}
