package diagnose

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/linegraph"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/taskgraph"
)

// CriticalPath is a longest path of the unchanged run, and how the rest of the run relates to it.
type CriticalPath struct {
	Makespan float64
	Tasks    []taskgraph.Task
	Delay    float64
	Paths    linegraph.PathCount

	Profile    []ProfileEntry
	Processors []ProcessorTime
	Outside    *OutsideEdges
}

// ProfileEntry is a type's usage, and the least slack of a task with that type in it.
type ProfileEntry struct {
	Usage
	Slack float64
}

// ProcessorTime is how a processor spends the run.
type ProcessorTime struct {
	Name     string
	Busy     float64
	Waiting  float64
	Critical float64
}

// OutsideEdges are the tightest ways round the critical path, and the number of them all.
type OutsideEdges struct {
	Tightest     []linegraph.Edge
	Total        int64
	IsTotalExact bool
}

// FindCriticalPath analyses the unchanged run, and lists up to so many outside edges.
func FindCriticalPath(types *taskgraph.Types, outsideEdges int) *CriticalPath {
	g := types.Graph()
	if askerOf(g) != nil {
		return criticalPathOfStretches(types)
	}
	sweeper := types.NewSweeper()
	makespan := sweeper.Sweep(nil)
	tasks := sweeper.CriticalTasks()
	slack := sweeper.Slack()
	path := sweeper.CriticalPath()
	c := &CriticalPath{
		Makespan:   makespan,
		Tasks:      tasks,
		Delay:      path.Delay,
		Paths:      linegraph.CountPaths(g, sweeper, slack, numeric.TieTolerance*makespan),
		Profile:    profile(types, path, leastSlackByType(types, slack, makespan)),
		Processors: processorTimes(g, sweeper, tasks),
	}

	if outsideEdges > 0 {
		c.Outside = findOutsideEdges(linegraph.New(g, sweeper, tasks), outsideEdges)
	}
	return c
}

func leastSlackByType(types *taskgraph.Types, slack []float64, makespan float64) []float64 {
	least := slices.Repeat([]float64{makespan}, types.Len())
	for task := range types.Graph().Tasks() {
		for k, work := range types.Work(task) {
			if work.Time > 0 {
				least[k] = min(least[k], slack[task])
			}
		}
	}
	return least
}

func profile(types *taskgraph.Types, path taskgraph.Path, slackByType []float64) []ProfileEntry {
	var entries []ProfileEntry
	for k := range types.Len() {
		if types.Total(k) > 0 {
			entries = append(entries, ProfileEntry{Usage: UsageOf(types, k, optimize.TimeOn(path, k)), Slack: slackByType[k]})
		}
	}
	slices.SortFunc(entries, func(a, b ProfileEntry) int { return ByCriticalTime(a.Usage, b.Usage) })
	return entries
}

func processorTimes(g *taskgraph.Graph, sweeper *taskgraph.Sweeper, critical []taskgraph.Task) []ProcessorTime {
	var times []ProcessorTime
	for _, name := range g.Processors() {
		times = append(times, ProcessorTime{Name: name})
	}

	freeSince := make([]float64, len(times))
	for task := range g.Tasks() {
		if p := g.Processor(task); p != taskgraph.None {
			times[p].Busy += sweeper.Duration(task)
			times[p].Waiting += sweeper.Start(task) - freeSince[p]
			freeSince[p] = sweeper.Finish(task)
		}
	}
	for _, task := range critical {
		if p := g.Processor(task); p != taskgraph.None {
			times[p].Critical += sweeper.Duration(task)
		}
	}
	return times
}

func findOutsideEdges(line *linegraph.Line, count int) *OutsideEdges {
	tightest := line.Tightest(count)
	outside := &OutsideEdges{Tightest: tightest, Total: int64(len(tightest)), IsTotalExact: true}
	if len(tightest) == count { // there may be more
		total, isExact := line.Count()
		outside.Total = max(total, outside.Total)
		outside.IsTotalExact = isExact
	}
	return outside
}
