package diagnose

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/ownership"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// A tracer reads the clock and writes a record twice for each call, which takes some tenths of a microsecond.
// Both thresholds are judgements.
const (
	// shortCallSeconds is the length of a call of which that is about a tenth.
	shortCallSeconds = 5e-6
	// frequentVisits is the number of calls from which it adds up to milliseconds.
	frequentVisits = 10_000
)

// ShortFunction is a function so short and frequent that the tracer's own cost is a large part of its time.
type ShortFunction struct {
	Function taskgraph.Function
	Visits   int64
	PerVisit float64
}

// callTally is about the calls of a site or a function, with all that they call.
type callTally struct {
	visits   int64
	time     float64
	callsMPI bool
}

func (t *callTally) include(other callTally) {
	t.time += other.time
	t.callsMPI = t.callsMPI || other.callsMPI
}

// ShortFunctions returns them, the most frequent first. One that calls MPI is left out: it holds the waiting that the
// graph does not, and is needed to see who communicates.
func ShortFunctions(run *trace.Run) []ShortFunction {
	if run.Unit != "s" {
		return nil
	}

	calls := ownership.Uncharged(run.Graph.Calls()) // A filter must name what is really called.
	functions := calls.Functions
	tallies := tallyCalls(run.Graph, calls)
	var short []ShortFunction
	for f, tally := range tallies {
		if tally.visits < frequentVisits || tally.callsMPI || functions[f].Kind != taskgraph.Code {
			continue
		}
		if perVisit := tally.time / float64(tally.visits); perVisit < shortCallSeconds {
			short = append(short, ShortFunction{Function: functions[f], Visits: tally.visits, PerVisit: perVisit})
		}
	}
	slices.SortStableFunc(short, func(a, b ShortFunction) int { return cmp.Compare(b.Visits, a.Visits) })
	return short
}

// tallyCalls returns a tally for each function, over the sites whose calls were counted.
func tallyCalls(g *taskgraph.Graph, calls taskgraph.CallTree) []callTally {
	bySite := make([]callTally, len(calls.Sites))
	byFunction := make([]callTally, len(calls.Functions))
	for i, site := range slices.Backward(calls.Sites) { // callees first
		bySite[i].include(callTally{time: graph.Of(g).Work.SiteTotal(i), callsMPI: calls.FunctionAt(i).Kind == taskgraph.MPI})
		if site.Caller != taskgraph.None {
			bySite[site.Caller].include(bySite[i])
		}
		if site.Visits > 0 {
			byFunction[site.Function].visits += site.Visits
			byFunction[site.Function].include(bySite[i])
		}
	}
	return byFunction
}
