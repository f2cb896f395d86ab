package verify

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/taskgraph"
)

// The thresholds for listing a change are judgements.
const (
	// noticeableShareOfType is the least change of a type's own time that is listed. Unchanged code varies by about as much.
	noticeableShareOfType = 0.02
	// noticeableShareOfRun is the same as a share of the run, so that small types do not fill the list.
	noticeableShareOfRun = 0.005
	// leastSamplesOfNewType keeps a function that the samples before merely missed from being called new.
	leastSamplesOfNewType = 4
	// deviations is how many standard deviations of a count are put down to chance, which covers about 95%.
	deviations = 2
)

// comparison finds what changed between two sets of runs, and what the model makes of that.
type comparison struct {
	by                            taskgraph.By
	recordedBefore, recordedAfter *runSet
	// before and after are what is compared: the recorded runs, less the waiting for a core if the load changed.
	// Their types have the numbers of the recorded ones.
	before, after           *runSet
	timesBefore, timesAfter timesByRun
	// load is nil unless it changed. Then loadDoubts has the error that taking it out may bring, by type name.
	load       *loadComparison
	loadDoubts map[string]float64
}

func newComparison(before, after *runSet, by taskgraph.By) (_ *comparison, err error) {
	c := &comparison{by: by, recordedBefore: before, recordedAfter: after, before: before, after: after}
	c.load = compareLoad(before, after)
	if c.load != nil {
		c.loadDoubts = c.load.doubts(before, after)
		c.before, err = before.withoutQueueing(by)
		if err != nil {
			return nil, err
		}
		c.after, err = after.withoutQueueing(by)
		if err != nil {
			return nil, err
		}
	}
	c.timesBefore = c.before.codeTimes()
	c.timesAfter = c.after.codeTimes()
	return c, nil
}

// fillIn completes a result that has its measured lengths.
func (c *comparison) fillIn(r *Result) {
	r.Added = c.addedTypes()
	applied := changesWithNewTime(c.before.types, c.after.types, c.by)
	if c.load != nil && len(r.Added) == 0 {
		// What is left of the load must not pass for tuning. The time of new types, though, may be spread thinly over all.
		applied = slices.DeleteFunc(applied, func(change optimize.Change) bool { return !c.isNoticeable(change) })
	}
	model := c.before.model()
	makespan := c.before.mean.Graph.Makespan()
	predictor := optimize.NewPredictor(model, makespan)
	prediction := diagnose.Predict(model, predictor, makespan, applied)
	r.Prediction = prediction
	r.Makespan = c.recordedBefore.mean.Graph.Makespan()

	// Where the load changed, the prediction is for runs without it. Its gain is then carried over to the recorded run.
	saving := c.savingWithoutLoad(r, prediction)
	baseline := c.baseline(saving)
	gainAt := func(makespan float64) float64 { return numeric.Ratio(prediction.Makespan-makespan, baseline) }
	onRecordedRun := func(makespan float64) float64 {
		if c.load == nil {
			return makespan
		}
		return r.Makespan - gainAt(makespan)*r.MeasuredBefore
	}
	r.Predicted = onRecordedRun(prediction.Predicted)
	if r.KeepsOrder && c.haveSameProcessors() {
		r.ByProcessor = new(onRecordedRun(replayByProcessor(c.before.mean.Graph, c.after.mean.Graph)))
	}
	c.listChanges(r, func(change optimize.Change) float64 { return gainAt(predictor.MakespanAt(optimize.Changes{change})) })
	r.FixedGrowth = c.fixedGrowth(r, prediction)

	if c.load != nil {
		measuredGain := numeric.Ratio(r.MeasuredBefore-r.MeasuredAfter, r.MeasuredBefore)
		r.Load = c.load.describe(measuredGain-numeric.Ratio(saving, baseline), c.overallLoadDoubt())
	}
	margin, _ := marginOfDifference(lengthsOf(c.before, c.after))
	r.AssuredGain = numeric.Ratio(saving-margin, baseline)
}

// fixedGrowth returns how much more of the run after lies outside all code than was predicted.
func (c *comparison) fixedGrowth(r *Result, prediction diagnose.Prediction) float64 {
	functions := c.recordedAfter.mean.Graph.Types(taskgraph.ByFunction)
	measured := r.MeasuredAfter - diagnose.BreakDown(functions, functions.CriticalPath(), nil).CodeTime()
	predicted := r.MeasuredBefore - r.Makespan + prediction.Predicted - prediction.After.CodeTime()
	return measured - predicted
}

// savingWithoutLoad returns the time that tuning saved. Load inflates time in MPI by an amount that nothing measures,
// so what the changes in the code do not explain is put down to load, as far as that can reach.
func (c *comparison) savingWithoutLoad(r *Result, prediction diagnose.Prediction) float64 {
	measured := r.MeasuredBefore - r.MeasuredAfter
	if c.load == nil {
		return measured
	}
	predicted := prediction.Makespan - prediction.Predicted
	return predicted + c.load.beyondReach(measured-predicted)
}

// baseline returns the length of the run before, of which savings are shares.
// If that was the busier one, its time in MPI is still inflated, and the run after tells the length better.
func (c *comparison) baseline(saving float64) float64 {
	lengthsBefore, lengthsAfter := lengthsOf(c.before, c.after)
	before := stat.Mean(lengthsBefore, nil)
	if c.load == nil || !c.load.wasBusierBefore() {
		return before
	}
	fromAfter := stat.Mean(lengthsAfter, nil) + saving
	if fromAfter <= 0 { // the code grew by more than the whole run after, so these runs differ in other ways too
		return before
	}
	return min(before, fromAfter)
}

func (c *comparison) haveSameProcessors() bool {
	processors := c.before.mean.Graph.Processors()
	return !c.before.sharesCores() && len(processors) > 1 && slices.Equal(processors, c.after.mean.Graph.Processors())
}

func (c *comparison) addedTypes() []diagnose.Usage {
	before, after := c.recordedBefore, c.recordedAfter
	least := max(noticeableShareOfRun*before.mean.Graph.Makespan(), leastSamplesOfNewType*after.mean.SamplePeriod)
	return slices.DeleteFunc(newTypes(before.types, after.types), func(u diagnose.Usage) bool { return u.Total < least })
}

// isNoticeable reports whether a change is large enough to matter, and beyond what sampling, noise and load can do.
func (c *comparison) isNoticeable(change optimize.Change) bool {
	total := c.before.types.Total(change.Type)
	name := nameOf(c.before.types, change.Type)
	samplingVariance := total * (c.before.mean.SamplePeriod + (1-change.Share)*c.after.mean.SamplePeriod)
	spread, _ := marginOfDifference(c.timesBefore.of(name), c.timesAfter.of(name))
	doubt := max(deviations*math.Sqrt(samplingVariance), spread) + c.loadDoubts[name]
	least := max(noticeableShareOfRun*c.before.mean.Graph.Makespan(), doubt)
	return math.Abs(change.Share) >= noticeableShareOfType && math.Abs(change.Share*total) >= least
}

func (c *comparison) listChanges(r *Result, gainAlone func(optimize.Change) float64) {
	types, recorded := c.before.types, c.recordedBefore.types
	changes := changesFrom(types, codeTimes(types), codeTimes(c.after.types))
	// The largest come first, since only so many get a gain alone.
	slices.SortStableFunc(changes, func(a, b optimize.Change) int {
		return cmp.Compare(math.Abs(b.Share)*types.Total(b.Type), math.Abs(a.Share)*types.Total(a.Type))
	})

	path := recorded.CriticalPath()
	for _, change := range changes {
		if !c.isNoticeable(change) {
			r.OtherSaving += change.Share * recorded.Total(change.Type)
			continue
		}
		name := nameOf(types, change.Type)
		noted := Change{
			Usage:         diagnose.UsageOf(recorded, change.Type, optimize.TimeOn(path, change.Type)),
			Improvement:   change.Share,
			Margin:        relativeMargin(c.timesBefore.of(name), c.timesAfter.of(name)),
			ComparedTotal: types.Total(change.Type),
		}
		if len(r.Changes) < diagnose.MostGainsAlone {
			noted.GainAlone = new(gainAlone(change))
		}
		r.Changes = append(r.Changes, noted)
	}

	slices.SortStableFunc(r.Changes, func(a, b Change) int {
		return cmp.Compare(b.Improvement*b.ComparedTotal, a.Improvement*a.ComparedTotal)
	})
}

// overallLoadDoubt is a share of the busier side's code, since most of the doubt arises there.
func (c *comparison) overallLoadDoubt() float64 {
	var doubt, code float64
	types := c.after.types
	if c.load.wasBusierBefore() {
		types = c.before.types
	}
	for k := range types.Len() {
		if types.Function(k).Kind == taskgraph.Code {
			doubt += c.loadDoubts[nameOf(types, k)]
			code += types.Total(k)
		}
	}
	return numeric.Ratio(doubt, code)
}
