package costs

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Settings are what the user says of the costs.
type Settings struct {
	By taskgraph.By
	// MaxImprovement is the limit of a type that no other is given for.
	MaxImprovement  float64
	Limits          []Limit
	EffortFromLines bool
}

// rules has all that is said of single types.
type rules struct {
	limits      *naming.Rules[float64]
	limitsOfRun *naming.Rules[float64]
	efforts     *naming.Rules[float64]
}

// Resolve returns the costs of the types, which divide the run's work by settings.By. Only code has any.
func Resolve(run *trace.Run, types *taskgraph.Types, settings Settings) (optimize.Costs, []trace.Warning, error) {
	r, err := newRules(run, types, settings)
	if err != nil {
		return optimize.Costs{}, nil, err
	}

	var warnings []trace.Warning
	defaultEffort := func(taskgraph.Function) float64 { return 1 }
	if settings.EffortFromLines {
		defaultEffort, warnings = effortFromLines(run.Graph.Calls().Functions)
	}

	limitOf := func(part string, function taskgraph.Function) float64 {
		// Both are asked, so that neither's rule counts as unused.
		given, isGiven := r.limits.Match(part, function.Name)
		own, hasOwn := r.limitsOfRun.Match(part, function.Name)
		switch {
		case isGiven:
			return given
		case hasOwn:
			return own
		}
		return settings.MaxImprovement
	}
	effortOf := func(part string, function taskgraph.Function) float64 {
		if effort, isGiven := r.efforts.Match(part, function.Name); isGiven {
			return effort
		}
		return defaultEffort(function)
	}
	resolved := optimize.Costs{
		Limit:  perType(types, settings.By, limitOf, !r.limits.IsEmpty() || !r.limitsOfRun.IsEmpty()),
		Effort: perType(types, settings.By, effortOf, !r.efforts.IsEmpty()),
	}

	unused, err := r.unused()
	if err != nil {
		return optimize.Costs{}, nil, err
	}
	return resolved, append(warnings, unused...), nil
}

func newRules(run *trace.Run, types *taskgraph.Types, settings Settings) (*rules, error) {
	finder := naming.NewFinder(run, types, settings.By)
	r := &rules{
		limits:      naming.NewRules[float64](finder),
		limitsOfRun: naming.NewRules[float64](finder),
		efforts:     naming.NewRules[float64](finder),
	}
	var shares []float64
	for _, limit := range settings.Limits {
		if !(limit.Effort >= 0) || math.IsInf(limit.Effort, 1) {
			return nil, fmt.Errorf("the effort %v of %q is not a number above 0", limit.Effort, limit.Type)
		}
		origin := cmp.Or(limit.Origin, "limits")
		if limit.MaxImprovement != nil {
			r.limits.Add(limit.Type, origin, *limit.MaxImprovement)
			shares = append(shares, *limit.MaxImprovement)
		}
		if limit.Effort > 0 {
			r.efforts.Add(limit.Type, origin, limit.Effort)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(run.Limits)) {
		r.limitsOfRun.AddName(name, `the graph's "limits"`, run.Limits[name])
		shares = append(shares, run.Limits[name])
	}

	for _, share := range append(shares, settings.MaxImprovement) {
		if !numeric.IsShare(share) {
			return nil, fmt.Errorf("the limit %v is not a share from 0 to 1", share)
		}
	}
	return r, nil
}

// unused warns only once of a row with both a limit and an effort. The run's own limits may be for another grain of
// types, so they are never an error.
func (r *rules) unused() ([]trace.Warning, error) {
	var warnings []trace.Warning
	isRepeat := func(w trace.Warning) bool { return slices.Contains(warnings, w) }
	for _, set := range []*naming.Rules[float64]{r.limits, r.limitsOfRun, r.efforts} {
		more, err := set.Unused(set != r.limitsOfRun)
		if err != nil {
			return nil, err
		}
		warnings = append(warnings, slices.DeleteFunc(more, isRepeat)...)
	}
	return warnings, nil
}

// valueFunc gives a value to a part of a function, which is a type's name.
type valueFunc func(part string, function taskgraph.Function) float64

// perType gives each type of code its value. A task gets the mean over its functions, weighted by their time.
// Making names is slow for millions of tasks, and is skipped unless they matter.
func perType(types *taskgraph.Types, by taskgraph.By, valueOf valueFunc, namesMatter bool) []float64 {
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
	if by != taskgraph.ByTask || !namesMatter && areAllAlike(types.Graph().Calls().Functions, valueOf) {
		return values
	}

	// A task has its main function's value so far. Adding only the differences keeps it exact where all functions agree.
	g := types.Graph()
	for task := range g.Tasks() {
		typeOfTask, correction := 0, 0.0
		for k, work := range types.Work(task) {
			if function := g.Calls().FunctionAt(work.Site); function.Kind == taskgraph.Code && work.Time > 0 {
				typeOfTask = k
				correction += (valueOf(nameOf(k), function) - values[k]) * work.Time / types.Total(k)
			}
		}
		values[typeOfTask] += correction
	}
	return values
}

// areAllAlike reports whether all code has the same value.
func areAllAlike(functions []taskgraph.Function, valueOf valueFunc) bool {
	var values []float64
	for _, function := range functions {
		if function.Kind == taskgraph.Code {
			values = append(values, valueOf("", function))
		}
	}
	return len(slices.Compact(values)) <= 1
}
