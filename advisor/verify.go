package advisor

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/units"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Verification holds the model against two runs, one before some tuning and one after.
type Verification struct {
	// Prediction is for the run before, with every type's time changed as it really was.
	Prediction
	// MeasuredBefore and MeasuredAfter are the recorded lengths, or the makespans where a run has none.
	MeasuredBefore, MeasuredAfter float64
	// Changes has the types whose time changed noticeably, the largest saving first. The rest saved OtherSaving in all.
	Changes     []Change
	OtherSaving float64
	// Added has the types that only the run after has, with their time there, the longest first.
	Added []Usage
	// FixedGrowth is how much more of the run after lies outside all code than was predicted.
	FixedGrowth float64
	// ByProcessor is the makespan if each type changes on each processor as it did there. It is nil unless the runs have the same
	// processors and keep their order.
	ByProcessor *float64
	// Next is the advice on the run after.
	Next *Plan
}

// Change is what became of a type. Its Usage is that before.
type Change struct {
	Usage
	// Improvement is the share that came off its time. It is negative if the time grew.
	Improvement float64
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
func Verify(ctx context.Context, before, after *trace.Run, options Options) (_ *Verification, err error) {
	// A type changed noticeably if its time did by the first share of itself, by the second of the run,
	// and by twice the deviation of a count of samples.
	const ownShare, runShare = 0.02, 0.005
	if err := checkAlike(before, after); err != nil {
		return nil, fmt.Errorf("the runs before and after: %w", err)
	}
	types := before.Graph.Types(options.By)
	typesAfter := after.Graph.Types(options.By)
	changes, added := changesBetween(types, typesAfter)
	prediction, judge := predict(before, types, engineOf(before, types), withNewTime(types, typesAfter, options.By))
	v := &Verification{Prediction: *prediction, MeasuredBefore: prediction.Makespan, MeasuredAfter: after.Graph.Makespan()}
	if before.Measured > 0 && after.Measured > 0 {
		v.MeasuredBefore, v.MeasuredAfter = before.Measured, after.Measured
	}
	if v.Next, err = Advise(ctx, after, options); err != nil {
		return nil, err
	}
	v.Warnings = slices.Concat(about("before", v.Warnings), about("after", slices.Clone(v.Next.Warnings)))
	v.Added = slices.DeleteFunc(added, func(u Usage) bool { return u.Total < max(runShare*v.Makespan, 4*after.SamplePeriod) })
	if len(v.Added) > 0 {
		v.warn("new_types", "the run after has %s that the run before lacks, so the prediction has to guess where that time goes", units.Count(len(v.Added), "type"))
	}
	if a, b := len(before.Graph.Processors()), len(after.Graph.Processors()); a != b && before.Workflow == nil {
		v.warn("runs_differ", "the run before has %s and the run after %d, which the prediction knows nothing of", units.Count(a, "processor"), b)
	}
	if v.Model == Fixed && before.Workflow == nil && len(before.Graph.Processors()) > 1 && slices.Equal(before.Graph.Processors(), after.Graph.Processors()) {
		v.ByProcessor = new(replayByProcessor(before.Graph, after.Graph))
	}
	path := types.CriticalPath()
	slices.SortStableFunc(changes, func(a, b change) int {
		return cmp.Compare(math.Abs(b.share)*types.Total(b.typ), math.Abs(a.share)*types.Total(a.typ))
	})
	for _, c := range changes {
		saving, chance := c.share*types.Total(c.typ), 2*math.Sqrt(types.Total(c.typ)*(before.SamplePeriod+(1-c.share)*after.SamplePeriod))
		if math.Abs(c.share) < ownShare || math.Abs(saving) < max(runShare*v.Makespan, chance) {
			v.OtherSaving += saving
			continue
		}
		noted := Change{Usage: usageOf(types, c.typ, timeOn(path, c.typ)), Improvement: c.share}
		if len(v.Changes) < mostGainsAlone {
			noted.GainAlone = new(shareOf(v.Makespan-judge.makespanAt([]change{c}), v.MeasuredBefore))
		}
		v.Changes = append(v.Changes, noted)
	}
	slices.SortStableFunc(v.Changes, func(a, b Change) int { return cmp.Compare(b.Improvement*b.Total, a.Improvement*a.Total) })
	functions := after.Graph.Types(taskgraph.ByFunction)
	v.FixedGrowth = v.MeasuredAfter - codeIn(breakDown(functions, functions.CriticalPath(), nil)) - (v.MeasuredBefore - v.Makespan + v.Predicted - codeIn(v.After))
	return v, nil
}

func codeIn(b Breakdown) (time float64) {
	for _, usage := range b.Types {
		if usage.Function.Kind == taskgraph.Code {
			time += usage.Critical
		}
	}
	return time
}
