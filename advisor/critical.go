package advisor

import (
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/linegraph"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// PathOptions adjust FindCriticalPath.
type PathOptions struct {
	By taskgraph.By
	// OutsideEdges is how many of them to list.
	OutsideEdges int
}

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

// FindCriticalPath analyses the unchanged run.
func FindCriticalPath(run *trace.Run, options PathOptions) *CriticalPath {
	path := diagnose.FindCriticalPath(run.Graph.Types(options.By), options.OutsideEdges)
	return &CriticalPath{
		Makespan:   path.Makespan,
		Tasks:      path.Tasks,
		Delay:      path.Delay,
		Profile:    convert(path.Profile, newProfileEntry),
		Processors: convert(path.Processors, func(p diagnose.ProcessorTime) ProcessorTime { return ProcessorTime(p) }),
		Paths:      PathCount(path.Paths),
		Outside:    newOutsideEdges(path.Outside),
		Network:    newNetwork(diagnose.FindNetwork(run)),
		Warnings:   diagnose.Warnings(run),
	}
}

func newProfileEntry(entry diagnose.ProfileEntry) ProfileEntry {
	return ProfileEntry{Usage: Usage(entry.Usage), Slack: entry.Slack}
}

func newOutsideEdges(edges *diagnose.OutsideEdges) *OutsideEdges {
	if edges == nil {
		return nil
	}
	return &OutsideEdges{
		Tightest:     convert(edges.Tightest, func(edge linegraph.Edge) OutsideEdge { return OutsideEdge(edge) }),
		Total:        edges.Total,
		IsTotalExact: edges.IsTotalExact,
	}
}
