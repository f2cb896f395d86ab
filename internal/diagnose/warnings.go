package diagnose

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// Warnings returns the doubts that hold for any advice on a run: its own, and those that its graph shows.
func Warnings(run *trace.Run) []trace.Warning {
	warnings := slices.Clone(run.Warnings)
	if HasChangingLoad(run) {
		warnings = append(warnings, warning.ChangingLoad.New(1,
			"the time lost to a changing load is taken to stay as it is, though tuned tasks would meet another load; "+
				"predictions may be far off without --reschedule and the platform"))
	}
	if short := ShortFunctions(run); len(short) > 0 {
		warnings = append(warnings, warnOfShortFunctions(run, short))
	}
	return warnings
}

// WarningsOfEach returns those of several runs, each with the number of its run.
func WarningsOfEach(runs []*trace.Run) []trace.Warning {
	var warnings []trace.Warning
	for i, run := range runs {
		warnings = append(warnings, About(fmt.Sprint("run ", i+1), Warnings(run))...)
	}
	return warnings
}

// About returns the warnings, each saying which of several runs it is about.
func About(run string, warnings []trace.Warning) []trace.Warning {
	labelled := slices.Clone(warnings)
	for i := range labelled {
		labelled[i].Message = run + ": " + labelled[i].Message
	}
	return labelled
}

// HasChangingLoad reports whether a run loses time to other programs whose load changes.
func HasChangingLoad(run *trace.Run) bool {
	calls := run.Graph.Calls()
	for site := range calls.Sites {
		if calls.FunctionAt(site).Role == graph.ChangingLoad && graph.Of(run.Graph).Work.SiteTotal(site) > 0 {
			return true
		}
	}
	return false
}

// warnOfShortFunctions does not offer sampling as a remedy: the warning of few samples sends short runs to hooks,
// and users would go back and forth.
func warnOfShortFunctions(run *trace.Run, short []ShortFunction) trace.Warning {
	others := ""
	if len(short) > 1 {
		others = fmt.Sprintf(", and %s like it", units.Count(len(short)-1, "other function"))
	}
	return warning.ShortFunctions.New(len(short),
		"the tracer's own cost inflates %s, with %d calls of %s each%s; leave such functions out of the recording: "+
			"'export --to scorep-filter' lists them as a filter for Score-P, and for pathtune record, "+
			"compile with their names in -finstrument-functions-exclude-function-list",
		naming.Of(run).Short(short[0].Function.Name), short[0].Visits, units.Time(short[0].PerVisit, run.Unit), others)
}
