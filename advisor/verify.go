package advisor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"

	"github.com/pathtune/pathtune/internal/flat"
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
	changes, doubts := changesBetween(types, after.Graph.Types(options.By), options.By)
	prediction, judge := predict(before, types, engineOf(before, types), changes)
	v := &Verification{Prediction: *prediction, MeasuredBefore: prediction.Makespan, MeasuredAfter: after.Graph.Makespan()}
	if before.Measured > 0 && after.Measured > 0 {
		v.MeasuredBefore, v.MeasuredAfter = before.Measured, after.Measured
	}
	if v.Next, err = Advise(ctx, after, options); err != nil {
		return nil, err
	}
	v.Warnings = slices.Concat(about("before", v.Warnings), about("after", slices.Clone(v.Next.Warnings)), doubts)
	if a, b := len(before.Graph.Processors()), len(after.Graph.Processors()); a != b && before.Workflow == nil {
		v.warn("runs_differ", "the run before has %s and the run after %d, which the prediction knows nothing of", units.Count(a, "processor"), b)
	}
	if v.Model == Fixed && before.Workflow == nil && len(before.Graph.Processors()) > 1 && slices.Equal(before.Graph.Processors(), after.Graph.Processors()) {
		v.ByProcessor = new(replayByProcessor(before.Graph, after.Graph))
	}
	path := criticalPathOf(types)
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
	v.FixedGrowth = v.MeasuredAfter - codeIn(breakDown(functions, criticalPathOf(functions), nil)) - (v.MeasuredBefore - v.Makespan + v.Predicted - codeIn(v.After))
	return v, nil
}

func criticalPathOf(types *taskgraph.Types) taskgraph.Path {
	sweeper := types.NewSweeper()
	sweeper.Sweep(nil)
	return sweeper.CriticalPath()
}

func codeIn(b Breakdown) (time float64) {
	for _, usage := range b.Types {
		if usage.Function.Kind == taskgraph.Code {
			time += usage.Critical
		}
	}
	return time
}

var lineInName = regexp.MustCompile(`:\d+\)(#\d+)?$`)

// withoutLine drops the line that tells functions of one name apart, since tuning moves it.
func withoutLine(name string) string { return lineInName.ReplaceAllString(name, ")$1") }

func codeTimes(types *taskgraph.Types) map[string]float64 {
	times := map[string]float64{}
	for k := range types.Len() {
		if types.Function(k).Kind == taskgraph.Code && types.Total(k) > 0 {
			times[withoutLine(types.Name(k))] += types.Total(k)
		}
	}
	return times
}

// changesBetween returns the share that came off each type. A new one has no place in the graph before. It counts as part of its
// caller if that had time enough to give it, and otherwise as part of those that shrank, as a renamed one has.
func changesBetween(before, after *taskgraph.Types, by taskgraph.By) (changes []change, _ []trace.Warning) {
	was, is := codeTimes(before), codeTimes(after)
	added, unplaced, count := 0.0, 0.0, 0
	for k := range after.Len() {
		if time := after.Total(k); time > 0 && after.Function(k).Kind == taskgraph.Code && was[withoutLine(after.Name(k))] == 0 {
			added, count = added+time, count+1
		}
	}
	if unplaced = added; by == taskgraph.ByFunction {
		unplaced -= chargeCallers(after.Graph(), was, is)
	}
	saved := 0.0
	for k := range before.Len() {
		if name := withoutLine(before.Name(k)); was[name] > 0 && before.Function(k).Kind == taskgraph.Code && is[name] != was[name] {
			changes = append(changes, change{k, 1 - is[name]/was[name]})
			saved += max(0, 1-is[name]/was[name]) * before.Total(k)
		}
	}
	for i, c := range changes {
		if c.share > 0 {
			changes[i].share *= 1 - unplaced/saved
		}
	}
	if added < noteworthyGain*after.Graph().Makespan() {
		return changes, nil
	}
	return changes, []trace.Warning{{Code: "new_types", Count: count, Message: fmt.Sprintf(
		"the run after has %s that the run before lacks; that time counts for the callers, or else for what shrank", units.Count(count, "type"))}}
}

// chargeCallers adds the time of new functions to that of their nearest old callers, and returns how much that was.
func chargeCallers(after *taskgraph.Graph, was, is map[string]float64) (charged float64) {
	calls := after.Calls()
	_, work := after.Arrays()
	nearest := make([]string, len(calls.Sites))
	for i, site := range calls.Sites {
		f := calls.FunctionAt(i)
		if name := withoutLine(f.Name); was[name] > 0 {
			nearest[i] = name
		} else if site.Caller != taskgraph.None {
			nearest[i] = nearest[site.Caller]
			if time := work.SiteTotal(i); f.Kind == taskgraph.Code && is[nearest[i]]+time < 2*was[nearest[i]] {
				is[nearest[i]], charged = is[nearest[i]]+time, charged+time
			}
		}
	}
	return charged
}

// replayByProcessor gives each function on each processor the time that it has there after. New ones stretch all the others.
func replayByProcessor(before, after *taskgraph.Graph) float64 {
	type part struct{ processor, function int }
	numbers := map[string]int{}
	tally := func(g *taskgraph.Graph) (times map[part]float64, functionAt []int) {
		for site := range g.Calls().Sites {
			f := g.Calls().FunctionAt(site)
			if name := withoutLine(f.Name); f.Kind != taskgraph.Code {
				functionAt = append(functionAt, 0)
			} else {
				numbers[name] = cmp.Or(numbers[name], len(numbers)+1)
				functionAt = append(functionAt, numbers[name])
			}
		}
		times = map[part]float64{}
		for t := range g.Tasks() {
			for work := range g.Work(t) {
				if function := functionAt[work.Site]; function > 0 && work.Time > 0 {
					times[part{g.Processor(t), function}] += work.Time
				}
			}
		}
		return times, functionAt
	}
	was, functionAt := tally(before)
	is, _ := tally(after)
	total, known := map[int]float64{}, map[int]float64{}
	for _, p := range slices.SortedFunc(maps.Keys(is), func(a, b part) int { return cmp.Or(a.processor-b.processor, a.function-b.function) }) {
		if total[p.processor] += is[p]; was[p] > 0 {
			known[p.processor] += is[p]
		}
	}
	edges, work := before.Arrays()
	changed := *work
	changed.Time = slices.Clone(work.Time)
	for t := range before.Tasks() {
		for i := work.End[t-1]; i < work.End[t]; i++ {
			if p := (part{before.Processor(t), functionAt[flat.SiteOf(work.Key[i])]}); p.function > 0 {
				changed.Time[i] *= shareOf(is[p], was[p]) * shareOf(total[p.processor], known[p.processor])
			}
		}
	}
	return before.Variant(before.Calls(), edges, &changed).Makespan()
}
