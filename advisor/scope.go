package advisor

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// outsidePhase takes all time that a Scope leaves out.
var outsidePhase = taskgraph.Function{Name: "(outside the phase)", Kind: taskgraph.Overhead, Role: graph.OutsidePhase}

// Scope says which part of a run to look at, and in what grain. The zero value is all of it.
type Scope struct {
	// From and To are times from the start of the run. A To of 0 is its end.
	From, To float64
	// Regions are functions. If there are any, only time within a call of one of them counts.
	Regions []string
	// Inclusive are functions that each take in the code of all that they call. Where they nest, the outer one does.
	Inclusive []string
}

// Confine returns the run with all time outside the scope made fixed. The makespan stays that of the whole run.
// An unknown name is a *NameError.
func Confine(run *trace.Run, scope Scope) (*trace.Run, error) {
	if !(scope.From >= 0 && scope.To >= 0) || scope.To != 0 && scope.To <= scope.From {
		return nil, errors.New("a phase must begin at 0 or later, and end after it begins")
	}
	hasWindow := scope.From > 0 || scope.To > 0
	if !hasWindow && len(scope.Regions)+len(scope.Inclusive) == 0 {
		return run, nil
	}
	g := run.Graph
	calls, err := regroup(g, scope, hasWindow)
	if err != nil {
		return nil, err
	}
	edges, work := graph.Of(g).Edges, graph.Of(g).Work
	if hasWindow {
		sweeper := g.Types(taskgraph.ByFunction).NewSweeper()
		if makespan := sweeper.Sweep(nil); scope.From >= makespan {
			return nil, fmt.Errorf("the phase begins at %s, and the run ends at %s", units.Time(scope.From, run.Unit), units.Time(makespan, run.Unit))
		}
		if scope.To == 0 {
			scope.To = math.Inf(1)
		}
		work = clip(g, sweeper, scope, len(calls.Sites))
		whole := graph.Of(g).Work
		for site := range g.Calls().Sites { // so that the time of a visit stays what it was
			calls.Sites[site].Visits = int64(math.Ceil(float64(calls.Sites[site].Visits) * shareOf(work.SiteTotal(site), whole.SiteTotal(site))))
		}
	}
	return replay.WithVariant(run, graph.Variant(g, calls, edges, work)), nil
}

// regroup gives the sites their new functions. For a window it adds a last site, for the time outside.
func regroup(g *taskgraph.Graph, scope Scope, hasWindow bool) (taskgraph.CallTree, error) {
	types, old := g.Types(taskgraph.ByFunction), g.Calls()
	isRegion, isInclusive := make([]bool, types.Len()), make([]bool, types.Len())
	for i, name := range slices.Concat(scope.Regions, scope.Inclusive) {
		f, err := findType(types, name)
		if err != nil {
			return old, err
		}
		if i < len(scope.Regions) {
			isRegion[f] = true
		} else {
			isInclusive[f] = true
		}
	}
	calls := taskgraph.CallTree{Functions: slices.Clone(old.Functions), Sites: slices.Clone(old.Sites)}
	outside := slices.Index(calls.Functions, outsidePhase)
	if outside < 0 && (hasWindow || len(scope.Regions) > 0) {
		outside, calls.Functions = len(calls.Functions), append(calls.Functions, outsidePhase)
	}
	isInside, owner := make([]bool, len(old.Sites)), slices.Repeat([]int{taskgraph.None}, len(old.Sites))
	for i, site := range old.Sites {
		isInside[i] = len(scope.Regions) == 0 || isRegion[site.Function] || site.Caller != taskgraph.None && isInside[site.Caller]
		if site.Caller != taskgraph.None && owner[site.Caller] != taskgraph.None {
			owner[i] = owner[site.Caller]
			if old.Functions[site.Function].Kind == taskgraph.Code {
				calls.Sites[i].Function, calls.Sites[i].Visits = owner[i], 0
			}
		} else if isInclusive[site.Function] {
			owner[i] = site.Function
		}
		if !isInside[i] {
			calls.Sites[i].Function = outside
		}
	}
	if hasWindow {
		calls.Sites = append(calls.Sites, taskgraph.Site{Function: outside, Caller: taskgraph.None})
	}
	return calls, nil
}

// clip moves the work outside a window to the last site. A task's pieces are taken to run in the order of their first start.
func clip(g *taskgraph.Graph, sweeper *taskgraph.Sweeper, scope Scope, sites int) *graph.Work {
	whole := graph.Of(g).Work
	work := graph.NewWork(sites, g.Len(), len(whole.Key))
	for t := range g.Tasks() {
		now, outside := sweeper.Start(t), 0.0
		for i := whole.End[t-1]; i < whole.End[t]; i++ {
			time := whole.Time[i]
			inside := time - min(time, max(0, scope.From-now)+max(0, now+time-scope.To))
			if inside > 0 || now >= scope.From && now < scope.To {
				work.Spend(whole.Key[i], inside)
			}
			now, outside = now+time, outside+time-inside
		}
		if outside > 0 {
			work.Spend(graph.KeyOf(sites-1), outside)
		}
		work.EndTask()
	}
	work.EndTask()
	return work
}

// isOutsidePhase reports whether most of a task's time is.
func (a *analysis) isOutsidePhase(task int32) bool {
	excess := 0.0
	for i := a.work.End[task-1]; i < a.work.End[task]; i++ {
		if a.g.Calls().FunctionAt(a.work.Key[i].Site()) == outsidePhase {
			excess += a.work.Time[i]
		} else {
			excess -= a.work.Time[i]
		}
	}
	return excess > 0
}

// phaseTime returns the critical path's time within the scope, or nil if the run is not confined to a phase.
func (a *analysis) phaseTime() *float64 {
	calls := a.g.Calls()
	if !slices.Contains(calls.Functions, outsidePhase) {
		return nil
	}
	inside := a.makespan
	for site, time := range a.critical {
		if calls.FunctionAt(site) == outsidePhase {
			inside -= time
		}
	}
	return new(max(inside, 0))
}
