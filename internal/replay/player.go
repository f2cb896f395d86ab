// Package replay plays a run at given improvements, to draw it or to hand it to a page.
package replay

import (
	"github.com/pathtune/pathtune/internal/dispatch"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Player predicts as whatif does. Improvements are shares by type, and nil is none. It is not safe for concurrent use.
type Player struct {
	run     *trace.Run
	types   *taskgraph.Types
	sweeper *taskgraph.Sweeper
	farm    *dispatch.Farm       // or nil
	engine  *dispatch.Dispatcher // or nil
}

// New takes the types of the run's graph.
func New(run *trace.Run, types *taskgraph.Types) *Player {
	p := &Player{run: run, types: types, sweeper: types.NewSweeper()}
	if run.Rules() != nil {
		workload, _ := run.Workload()
		p.engine = dispatch.NewEngine(workload, run.Rules()).NewDispatcher()
	} else if run.Farms != nil {
		p.farm = dispatch.NewFarm(run.Graph, run.Graph, run.Farms)
	}
	return p
}

// IsFixed reports whether the tasks keep their order.
func (p *Player) IsFixed() bool { return p.farm == nil && p.engine == nil }

// Makespan returns the length of the improved run.
func (p *Player) Makespan(improvement []float64) float64 {
	switch {
	case p.engine != nil:
		return p.dispatch(improvement).Makespan
	case p.farm != nil:
		return p.farm.Deal(p.types, improvement).Makespan
	}
	return p.sweeper.Makespan(improvement)
}

func (p *Player) dispatch(improvement []float64) *dispatch.Timetable {
	g := p.run.Graph
	p.sweeper.Sweep(improvement)
	durations := make([]float64, g.Len())
	for t := range g.Tasks() {
		durations[g.Job(t)] = p.sweeper.Duration(t)
	}
	return p.engine.Run(durations)
}
