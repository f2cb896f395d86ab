package advisor

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
)

const (
	// noticeableShareOfType is the least change of a type's own time that is listed. Unchanged code varies by about as much.
	noticeableShareOfType = 0.02
	// noticeableShareOfRun is the same as a share of the run, so that small types do not fill the list.
	noticeableShareOfRun = 0.005
	// leastSamplesOfNewType keeps a function that the samples before merely missed from being called new.
	leastSamplesOfNewType = 4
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

// fillIn completes a verification that has its measured lengths.
func (c *comparison) fillIn(v *Verification) {
	v.Added = c.addedTypes()
	applied := withNewTime(c.before.types, c.after.types, c.by)
	if c.load != nil && len(v.Added) == 0 {
		// What is left of the load must not pass for tuning. The time of new types, though, may be spread thinly over all.
		applied = slices.DeleteFunc(applied, func(ch change) bool { return !c.isNoticeable(ch) })
	}
	prediction, judge := c.before.predict(applied)
	v.Prediction = *prediction
	v.Makespan = c.recordedBefore.mean.Graph.Makespan()

	saving := c.savingWithoutLoad(v, prediction)
	baseline := c.baseline(saving)
	gainAt := func(makespan float64) float64 { return shareOf(prediction.Makespan-makespan, baseline) }
	onRecordedRun := func(makespan float64) float64 {
		if c.load == nil {
			return makespan
		}
		return v.Makespan - gainAt(makespan)*v.MeasuredBefore
	}
	v.Predicted = onRecordedRun(prediction.Predicted)
	if v.Model == Fixed && c.haveSameProcessors() {
		v.ByProcessor = new(onRecordedRun(replayByProcessor(c.before.mean.Graph, c.after.mean.Graph)))
	}
	c.listChanges(v, func(ch change) float64 { return gainAt(judge.makespanAt([]change{ch})) })

	functions := c.recordedAfter.mean.Graph.Types(taskgraph.ByFunction)
	fixedAfter := v.MeasuredAfter - codeIn(breakDown(functions, functions.CriticalPath(), nil))
	fixedPredicted := v.MeasuredBefore - v.Makespan + prediction.Predicted - codeIn(prediction.After)
	v.FixedGrowth = fixedAfter - fixedPredicted

	if c.load != nil {
		v.Load = c.load.describe(v.MeasuredGain()-shareOf(saving, baseline), c.overallLoadDoubt())
	}
	margin, _ := marginOfDifference(lengthsOf(c.before, c.after))
	v.AssuredGain = shareOf(saving-margin, baseline)
}

// savingWithoutLoad returns the time that tuning saved. Load inflates time in MPI by an amount that nothing measures,
// so what the changes in the code do not explain is put down to load, as far as that can reach.
func (c *comparison) savingWithoutLoad(v *Verification, prediction *Prediction) float64 {
	measured := v.MeasuredBefore - v.MeasuredAfter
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
	return !replay.TraitsOf(c.before.runs[0]).SharesCores && len(processors) > 1 && slices.Equal(processors, c.after.mean.Graph.Processors())
}

func (c *comparison) addedTypes() []Usage {
	before, after := c.recordedBefore, c.recordedAfter
	least := max(noticeableShareOfRun*before.mean.Graph.Makespan(), leastSamplesOfNewType*after.mean.SamplePeriod)
	_, added := changesBetween(before.types, after.types)
	return slices.DeleteFunc(added, func(u Usage) bool { return u.Total < least })
}

// isNoticeable reports whether a change is large enough to matter, and beyond what sampling, noise and load can do.
func (c *comparison) isNoticeable(ch change) bool {
	total := c.before.types.Total(ch.typ)
	name := withoutLine(c.before.types.Name(ch.typ))
	samplingVariance := total * (c.before.mean.SamplePeriod + (1-ch.share)*c.after.mean.SamplePeriod)
	spread, _ := marginOfDifference(c.timesBefore.of(name), c.timesAfter.of(name))
	doubt := max(2*math.Sqrt(samplingVariance), spread) + c.loadDoubts[name]
	least := max(noticeableShareOfRun*c.before.mean.Graph.Makespan(), doubt)
	return math.Abs(ch.share) >= noticeableShareOfType && math.Abs(ch.share*total) >= least
}

func (c *comparison) listChanges(v *Verification, gainAlone func(change) float64) {
	types, recorded := c.before.types, c.recordedBefore.types
	changes, _ := changesBetween(types, c.after.types)
	// The largest come first, since only so many get a gain alone.
	slices.SortStableFunc(changes, func(a, b change) int {
		return cmp.Compare(math.Abs(b.share)*types.Total(b.typ), math.Abs(a.share)*types.Total(a.typ))
	})
	path := recorded.CriticalPath()
	for _, ch := range changes {
		if !c.isNoticeable(ch) {
			v.OtherSaving += ch.share * recorded.Total(ch.typ)
			continue
		}
		name := withoutLine(types.Name(ch.typ))
		noted := Change{
			Usage:         usageOf(recorded, ch.typ, timeOn(path, ch.typ)),
			Improvement:   ch.share,
			Margin:        relativeMargin(c.timesBefore.of(name), c.timesAfter.of(name)),
			ComparedTotal: types.Total(ch.typ),
		}
		if len(v.Changes) < mostGainsAlone {
			noted.GainAlone = new(gainAlone(ch))
		}
		v.Changes = append(v.Changes, noted)
	}
	slices.SortStableFunc(v.Changes, func(a, b Change) int {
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
			doubt += c.loadDoubts[withoutLine(types.Name(k))]
			code += types.Total(k)
		}
	}
	return shareOf(doubt, code)
}

func codeIn(b Breakdown) (time float64) {
	for _, usage := range b.Types {
		if usage.Function.Kind == taskgraph.Code {
			time += usage.Critical
		}
	}
	return time
}
