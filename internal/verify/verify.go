package verify

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Result is what became of a run, and what the model makes of that.
type Result struct {
	diagnose.Prediction
	MeasuredBefore, MeasuredAfter float64
	LengthsBefore, LengthsAfter   []float64
	Margin                        *float64
	AssuredGain                   float64

	Load        *LoadChange
	Changes     []Change
	OtherSaving float64
	Added       []diagnose.Usage
	FixedGrowth float64
	ByProcessor *float64

	// WarningsBefore are those of the runs before, and Differences tell how the runs differ beyond their tuning.
	WarningsBefore []trace.Warning
	Differences    []trace.Warning
}

// Change is what became of a type. Its Usage is that before.
type Change struct {
	diagnose.Usage
	Improvement   float64
	Margin        *float64
	ComparedTotal float64
	GainAlone     *float64
}

// Compare takes runs of one program, and compares them type by type.
func Compare(runsBefore, runsAfter []*trace.Run, by taskgraph.By) (*Result, error) {
	before, err := newRunSet(runsBefore, by)
	if err != nil {
		return nil, fmt.Errorf("the runs before: %w", err)
	}
	after, err := newRunSet(runsAfter, by)
	if err != nil {
		return nil, fmt.Errorf("the runs after: %w", err)
	}
	if err := transform.CheckAlike(runsBefore[0], runsAfter[0]); err != nil {
		return nil, fmt.Errorf("the runs before and after: %w", err)
	}
	c, err := newComparison(before, after, by)
	if err != nil {
		return nil, err
	}

	r := &Result{}
	r.LengthsBefore, r.LengthsAfter = lengthsOf(before, after)
	r.MeasuredBefore = stat.Mean(r.LengthsBefore, nil)
	r.MeasuredAfter = stat.Mean(r.LengthsAfter, nil)
	r.Margin = relativeMargin(r.LengthsBefore, r.LengthsAfter)
	c.fillIn(r)
	r.WarningsBefore = slices.Concat(diagnose.Warnings(c.before.mean), r.Doubts)
	r.warnOfDifferences(before, after)
	return r, nil
}

func (r *Result) warn(code warning.Code, format string, args ...any) {
	r.Differences = append(r.Differences, code.New(1, format, args...))
}

func (r *Result) warnOfDifferences(before, after *runSet) {
	if len(r.Added) > 0 {
		r.warn(warning.NewTypes, "the run after has %s that the run before lacks, so the prediction has to guess where that time goes",
			units.Count(len(r.Added), "type"))
	}

	countBefore := len(before.mean.Graph.Processors())
	countAfter := len(after.mean.Graph.Processors())
	if countBefore != countAfter && !before.sharesCores() {
		r.warn(warning.RunsDiffer, "the run before has %s and the run after %d, which the prediction knows nothing of",
			units.Count(countBefore, "processor"), countAfter)
	}

	r.warnOfUnlikeRuns("before", before.dissimilarity(r.LengthsBefore))
	r.warnOfUnlikeRuns("after", after.dissimilarity(r.LengthsAfter))
	if r.Load != nil {
		r.warn(warning.LoadDiffers, "the load on the machine changed: on %s, code waited for a core for %s of its time before and %s after",
			r.Load.Processor, units.Percent(r.Load.ProcessorQueuedBefore), units.Percent(r.Load.ProcessorQueuedAfter))
	}
}

func (r *Result) warnOfUnlikeRuns(side, dissimilarity string) {
	if dissimilarity != "" {
		r.warn(warning.RunsUnlike, "the runs %s are not alike: %s; if they are different jobs, verify each against its counterpart",
			side, dissimilarity)
	}
}
