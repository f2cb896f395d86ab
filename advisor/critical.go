package advisor

import (
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// CriticalPath is a longest path of the unchanged run, and how the rest of the run relates to it.
type CriticalPath struct {
	Makespan float64
	Tasks    []taskgraph.Task
	// Delay is the time on the path's edges.
	Delay float64
	// Profile has every type that takes time, the longest on the path first.
	Profile    []ProfileEntry
	Processors []ProcessorTime
}

// ProfileEntry is a type's usage and its distance from being critical.
type ProfileEntry struct {
	Usage
	// Slack is the least slack of a task with this type in it.
	Slack float64
}

// ProcessorTime is how a processor spends the run.
type ProcessorTime struct {
	Name     string
	Busy     float64
	Waiting  float64 // before and between its tasks
	Critical float64
}

// FindCriticalPath analyses the unchanged run.
func FindCriticalPath(run *trace.Run, by taskgraph.By) *CriticalPath {
	g := run.Graph
	types := g.Types(by)
	sweeper := types.NewSweeper()
	c := &CriticalPath{Makespan: sweeper.Sweep(nil), Tasks: sweeper.CriticalTasks()}
	for _, name := range g.Processors() {
		c.Processors = append(c.Processors, ProcessorTime{Name: name})
	}
	slack, leastSlack := sweeper.Slack(), slices.Repeat([]float64{c.Makespan}, types.Len())
	free := make([]float64, len(c.Processors))
	for t := range g.Tasks() {
		for k, work := range types.Work(t) {
			if work.Time > 0 {
				leastSlack[k] = min(leastSlack[k], slack[t])
			}
		}
		if p := g.Processor(t); p != taskgraph.None {
			c.Processors[p].Busy += sweeper.Duration(t)
			c.Processors[p].Waiting += sweeper.Start(t) - free[p]
			free[p] = sweeper.Finish(t)
		}
	}
	for _, t := range c.Tasks {
		if p := g.Processor(t); p != taskgraph.None {
			c.Processors[p].Critical += sweeper.Duration(t)
		}
	}
	path := sweeper.CriticalPath()
	c.Delay = path.Delay
	for k := range types.Len() {
		if types.Total(k) > 0 {
			c.Profile = append(c.Profile, ProfileEntry{Usage: usageOf(types, k, timeOn(path, k)), Slack: leastSlack[k]})
		}
	}
	slices.SortFunc(c.Profile, func(a, b ProfileEntry) int { return byCriticalTime(a.Usage, b.Usage) })
	return c
}
