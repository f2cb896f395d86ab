package advisor

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// A tracer reads the clock and writes a record twice for each call, which takes some tenths of a microsecond.
const (
	shortCallSeconds = 5e-6
	frequentVisits   = 10_000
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
	calls := run.Graph.Calls()
	work := graph.Of(run.Graph).Work
	below, callsMPI := make([]float64, len(calls.Sites)), make([]bool, len(calls.Sites))
	type tally struct {
		visits   int64
		time     float64
		callsMPI bool
	}
	tallies := make([]tally, len(calls.Functions))
	for i, site := range slices.Backward(calls.Sites) {
		below[i] += work.SiteTotal(i)
		callsMPI[i] = callsMPI[i] || calls.Functions[site.Function].Kind == taskgraph.MPI
		if site.Caller != taskgraph.None {
			below[site.Caller] += below[i]
			callsMPI[site.Caller] = callsMPI[site.Caller] || callsMPI[i]
		}
		if t := &tallies[site.Function]; site.Visits > 0 {
			*t = tally{t.visits + site.Visits, t.time + below[i], t.callsMPI || callsMPI[i]}
		}
	}
	var short []ShortFunction
	for _, f := range largest(len(tallies), len(tallies), func(f int) float64 { return float64(tallies[f].visits - frequentVisits + 1) }) {
		t := tallies[f]
		if perVisit := t.time / float64(t.visits); run.Unit == "s" && perVisit < shortCallSeconds && !t.callsMPI && calls.Functions[f].Kind == taskgraph.Code {
			short = append(short, ShortFunction{Function: calls.Functions[f], Visits: t.visits, PerVisit: perVisit})
		}
	}
	return short
}

// warningsOf returns the doubts that hold for any advice on a run.
func warningsOf(run *trace.Run) []trace.Warning {
	warnings := slices.Clone(run.Warnings)
	if hasChangingLoad(run) {
		warnings = append(warnings, trace.Warning{Code: changingLoad, Count: 1, Message: "the time lost to a changing load is taken to stay as it is, " +
			"though tuned tasks would meet another load; predictions may be far off without --reschedule and the platform"})
	}
	if short := ShortFunctions(run); len(short) > 0 {
		others := ""
		if len(short) > 1 {
			others = fmt.Sprintf(", and %s like it", units.Count(len(short)-1, "other function"))
		}
		// Sampling is no remedy to offer: few_samples sends short runs here, and they would go back and forth.
		warnings = append(warnings, trace.Warning{Code: "short_functions", Count: len(short), Message: fmt.Sprintf(
			"the tracer's own cost inflates %s, with %d calls of %s each%s; leave such functions out of the recording: "+
				"'export --to scorep-filter' lists them as a filter for Score-P, and for pathtune record, "+
				"compile with their names in -finstrument-functions-exclude-function-list",
			short[0].Function.Name, short[0].Visits, units.Time(short[0].PerVisit, run.Unit), others)})
	}
	return warnings
}
