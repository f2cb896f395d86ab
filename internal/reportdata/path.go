package reportdata

import (
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Both are judgements of what one sentence can hold.
const (
	maxNamedParts     = 4
	smallestNamedPart = 0.01 // of the path
)

// PathSummary is a critical path in a few parts.
type PathSummary struct {
	// Main has the types with most time on it. The first is there however small it is.
	Main  []advisor.Usage
	Delay float64
	// Rest is the time of all other types, or 0 if that is too little to mention.
	Rest float64
}

// SummarisePath takes what a path of the given length spends its time on.
func SummarisePath(path advisor.Breakdown, length float64) PathSummary {
	summary := PathSummary{Delay: path.Delay}
	rest := length - path.Delay
	for i, usage := range path.Types {
		if i > 0 && (i == maxNamedParts || usage.Critical < smallestNamedPart*length) {
			break
		}
		summary.Main = append(summary.Main, usage)
		rest -= usage.Critical
	}
	if rest >= smallestNamedPart*length {
		summary.Rest = rest
	}
	return summary
}

// WithoutJoins leaves out the tasks that only stand for inferred edges, since the user knows nothing of them.
func WithoutJoins(run *trace.Run, tasks []taskgraph.Task) []taskgraph.Task {
	traits := replay.TraitsOf(run)
	return slices.DeleteFunc(slices.Clone(tasks), func(task taskgraph.Task) bool { return traits.IsJoin(run.Graph, task) })
}
