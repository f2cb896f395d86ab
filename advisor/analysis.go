package advisor

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// noteworthyGain is the share of the run below which a side remark is not worth a replay.
const noteworthyGain = 0.01

// analysis looks at the unchanged run by call path, and replays it with other times.
type analysis struct {
	g        *taskgraph.Graph
	edges    *graph.Edges
	work     *graph.Work
	makespan float64
	critical []float64 // by site
	delay    float64   // on the critical path

	times []float64 // scratch, by work entry
	ideal *float64
}

func newAnalysis(g *taskgraph.Graph) *analysis {
	a := &analysis{g: g, critical: make([]float64, len(g.Calls().Sites))}
	a.edges, a.work = graph.Of(g).Edges, graph.Of(g).Work
	path := graph.Of(g).Critical()
	a.makespan, a.delay = path.Makespan, path.Delay
	for key, time := range path.Times {
		a.critical[graph.Key(key).Site()] += time
	}
	return a
}

// replay returns the makespan with other edges and times. A nil scale leaves every key as it is.
func (a *analysis) replay(edges *graph.Edges, times, scale []float64) float64 {
	if scale == nil {
		scale = slices.Repeat([]float64{1}, len(a.work.Total))
	}
	work := *a.work
	work.Time = times
	return graph.Makespan(edges, &work, scale)
}

func (a *analysis) gainAt(makespan float64) float64 {
	if saved := a.makespan - makespan; saved > relativeTolerance*a.makespan || saved < -relativeTolerance*a.makespan {
		return saved / a.makespan
	}
	return 0
}

// diagnose adds to a plan what else but tuning could help.
func diagnose(run *trace.Run, plan *Plan) {
	const functionsToBalance = 3
	a, mainLoads := newAnalysis(run.Graph), make(chan *loads, 1)
	traits := replay.TraitsOf(run)
	canBalance := !traits.BalancesItself
	if canBalance {
		go func() { mainLoads <- a.mainLoads() }()
	}
	plan.PhaseTime, plan.Headroom, plan.Link = a.phaseTime(), FindHeadroom(run), a.link()
	if !traits.SharesCores && plan.Link == nil { // an engine or a master balances the work itself
		if plan.Network = a.network(false); canBalance {
			plan.Balance = a.balance(<-mainLoads, functionsToBalance, true)
		}
	}
}
