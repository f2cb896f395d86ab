package benchreport

import (
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/trace"
)

// EMTS writes the evaluation of the moldable schedulers.
func EMTS(out report.Output, summary bench.EMTSSummary) error {
	return report.Write(out, emtsBench{summary, []trace.Warning{}}, nil)
}

type emtsBench struct {
	bench.EMTSSummary
	Warnings []trace.Warning `json:"warnings"`
}

func (e emtsBench) JSON() emtsBench { return e }
func (e emtsBench) CSV() [][]string { return tablesCSV(e.Tables) }

func (e emtsBench) Document() *report.Document {
	d := &report.Document{}
	d.Say("%s, each on two clusters under two time models. ± is the 95%% interval of a mean.", units.Count(e.Graphs, "graph"))
	showTables(d, e.Tables)
	return d
}
