package replay

import (
	"slices"
	"sync"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/crews"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Variations answers questions beside tuning about a program whose jobs wait in queues. It is not safe for concurrent use.
type Variations struct {
	run *trace.Run
	// These are made when they are first needed.
	model  func() *queued
	roster func() *crews.Roster
}

// VariationsOf returns nil for a run that keeps its order, and for one whose tasks get their cores from an engine.
func VariationsOf(run *trace.Run) *Variations {
	if keepsOrder(run) || run.Workflow != nil {
		return nil
	}
	v := &Variations{run: run}
	v.model = sync.OnceValue(func() *queued { return newQueued(run, run.Graph.Types(taskgraph.ByFunction)) })
	v.roster = sync.OnceValue(func() *crews.Roster { return crews.Find(run.Graph, v.model().system.System) })
	return v
}

// MakespanWith takes another time for each entry of the graph's graph.Work. It reports false after a deadlock.
func (v *Variations) MakespanWith(times []float64) (makespan float64, isComplete bool) {
	m := v.model()
	work := graph.Of(v.run.Graph).Work
	clear(m.durations)
	for task := range v.run.Graph.Tasks() {
		for entry, end := work.Entries(int32(task)); entry < end; entry++ {
			m.durations[task] += times[entry]
		}
	}
	table := m.simulator.Run(m.durations)
	return table.Makespan * m.stretch, table.IsComplete()
}

// SelfBalancing says of each function whether one crew takes nearly all of it as jobs. Which worker has most of it is then
// chance. The Variations may be nil.
func (v *Variations) SelfBalancing() map[int]bool {
	if v == nil || !hasCrews(v.run) {
		return nil
	}
	return v.roster().SelfBalancing()
}

// MoreWorkers is what twice the workers would gain.
type MoreWorkers struct {
	crews.Summary
	Gain float64
}

// WithMoreWorkers returns nil for a run without workers that take jobs from a queue. The Variations may be nil.
func (v *Variations) WithMoreWorkers() *MoreWorkers {
	if v == nil || !hasCrews(v.run) || v.run.Graph.Makespan() == 0 {
		return nil
	}
	changes := v.roster().Doubled()
	if len(changes) == 0 {
		return nil
	}
	resizing := v.roster().Resize(changes)
	makespan := v.model().under(resizing, crews.WhileBusy).Makespan(nil)
	return &MoreWorkers{Summary: resizing.Summary, Gain: 1 - makespan/v.run.Graph.Makespan()}
}

// hasCrews reports whether any of a run's processors take jobs from a queue.
func hasCrews(run *trace.Run) bool {
	return run.Farms != nil || hasPoolOf(run, queueing.Threads) || hasPoolOf(run, queueing.Ranks)
}

func hasPoolOf(run *trace.Run, kind queueing.PoolKind) bool {
	rules := queuesOf(run)
	return rules != nil && slices.ContainsFunc(rules.Pools, func(pool queueing.Pool) bool { return pool.Kind == kind })
}

// dealsAmongAll reports whether jobs may go to any processor, and not only to the threads of one rank among several.
func dealsAmongAll(run *trace.Run) bool {
	ranks := 0
	for _, location := range graph.Of(run.Graph).Locations {
		if location.Kind == graph.Rank {
			ranks++
		}
	}
	return hasPoolOf(run, queueing.Ranks) || hasPoolOf(run, queueing.Threads) && ranks <= 1
}
