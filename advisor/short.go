package advisor

import (
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// ShortFunction is a function so short and frequent that the tracer's own cost is a large part of its time.
type ShortFunction struct {
	Function taskgraph.Function
	Visits   int64
	// PerVisit is the mean time of a call, with all that it calls.
	PerVisit float64
}

// ShortFunctions returns those called at least 10,000 times for under 5 µs each, the most frequent first.
// One that calls MPI is left out: it holds the waiting that the graph does not, and is needed to see who communicates.
func ShortFunctions(run *trace.Run) []ShortFunction {
	return convert(diagnose.ShortFunctions(run), func(f diagnose.ShortFunction) ShortFunction { return ShortFunction(f) })
}
