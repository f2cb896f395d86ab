package benchreport

import (
	"fmt"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/trace"
)

// These suites each do a paper's evaluation again, and give its tables.

// warningsJSON ends the JSON of every suite, as it does that of every command.
type warningsJSON struct {
	Warnings []trace.Warning `json:"warnings"`
}

func newWarningsJSON(warnings []trace.Warning) warningsJSON {
	return warningsJSON{Warnings: text.OrEmpty(warnings)}
}

type optSchedJSON struct {
	bench.OptSchedSummary
	warningsJSON
}

// OptSched writes how the schedulers compare on the OptSched suite.
func OptSched(out report.Output, summary bench.OptSchedSummary, warnings []trace.Warning) error {
	suite := tableSuite[optSchedJSON]{
		introduction: fmt.Sprintf("%s in %s. Of the schedules called optimal, %d were proved so. ± is the 95%% interval of a mean.",
			units.Count(summary.Graphs, "graph"), units.Count(summary.Cases, "case"), summary.Proved),
		tables: summary.Tables,
		data:   optSchedJSON{OptSchedSummary: summary, warningsJSON: newWarningsJSON(warnings)},
	}
	return report.Write(out, suite, warnings)
}

type emtsJSON struct {
	bench.EMTSSummary
	warningsJSON
}

// EMTS writes how the moldable schedulers compare.
func EMTS(out report.Output, summary bench.EMTSSummary) error {
	suite := tableSuite[emtsJSON]{
		introduction: fmt.Sprintf("%s, each on two clusters under two time models. ± is the 95%% interval of a mean.",
			units.Count(summary.Graphs, "graph")),
		tables: summary.Tables,
		data:   emtsJSON{EMTSSummary: summary, warningsJSON: newWarningsJSON(nil)},
	}
	return report.Write(out, suite, nil)
}

type placementJSON struct {
	bench.PlacementSummary
	warningsJSON
}

// Placement writes how the searches for a placement of ranks compare.
func Placement(out report.Output, summary bench.PlacementSummary) error {
	suite := tableSuite[placementJSON]{
		introduction: fmt.Sprintf("Work against the best that any search found, as a mean over %s. ± is its 95%% interval. "+
			"The columns are named after the thesis's clusters.", units.Count(summary.Seeds, "seed")),
		tables: summary.Tables,
		data:   placementJSON{PlacementSummary: summary, warningsJSON: newWarningsJSON(nil)},
	}
	return report.Write(out, suite, nil)
}
