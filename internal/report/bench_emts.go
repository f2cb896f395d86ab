package report

import (
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/trace"
)

// EMTSBench writes the evaluation of the moldable schedulers.
func EMTSBench(out Output, summary bench.EMTSSummary) error {
	return write(out, emtsBench{summary, []trace.Warning{}}, nil)
}

type emtsBench struct {
	bench.EMTSSummary
	Warnings []trace.Warning `json:"warnings"`
}

func (e emtsBench) json() emtsBench { return e }
func (e emtsBench) csv() [][]string { return tablesCSV(e.Tables) }

func (e emtsBench) document() *document {
	d := &document{}
	d.say("%s, each on two clusters under two time models. ± is the 95%% interval of a mean.", units.Count(e.Graphs, "graph"))
	d.showTables(e.Tables)
	return d
}
