package benchreport

import (
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/trace"
)

// OptSched writes the tables of an evaluation.
func OptSched(out report.Output, summary bench.OptSchedSummary, warnings []trace.Warning) error {
	return report.Write(out, evaluation{summary, report.ListOf(warnings)}, warnings)
}

type evaluation struct {
	bench.OptSchedSummary
	Warnings []trace.Warning `json:"warnings"`
}

func (e evaluation) JSON() evaluation { return e }

func (e evaluation) Document() *report.Document {
	d := &report.Document{}
	d.Say("%s in %s. Of the schedules called optimal, %d were proved so. ± is the 95%% interval of a mean.",
		units.Count(e.Graphs, "graph"), units.Count(e.Cases, "case"), e.Proved)
	showTables(d, e.Tables)
	return d
}

func (e evaluation) CSV() [][]string { return tablesCSV(e.Tables) }
