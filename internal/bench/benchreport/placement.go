package benchreport

import (
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/trace"
)

// Placement writes the thesis's comparisons.
func Placement(out report.Output, summary bench.PlacementSummary) error {
	return report.Write(out, placementBench{summary, []trace.Warning{}}, nil)
}

type placementBench struct {
	bench.PlacementSummary
	Warnings []trace.Warning `json:"warnings"`
}

func (b placementBench) JSON() placementBench { return b }
func (b placementBench) CSV() [][]string      { return tablesCSV(b.Tables) }

func (b placementBench) Document() *report.Document {
	d := &report.Document{}
	d.Say("Work against the best that any search found, as a mean over %s. ± is its 95%% interval. The columns are named after the thesis's clusters.", units.Count(b.Seeds, "seed"))
	showTables(d, b.Tables)
	return d
}
