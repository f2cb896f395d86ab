package advisor

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// resolveCosts gives each type its limit: from the options' Limits, else from the run's, else MaxImprovement.
// Its effort comes from Limits, else from its length if that is asked for, else it is 1.
func resolveCosts(run *trace.Run, types *taskgraph.Types, options Options) (costs, []trace.Warning, error) {
	var given, own, efforts ruleSet
	for _, limit := range options.Limits {
		if limit.MaxImprovement != nil {
			given.add(limit, *limit.MaxImprovement, true)
		}
		if !(limit.Effort >= 0) || math.IsInf(limit.Effort, 1) {
			return costs{}, nil, fmt.Errorf("the effort %v of %q is not a number above 0", limit.Effort, limit.Type)
		}
		if limit.Effort > 0 {
			efforts.add(limit, limit.Effort, true)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(run.Limits)) {
		own.add(Limit{Type: name, Origin: `the graph's "limits"`}, run.Limits[name], false)
	}
	for _, r := range slices.Concat(given.all, own.all, []*rule{{value: options.MaxImprovement}}) {
		if !isShare(r.value) {
			return costs{}, nil, fmt.Errorf("the limit %v is not a share from 0 to 1", r.value)
		}
	}
	defaultEffort, warnings := func(taskgraph.Function) float64 { return 1 }, []trace.Warning(nil)
	if options.EffortFromLines {
		defaultEffort, warnings = effortFromLines(run.Graph.Calls().Functions)
	}
	c := costs{
		limit: perType(types, options.By, func(part string, function taskgraph.Function) float64 {
			if r := cmp.Or(given.match(part, function.Name), own.match(part, function.Name)); r != nil {
				return r.value
			}
			return options.MaxImprovement
		}, len(given.all)+len(own.all) > 0),
		effort: perType(types, options.By, func(part string, function taskgraph.Function) float64 {
			if r := efforts.match(part, function.Name); r != nil {
				return r.value
			}
			return defaultEffort(function)
		}, len(efforts.all) > 0),
	}
	for _, set := range []*ruleSet{&given, &own, &efforts} {
		more, err := set.unused(types, set != &own)
		if err != nil {
			return costs{}, nil, err
		}
		warnings = append(warnings, slices.DeleteFunc(more, func(w trace.Warning) bool { return slices.Contains(warnings, w) })...)
	}
	return c, warnings, nil
}

func isShare(value float64) bool { return value >= 0 && value <= 1 }

// effortFromLines prices a function by its length. One of unknown length gets the median, lest it look like a bargain.
func effortFromLines(functions []taskgraph.Function) (func(taskgraph.Function) float64, []trace.Warning) {
	lengthOf := func(f taskgraph.Function) int {
		if f.Line <= 0 || f.LastLine < f.Line {
			return 0
		}
		return f.LastLine - f.Line + 1
	}
	var lengths []int
	unknown, median := 0, 1
	for _, f := range functions {
		if length := lengthOf(f); f.Kind == taskgraph.Code && length > 0 {
			lengths = append(lengths, length)
		} else if f.Kind == taskgraph.Code {
			unknown++
		}
	}
	if slices.Sort(lengths); len(lengths) > 0 {
		median = lengths[len(lengths)/2]
	}
	var warnings []trace.Warning
	if unknown > 0 {
		warnings = append(warnings, trace.Warning{Code: "unknown_length", Count: unknown, Message: fmt.Sprintf(
			"the input does not say how long %d of its %s are; each counts as %s", unknown, units.Count(unknown+len(lengths), "function"), units.Count(median, "line"))})
	}
	return func(f taskgraph.Function) float64 { return float64(cmp.Or(lengthOf(f), median)) }, warnings
}

// perType gives each type of code a value by its name and its function's. A task gets the mean over its functions,
// weighted by their time. Making names is slow for millions of tasks, and is skipped unless they matter.
func perType(types *taskgraph.Types, by taskgraph.By, valueOf func(part string, function taskgraph.Function) float64, namesMatter bool) []float64 {
	nameOf := func(int) string { return "" }
	if namesMatter {
		nameOf = types.Name
	}
	values := make([]float64, types.Len())
	for k := range values {
		if function := types.Function(k); function.Kind == taskgraph.Code {
			values[k] = valueOf(nameOf(k), function)
		}
	}
	if by != taskgraph.ByTask {
		return values
	}
	g := types.Graph()
	for t := range g.Tasks() {
		task, correction := 0, 0.0
		for k, work := range types.Work(t) {
			if function := g.Calls().FunctionAt(work.Site); function.Kind == taskgraph.Code && work.Time > 0 {
				task, correction = k, correction+(valueOf(nameOf(k), function)-values[k])*work.Time/types.Total(k)
			}
		}
		if correction != 0 {
			values[task] += correction
		}
	}
	return values
}

// LimitsByType returns the most that can come off each type.
//
// Deprecated: Use the Limit of a Plan's Recommendations and Leaders.
func LimitsByType(run *trace.Run, types *taskgraph.Types, options Options) ([]float64, error) {
	c, _, err := resolveCosts(run, types, options.withDefaultLimit(run))
	return c.limit, err
}
