package report

import (
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/optsched"
	"github.com/pathtune/pathtune/trace"
)

// OptSched writes the tables of an evaluation.
func OptSched(out Output, summary optsched.Summary, warnings []trace.Warning) error {
	return write(out, evaluation{summary, listOf(warnings)}, warnings)
}

type evaluation struct {
	optsched.Summary
	Warnings []trace.Warning `json:"warnings"`
}

func (e evaluation) json() evaluation { return e }

func (e evaluation) document() *document {
	d := &document{}
	d.say("%s in %s. Of the schedules called optimal, %d were proved so. ± is the 95%% interval of a mean.",
		units.Count(e.Graphs, "graph"), units.Count(e.Cases, "case"), e.Proved)
	d.showTables(e.Tables)
	return d
}

func (e evaluation) csv() [][]string { return tablesCSV(e.Tables) }
