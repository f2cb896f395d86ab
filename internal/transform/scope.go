package transform

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// outsidePhase takes all time that a Scope leaves out.
var outsidePhase = taskgraph.Function{Name: "(outside the phase)", Kind: taskgraph.Overhead, Role: graph.OutsidePhase}

// Scope is a part of a run. It has the fields of advisor.Scope, which says what they mean.
type Scope struct {
	From, To     float64
	Regions      []string
	Inclusive    []string
	Own, Library []string
	Leaves       bool
}

func (s Scope) hasWindow() bool { return s.From > 0 || s.To > 0 }

// Confine returns the run with all time outside the scope made fixed. The makespan stays that of the whole run.
func Confine(run *trace.Run, scope Scope) (*trace.Run, error) {
	if !(scope.From >= 0 && scope.To >= 0) || scope.To != 0 && scope.To <= scope.From {
		return nil, errors.New("a phase must begin at 0 or later, and end after it begins")
	}
	run = SplitOff(recharge(run, scope), taskgraph.ByFunction, slices.Concat(scope.Regions, scope.Inclusive))
	if !scope.hasWindow() && len(scope.Regions)+len(scope.Inclusive) == 0 {
		return run, nil
	}

	g := run.Graph
	calls, err := regroup(run, scope)
	if err != nil && scope.needsMissingCallers(run) {
		return nil, fmt.Errorf("%w; %s", err, withoutCallPaths)
	}
	if err != nil {
		return nil, err
	}
	work := graph.Of(g).Work
	if scope.hasWindow() {
		sweeper := g.Types(taskgraph.ByFunction).NewSweeper()
		if makespan := sweeper.Sweep(nil); scope.From >= makespan {
			return nil, fmt.Errorf("the phase begins at %s, and the run ends at %s",
				units.Time(scope.From, run.Unit), units.Time(makespan, run.Unit))
		}
		work = clip(g, sweeper, scope, len(calls.Sites))
		scaleVisits(calls.Sites[:len(g.Calls().Sites)], work, graph.Of(g).Work)
	}
	variant := graph.Variant(g, calls, graph.Of(g).Edges, work)
	if scope.hasWindow() {
		graph.Of(variant).Window = &graph.Window{From: scope.From, To: cmp.Or(scope.To, math.Inf(1))}
	}
	confined := replay.WithVariant(run, variant)
	if scope.needsMissingCallers(run) {
		warnOfMissingCallers(confined)
	}
	return confined, nil
}

// regroup gives the sites their new functions. For a window it adds a last site, for the time outside.
func regroup(run *trace.Run, scope Scope) (taskgraph.CallTree, error) {
	regionOf, err := naming.FindWithRegions(run, scope.Regions)
	if err != nil {
		return taskgraph.CallTree{}, err
	}
	inclusiveOf, err := naming.FindWithRegions(run, scope.Inclusive)
	if err != nil {
		return taskgraph.CallTree{}, err
	}

	old := run.Graph.Calls()
	calls := cloned(old)
	foldCallees(calls, inclusiveOf)
	if len(scope.Regions) == 0 && !scope.hasWindow() {
		return calls, nil
	}

	outside := slices.Index(calls.Functions, outsidePhase)
	if outside < 0 {
		outside = len(calls.Functions)
		calls.Functions = append(calls.Functions, outsidePhase)
	}
	if len(scope.Regions) > 0 {
		isInside := make([]bool, len(old.Sites))
		for i, site := range old.Sites { // callers come first
			isInside[i] = regionOf[site.Function] != taskgraph.None || site.Caller != taskgraph.None && isInside[site.Caller]
			if !isInside[i] {
				calls.Sites[i].Function = outside
			}
		}
	}
	if scope.hasWindow() {
		calls.Sites = append(calls.Sites, taskgraph.Site{Function: outside, Caller: taskgraph.None})
	}
	return calls, nil
}

// foldCallees gives all code below an inclusive function to that function, in place. Where they nest, the outer one wins.
func foldCallees(calls taskgraph.CallTree, inclusiveOf []int) {
	owner := slices.Repeat([]int{taskgraph.None}, len(calls.Sites))
	for i, site := range calls.Sites {
		isBelowOwner := site.Caller != taskgraph.None && owner[site.Caller] != taskgraph.None
		owner[i] = inclusiveOf[site.Function]
		if isBelowOwner {
			owner[i] = owner[site.Caller]
		} else if owner[i] == taskgraph.None {
			continue
		}

		if calls.Functions[site.Function].Kind == taskgraph.Code && site.Function != owner[i] {
			calls.Sites[i].Callee = cmp.Or(site.Callee, &calls.Functions[site.Function])
			calls.Sites[i].Function = owner[i]
			calls.Sites[i].Visits = 0 // these are no calls of the owner
		}
	}
}

// clip moves the work outside a window to the last site. A task's pieces are taken to run in the order of their first start.
func clip(g *taskgraph.Graph, sweeper *taskgraph.Sweeper, window Scope, sites int) *graph.Work {
	if window.To == 0 {
		window.To = math.Inf(1)
	}

	whole := graph.Of(g).Work
	work := graph.NewWork(sites, g.Len(), len(whole.Key))
	for task := range g.Tasks() {
		now := sweeper.Start(task)
		outside := 0.0
		if key, isNeeded := openingKey(g, sweeper, task, window, sites); isNeeded {
			work.Spend(key, 0)
		}
		for entry := whole.End[task-1]; entry < whole.End[task]; entry++ {
			time := whole.Time[entry]
			beforeWindow := max(0, window.From-now)
			afterWindow := max(0, now+time-window.To)
			inside := time - min(time, beforeWindow+afterWindow)
			if inside > 0 || now >= window.From && now < window.To {
				work.Spend(whole.Key[entry], inside)
			}
			now += time
			outside = outside + time - inside
		}

		if outside > 0 {
			work.Spend(graph.KeyOf(sites-1), outside)
		}
		work.EndTask()
	}
	work.EndTask()
	return work
}

// openingKey keeps it true at a window's edges that a task's first piece of work is the call that waited before it.
// A task that runs into the window opens outside the phase, and one whose wait runs out of it keeps its call.
func openingKey(g *taskgraph.Graph, sweeper *taskgraph.Sweeper, task taskgraph.Task, window Scope, sites int) (_ graph.Key, isNeeded bool) {
	arrays := graph.Of(g)
	first, end := arrays.Work.Entries(int32(task))
	if first == end || g.Calls().FunctionAt(arrays.Work.Key[first].Site()).Kind == taskgraph.Code {
		return 0, false
	}
	start := sweeper.Start(task)
	if start < window.From {
		return graph.KeyOf(sites - 1), sweeper.Finish(task) > window.From
	}
	previous := taskgraph.Task(arrays.Edges.From[arrays.Edges.End[task-1]])
	return arrays.Work.Key[first], start >= window.To && sweeper.Finish(previous) < window.To
}

// scaleVisits leaves each site the share of its calls that it has left of its time, so that the time of a call stays as it was.
func scaleVisits(sites []taskgraph.Site, clipped, whole *graph.Work) {
	for i := range sites {
		left := numeric.Ratio(clipped.SiteTotal(i), whole.SiteTotal(i))
		sites[i].Visits = int64(math.Ceil(float64(sites[i].Visits) * left))
	}
}
