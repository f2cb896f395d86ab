package advisor

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/trace"
)

// Verification holds the model against the runs before some tuning and after. With several on a side, its times are means.
type Verification struct {
	// Prediction is for the run before, with every type's time changed as it really was. Where the Load changed,
	// it is made without the waiting for a core, and Predicted saves the same share of the recorded run.
	Prediction
	// MeasuredBefore and MeasuredAfter are the recorded lengths, or the makespans where a run has none.
	MeasuredBefore, MeasuredAfter float64
	// LengthsBefore and LengthsAfter have the same for each single run.
	LengthsBefore, LengthsAfter []float64
	// Margin is half the width of the 95% interval of MeasuredGain. It is nil for two single runs.
	Margin *float64
	// Load is nil if the machine was about as busy before as after, or if that is not known.
	Load *LoadChange
	// AssuredGain is MeasuredGain without what is put down to load, and at the low end of its interval if it has one.
	AssuredGain float64
	// Changes has the types whose time changed noticeably, the largest saving first. The rest saved OtherSaving in all.
	Changes     []Change
	OtherSaving float64
	// Added has the types that only the run after has, with their time there, the longest first.
	Added []Usage
	// FixedGrowth is how much more of the run after lies outside all code than was predicted.
	FixedGrowth float64
	// ByProcessor is the makespan if each type changes on each processor as it did there. It is nil unless the runs have
	// the same processors and keep their order.
	ByProcessor *float64
	// Next is the advice on the run after.
	Next *Plan
}

// Change is what became of a type. Its Usage is that before.
type Change struct {
	Usage
	// Improvement is the share that came off its time. It is negative if the time grew.
	Improvement float64
	// Margin is half the width of the 95% interval of Improvement. It is nil for two single runs.
	Margin *float64
	// ComparedTotal is the time before that Improvement was found from: Total, less the waiting for a core if the load changed.
	ComparedTotal float64
	// GainAlone is nil where it was not worked out.
	GainAlone *float64
}

// PredictedGain returns the predicted saving as a share of the measured run.
func (v *Verification) PredictedGain() float64 {
	return shareOf(v.Makespan-v.Predicted, v.MeasuredBefore)
}

// MeasuredGain returns the share of the measured run that was really saved.
func (v *Verification) MeasuredGain() float64 {
	return shareOf(v.MeasuredBefore-v.MeasuredAfter, v.MeasuredBefore)
}

// Verify compares two runs of one program, type by type. The options are those for the next plan.
func Verify(ctx context.Context, before, after *trace.Run, options Options) (*Verification, error) {
	return VerifyRuns(ctx, []*trace.Run{before}, []*trace.Run{after}, options)
}

// VerifyRuns is Verify for one or more repeated runs on each side, whose spread tells a change from noise.
func VerifyRuns(ctx context.Context, runsBefore, runsAfter []*trace.Run, options Options) (*Verification, error) {
	options, ctx, stop := options.withDefaults(ctx, runsAfter...)
	defer stop()
	before, err := newRunSet(runsBefore, options.By)
	if err != nil {
		return nil, fmt.Errorf("the runs before: %w", err)
	}
	after, err := newRunSet(runsAfter, options.By)
	if err != nil {
		return nil, fmt.Errorf("the runs after: %w", err)
	}
	if err := checkAlike(runsBefore[0], runsAfter[0]); err != nil {
		return nil, fmt.Errorf("the runs before and after: %w", err)
	}
	c, err := newComparison(before, after, options.By)
	if err != nil {
		return nil, err
	}
	v := &Verification{}
	v.LengthsBefore, v.LengthsAfter = lengthsOf(before, after)
	v.MeasuredBefore = stat.Mean(v.LengthsBefore, nil)
	v.MeasuredAfter = stat.Mean(v.LengthsAfter, nil)
	v.Margin = relativeMargin(v.LengthsBefore, v.LengthsAfter)
	c.fillIn(v)
	v.Next, err = after.advise(ctx, options)
	if err != nil {
		return nil, err
	}
	v.Warnings = slices.Concat(about("before", v.Warnings), about("after", slices.Clone(v.Next.Warnings)))
	v.warnOfDifferences(before, after)
	return v, nil
}

// relativeMargin returns marginOfDifference as a share of the mean before, or nil if there is none.
func relativeMargin(before, after []float64) *float64 {
	margin, isKnown := marginOfDifference(before, after)
	if !isKnown {
		return nil
	}
	return new(shareOf(margin, stat.Mean(before, nil)))
}

func (v *Verification) warnOfDifferences(before, after *runSet) {
	if len(v.Added) > 0 {
		v.warn("new_types", "the run after has %s that the run before lacks, "+
			"so the prediction has to guess where that time goes",
			units.Count(len(v.Added), "type"))
	}
	countBefore := len(before.mean.Graph.Processors())
	countAfter := len(after.mean.Graph.Processors())
	if countBefore != countAfter && !replay.TraitsOf(before.runs[0]).SharesCores {
		v.warn("runs_differ", "the run before has %s and the run after %d, which the prediction knows nothing of",
			units.Count(countBefore, "processor"), countAfter)
	}
	v.warnOfUnlikeRuns("before", before.dissimilarity(v.LengthsBefore))
	v.warnOfUnlikeRuns("after", after.dissimilarity(v.LengthsAfter))
	if v.Load != nil {
		v.warn("load_differs", "the load on the machine changed: "+
			"on %s, code waited for a core for %s of its time before and %s after",
			v.Load.Processor, units.Percent(v.Load.ProcessorQueuedBefore), units.Percent(v.Load.ProcessorQueuedAfter))
	}
}

func (v *Verification) warnOfUnlikeRuns(side, dissimilarity string) {
	if dissimilarity != "" {
		v.warn("runs_unlike", "the runs %s are not alike: %s; if they are different jobs, verify each against its counterpart",
			side, dissimilarity)
	}
}
