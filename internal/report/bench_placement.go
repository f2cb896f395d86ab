package report

import (
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/trace"
)

// PlacementBench writes the thesis's comparisons.
func PlacementBench(out Output, summary bench.PlacementSummary) error {
	return write(out, placementBench{summary, []trace.Warning{}}, nil)
}

type placementBench struct {
	bench.PlacementSummary
	Warnings []trace.Warning `json:"warnings"`
}

func (b placementBench) json() placementBench { return b }
func (b placementBench) csv() [][]string      { return tablesCSV(b.Tables) }

func (b placementBench) document() *document {
	d := &document{}
	d.say("Work against the best that any search found, as a mean over %s. ± is its 95%% interval. The columns are named after the thesis's clusters.", units.Count(b.Seeds, "seed"))
	d.showTables(b.Tables)
	return d
}
