package advisor

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/verify"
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

// LoadChange says that code waited for a core more in the runs on one side of a Verification than on the other.
type LoadChange struct {
	// QueuedBefore and QueuedAfter are the shares of the running code's time that went to that waiting, on all processors.
	QueuedBefore, QueuedAfter float64
	// Processor is the one where the change cost most, with its own two shares.
	Processor                                   string
	ProcessorQueuedBefore, ProcessorQueuedAfter float64
	// Gain is the part of the measured gain that is put down to load. It is negative if load cost time.
	Gain float64
	// Doubt is how far the times without the waiting may be off, as a share of all code. Smaller changes do not show.
	Doubt float64
}

// PredictedGain returns the predicted saving as a share of the measured run.
func (v *Verification) PredictedGain() float64 {
	return numeric.Ratio(v.Makespan-v.Predicted, v.MeasuredBefore)
}

// MeasuredGain returns the share of the measured run that was really saved.
func (v *Verification) MeasuredGain() float64 {
	return numeric.Ratio(v.MeasuredBefore-v.MeasuredAfter, v.MeasuredBefore)
}

// Verify compares two runs of one program, type by type. The options are those for the next plan.
func Verify(ctx context.Context, before, after *trace.Run, options Options) (*Verification, error) {
	return VerifyRuns(ctx, []*trace.Run{before}, []*trace.Run{after}, options)
}

// VerifyRuns is Verify for one or more repeated runs on each side, whose spread tells a change from noise.
func VerifyRuns(ctx context.Context, runsBefore, runsAfter []*trace.Run, options Options) (*Verification, error) {
	options, ctx, stop := options.withDefaults(ctx, runsAfter...)
	defer stop()
	result, err := verify.Compare(runsBefore, runsAfter, options.By)
	if err != nil {
		return nil, err
	}

	// The tuning may have removed what a limit names, such as all calls of malloc.
	options.Limits = slices.DeleteFunc(slices.Clone(options.Limits), func(limit Limit) bool {
		fits := func(run *trace.Run) bool { return limit.fits(run, options.By) }
		return !slices.ContainsFunc(runsAfter, fits) && slices.ContainsFunc(runsBefore, fits)
	})
	var next *Plan
	if len(runsAfter) == 1 {
		next, err = Advise(ctx, runsAfter[0], options)
	} else {
		next, err = AdviseOnAverage(ctx, runsAfter, options)
	}
	if err != nil {
		return nil, err
	}
	return newVerification(result, next), nil
}

func newVerification(r *verify.Result, next *Plan) *Verification {
	warnings := slices.Concat(diagnose.About("before", r.WarningsBefore), diagnose.About("after", next.Warnings), r.Differences)
	return &Verification{
		Prediction:     newPrediction(r.Prediction, warnings),
		MeasuredBefore: r.MeasuredBefore,
		MeasuredAfter:  r.MeasuredAfter,
		LengthsBefore:  r.LengthsBefore,
		LengthsAfter:   r.LengthsAfter,
		Margin:         r.Margin,
		Load:           (*LoadChange)(r.Load),
		AssuredGain:    r.AssuredGain,
		Changes:        convert(r.Changes, newChange),
		OtherSaving:    r.OtherSaving,
		Added:          convert(r.Added, newUsage),
		FixedGrowth:    r.FixedGrowth,
		ByProcessor:    r.ByProcessor,
		Next:           next,
	}
}

func newChange(c verify.Change) Change {
	return Change{
		Usage:         Usage(c.Usage),
		Improvement:   c.Improvement,
		Margin:        c.Margin,
		ComparedTotal: c.ComparedTotal,
		GainAlone:     c.GainAlone,
	}
}
