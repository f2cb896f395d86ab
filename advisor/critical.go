package advisor

import (
	"slices"

	"github.com/pathtune/pathtune/internal/linegraph"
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
	// Paths is how many paths are as long as this one, itself included.
	Paths PathCount
	// Outside is nil unless it was asked for.
	Outside *OutsideEdges
	// Network is nil unless communication leads the path.
	Network  *Network
	Warnings []trace.Warning
}

// PathCount is a number of paths. It can be too large for Count, which is then +Inf, but never for its logarithm.
type PathCount struct {
	Count, Log10 float64
}

// OutsideEdges are the edges of Keller's line graph beside the critical path.
type OutsideEdges struct {
	// Tightest are those with the least slack, in that order.
	Tightest []OutsideEdge
	// Total is the number of them all, or if IsTotalExact is false a number that they exceed.
	Total        int64
	IsTotalExact bool
}

// OutsideEdge is the longest way between two tasks of the critical path that touches no other task of it.
// Task 0 as From is the start of the run, and as To its end.
type OutsideEdge struct {
	From, To taskgraph.Task
	// Weight is the time of the tasks and edges on the way, without From and To.
	Weight float64
	// Slack is how much shorter that is than the critical path between From and To.
	Slack float64
}

// PathOptions adjust FindCriticalPath.
type PathOptions struct {
	By taskgraph.By
	// OutsideEdges is how many of them to list.
	OutsideEdges int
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
func FindCriticalPath(run *trace.Run, options PathOptions) *CriticalPath {
	g := run.Graph
	types := g.Types(options.By)
	sweeper := types.NewSweeper()
	c := &CriticalPath{Makespan: sweeper.Sweep(nil), Tasks: sweeper.CriticalTasks(), Network: newAnalysis(g).network(true), Warnings: warningsOf(run)}
	for _, name := range g.Processors() {
		c.Processors = append(c.Processors, ProcessorTime{Name: name})
	}
	slack, leastSlack := sweeper.Slack(), slices.Repeat([]float64{c.Makespan}, types.Len())
	c.Paths = PathCount(linegraph.CountPaths(g, sweeper, slack, tieTolerance*c.Makespan))
	if options.OutsideEdges > 0 {
		c.Outside = outsideEdges(linegraph.New(g, sweeper, c.Tasks), options.OutsideEdges)
	}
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

func outsideEdges(line *linegraph.Line, count int) *OutsideEdges {
	outside := &OutsideEdges{IsTotalExact: true}
	for _, edge := range line.Tightest(count) {
		outside.Tightest = append(outside.Tightest, OutsideEdge(edge))
	}
	if outside.Total = int64(len(outside.Tightest)); len(outside.Tightest) == count {
		total, isExact := line.Count()
		outside.Total, outside.IsTotalExact = max(total, outside.Total), isExact
	}
	return outside
}
