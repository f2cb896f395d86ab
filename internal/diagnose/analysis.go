package diagnose

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// noteworthyGain is the share of the run below which a side remark is not worth a replay. It is a judgement.
const noteworthyGain = 0.01

// analysis looks at the unchanged run by call path, and replays it with other times.
type analysis struct {
	graph *taskgraph.Graph
	calls taskgraph.CallTree
	edges *graph.Edges
	work  *graph.Work

	makespan     float64
	criticalTime []float64 // by site
	// The delays on the critical path are those of launches in a run on GPUs, and otherwise those of communication.
	criticalDelay, launchLatency float64

	// scratch holds either the finishTimes or a replay's changed work, since each is as large as a tenth of the graph.
	scratch     []float64
	hasFinishes bool
	locks       func() *locks // findLocks, done once
}

// newAnalysisOfWaits is newAnalysis for one that needs the finishTimes. Those may then share a sweep with the critical path.
func newAnalysisOfWaits(g *taskgraph.Graph) *analysis {
	finish := graph.Large[float64](len(graph.Of(g).Edges.Processor))
	graph.Of(g).SetFinishes(finish)
	a := newAnalysis(g)
	a.scratch = finish
	a.hasFinishes = true
	return a
}

func newAnalysis(g *taskgraph.Graph) *analysis {
	arrays := graph.Of(g)
	path := arrays.Critical()
	a := &analysis{
		graph:         g,
		calls:         g.Calls(),
		edges:         arrays.Edges,
		work:          arrays.Work,
		makespan:      path.Makespan,
		criticalTime:  make([]float64, len(g.Calls().Sites)),
		criticalDelay: path.Delay,
	}
	if arrays.HasStreams() {
		a.launchLatency = path.Delay
		a.criticalDelay = 0
	}
	a.locks = sync.OnceValue(a.findLocks)
	for key, time := range path.Times {
		a.criticalTime[graph.Key(key).Site()] += time
	}
	return a
}

// gainFrom returns the share of the run that is saved once a function has changed a copy of its work's times.
func (a *analysis) gainFrom(rearrange func(times []float64)) float64 {
	work := *a.work
	work.Time = a.takeScratch(len(a.work.Time))
	copy(work.Time, a.work.Time)
	rearrange(work.Time)
	return a.gainAt(graph.Makespan(a.edges, &work, a.work.Unscaled()))
}

// takeScratch returns room with any content, which holds until the next call.
func (a *analysis) takeScratch(length int) []float64 {
	if len(a.scratch) < length {
		a.scratch = graph.Large[float64](length)
	}
	a.hasFinishes = false
	return a.scratch[:length]
}

// gainAt is 0 for a makespan that differs only by rounding.
func (a *analysis) gainAt(makespan float64) float64 {
	saved := a.makespan - makespan
	if math.Abs(saved) > numeric.TimeTolerance*a.makespan {
		return saved / a.makespan
	}
	return 0
}

func isOutsidePhase(f taskgraph.Function) bool { return f.Role == graph.OutsidePhase }

// phaseOrRun returns the phaseTime, or else the makespan.
func (a *analysis) phaseOrRun() float64 { return *cmp.Or(a.phaseTime(), &a.makespan) }

// phaseTime returns the critical path's time within the phase, or nil if the run is not confined to one.
func (a *analysis) phaseTime() *float64 {
	calls := a.graph.Calls()
	if !slices.ContainsFunc(calls.Functions, isOutsidePhase) {
		return nil
	}

	inside := a.makespan
	for site, time := range a.criticalTime {
		if isOutsidePhase(calls.FunctionAt(site)) {
			inside -= time
		}
	}
	return new(max(inside, 0))
}
