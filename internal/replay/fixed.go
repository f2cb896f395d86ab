package replay

import (
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// fixed is the model of a run that keeps its order: a sweep over its graph.
type fixed struct {
	run     *trace.Run
	types   *taskgraph.Types
	sweeper *taskgraph.Sweeper
}

func newFixed(run *trace.Run, types *taskgraph.Types) *fixed {
	return &fixed{run: run, types: types, sweeper: types.NewSweeper()}
}

func (m *fixed) Types() *taskgraph.Types { return m.types }

func (m *fixed) Traits() Traits {
	traits := TraitsOf(m.run)
	traits.KeepsOrder = true
	return traits
}

func (m *fixed) Makespan(x Shares) float64 { return m.sweeper.Makespan(x) }

func (m *fixed) Timetable(x Shares) *Timetable {
	table := m.sweep(x)
	table.packFreeTasks(m.run)
	return table
}

// sweep returns a timetable in which only the tasks with a processor have a lane.
func (m *fixed) sweep(x Shares) *Timetable {
	table := newTimetable(m.types, x)
	table.Makespan = m.sweeper.Sweep(x)
	for task := range m.types.Graph().Tasks() {
		table.Start[task] = m.sweeper.Start(task)
	}
	for _, task := range m.sweeper.CriticalTasks() {
		table.IsCritical[task] = true
	}
	return table
}

func (m *fixed) Freeze(Shares) *taskgraph.Types  { return m.types }
func (m *fixed) Relax(Shares) *taskgraph.Types   { return m.types }
func (m *fixed) Doubts(Shares) []warning.Warning { return nil }

func (m *fixed) jobs() *jobs {
	g := m.types.Graph()
	return jobsOfGraph(queueing.OfGraph(g, nil, nil), g)
}

func (m *fixed) Plays() int { return 1 }

// DisturbedMakespan disturbs nothing, since a fixed order has no luck.
func (m *fixed) DisturbedMakespan(x Shares, _ int) float64 { return m.Makespan(x) }
