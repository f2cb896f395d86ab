package advisor

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

var lineInName = regexp.MustCompile(`:\d+\)(#\d+)?$`)

// withoutLine drops the line that tells functions of one name apart, since tuning moves it.
func withoutLine(name string) string { return lineInName.ReplaceAllString(name, ")$1") }

func codeTimes(types *taskgraph.Types) map[string]float64 {
	times := map[string]float64{}
	for k := range types.Len() {
		if types.Function(k).Kind == taskgraph.Code && types.Total(k) > 0 {
			times[withoutLine(types.Name(k))] += types.Total(k)
		}
	}
	return times
}

// changesBetween returns the share that came off each type, and the types that are new.
func changesBetween(before, after *taskgraph.Types) (_ []change, added []Usage) {
	was := codeTimes(before)
	for k := range after.Len() {
		if after.Total(k) > 0 && after.Function(k).Kind == taskgraph.Code && was[withoutLine(after.Name(k))] == 0 {
			added = append(added, usageOf(after, k, 0))
		}
	}
	slices.SortFunc(added, byCriticalTime)
	return changesTo(before, was, codeTimes(after)), added
}

func changesTo(before *taskgraph.Types, was, is map[string]float64) (changes []change) {
	for k := range before.Len() {
		if name := withoutLine(before.Name(k)); was[name] > 0 && before.Function(k).Kind == taskgraph.Code && is[name] != was[name] {
			changes = append(changes, change{k, 1 - is[name]/was[name]})
		}
	}
	return changes
}

// withNewTime returns the changes with the time that has no place in the graph before: that of new types, and what was
// inlined into one that had next to none. It goes to a caller that had time enough to give it, then to the types that
// shrank, as a renamed one has, and last to all.
func withNewTime(before, after *taskgraph.Types, by taskgraph.By) []change {
	const nextToNone = 0.01
	was, is := codeTimes(before), codeTimes(after)
	all, unplaced, saved, kept := 0.0, 0.0, 0.0, 0.0
	names := slices.Sorted(maps.Keys(was))
	for _, name := range names {
		all += was[name]
	}
	for _, name := range slices.Sorted(maps.Keys(is)) {
		if by != taskgraph.ByTask && was[name] < nextToNone*all && is[name] > 10*was[name] || was[name] == 0 {
			unplaced, is[name] = unplaced+is[name]-was[name], was[name]
		}
	}
	if by == taskgraph.ByFunction {
		unplaced -= chargeCallers(after.Graph(), was, is)
	}
	for _, name := range names {
		saved, kept = saved+max(0, was[name]-is[name]), kept+is[name]
	}
	returned := min(max(unplaced, 0), saved)
	for _, name := range names {
		is[name] = (is[name] + max(0, was[name]-is[name])*shareOf(returned, saved)) * (1 + shareOf(max(0, unplaced-returned), kept+returned))
	}
	return changesTo(before, was, is)
}

// chargeCallers adds the time of new functions to that of their nearest old callers, and returns how much that was.
func chargeCallers(after *taskgraph.Graph, was, is map[string]float64) (charged float64) {
	calls := after.Calls()
	work := graph.Of(after).Work
	nearest := make([]string, len(calls.Sites))
	for i, site := range calls.Sites {
		f := calls.FunctionAt(i)
		if name := withoutLine(f.Name); was[name] > 0 {
			nearest[i] = name
		} else if site.Caller != taskgraph.None {
			nearest[i] = nearest[site.Caller]
			if time := work.SiteTotal(i); f.Kind == taskgraph.Code && is[nearest[i]]+time < 2*was[nearest[i]] {
				is[nearest[i]], charged = is[nearest[i]]+time, charged+time
			}
		}
	}
	return charged
}

// replayByProcessor gives each function on each processor the time that it has there after. New ones stretch all the others.
func replayByProcessor(before, after *taskgraph.Graph) float64 {
	type part struct{ processor, function int }
	numbers := map[string]int{}
	tally := func(g *taskgraph.Graph) (times map[part]float64, functionAt []int) {
		for site := range g.Calls().Sites {
			f := g.Calls().FunctionAt(site)
			if name := withoutLine(f.Name); f.Kind != taskgraph.Code {
				functionAt = append(functionAt, 0)
			} else {
				numbers[name] = cmp.Or(numbers[name], len(numbers)+1)
				functionAt = append(functionAt, numbers[name])
			}
		}
		times = map[part]float64{}
		for t := range g.Tasks() {
			for work := range g.Work(t) {
				if function := functionAt[work.Site]; function > 0 && work.Time > 0 {
					times[part{g.Processor(t), function}] += work.Time
				}
			}
		}
		return times, functionAt
	}
	was, functionAt := tally(before)
	is, _ := tally(after)
	total, known := map[int]float64{}, map[int]float64{}
	for _, p := range slices.SortedFunc(maps.Keys(is), func(a, b part) int { return cmp.Or(a.processor-b.processor, a.function-b.function) }) {
		if total[p.processor] += is[p]; was[p] > 0 {
			known[p.processor] += is[p]
		}
	}
	edges, work := graph.Of(before).Edges, graph.Of(before).Work
	changed := *work
	changed.Time = slices.Clone(work.Time)
	for t := range before.Tasks() {
		for i := work.End[t-1]; i < work.End[t]; i++ {
			if p := (part{before.Processor(t), functionAt[work.Key[i].Site()]}); p.function > 0 {
				changed.Time[i] *= shareOf(is[p], was[p]) * shareOf(total[p.processor], known[p.processor])
			}
		}
	}
	return graph.Variant(before, before.Calls(), edges, &changed).Makespan()
}
