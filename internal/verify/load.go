package verify

import (
	"maps"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

const (
	// unevenLoad is how far the cost of load to one function may stray from its processor's mean, as a share of that cost.
	// Load comes and goes, and code also runs slower in caches that it shares. At a fifth, where load doubles all times,
	// a change of 30%, the default of the advice, still shows. It is a judgement.
	unevenLoad = 0.2
	// timeSlice is a typical turn on a core under Linux, in seconds. Waiting comes in lumps of this size.
	timeSlice = 0.004
)

// LoadChange says that code waited for a core more in the runs on one side than on the other.
type LoadChange struct {
	QueuedBefore, QueuedAfter float64

	Processor                                   string
	ProcessorQueuedBefore, ProcessorQueuedAfter float64

	Gain  float64
	Doubt float64
}

// meanLoad has the mean CPU times of a set of runs.
type meanLoad struct {
	byProcessor map[string]trace.CPUTime
	all         trace.CPUTime
}

func meanLoadOf(runs []*trace.Run) meanLoad {
	add := func(sum, t trace.CPUTime) trace.CPUTime {
		count := float64(len(runs))
		sum.Wall += t.Wall / count
		sum.CPU += t.CPU / count
		sum.Code += t.Code / count
		sum.Queued += t.Queued / count
		sum.Blocked += t.Blocked / count
		return sum
	}

	load := meanLoad{byProcessor: map[string]trace.CPUTime{}}
	for _, run := range runs {
		for _, t := range run.CPUTimes {
			load.byProcessor[t.Processor] = add(load.byProcessor[t.Processor], t)
			load.all = add(load.all, t)
		}
	}
	return load
}

// shareOn returns a processor's queuedShare. One that these runs lack gets that of all the others.
func (l meanLoad) shareOn(processor string) float64 {
	t, isKnown := l.byProcessor[processor]
	if !isKnown {
		t = l.all
	}
	return queuedShare(t)
}

// slowdownOn returns how much longer the same code takes on a processor under this load than under another, or else 0.
// It is 1 where it takes twice as long.
func (l meanLoad) slowdownOn(processor string, other meanLoad) float64 {
	return max(0, (1-other.shareOn(processor))/(1-l.shareOn(processor))-1)
}

// excessLoad is the load that one side has beyond the other.
type excessLoad struct {
	// mostDelay is the most that it can have added to the run. It is 0 if no processor is noticeably busier.
	mostDelay float64
	// worst is the processor that lost most time to it, namely worstCost.
	worst     string
	worstCost float64
}

// excessOver counts a processor if its load alone would pass for a noticeable change in a run of the given length.
func (l meanLoad) excessOver(other meanLoad, length float64) excessLoad {
	var excess excessLoad
	offCPU := 0.0
	for _, processor := range slices.Sorted(maps.Keys(l.byProcessor)) {
		t := l.byProcessor[processor]
		slowdown := l.slowdownOn(processor, other)
		// The whole CPU time counts, since a rank that polls in MPI waits for its core just as code does.
		cost := min(t.CPU*slowdown, t.Wall-t.CPU)
		offCPU += max(0, t.Wall-t.CPU-t.Blocked)
		if slowdown >= noticeableShareOfType && cost >= noticeableShareOfRun*length && cost > excess.worstCost {
			excess.worst = processor
			excess.worstCost = cost
		}
	}
	if excess.worstCost > 0 {
		// At worst all the others wait whenever one processor is off its core.
		excess.mostDelay = offCPU * (1 + unevenLoad)
	}
	return excess
}

// loadComparison holds the load before against that after.
type loadComparison struct {
	before, after             meanLoad
	excessBefore, excessAfter excessLoad
}

// compareLoad returns nil if the load was about equal, or if any run lacks CPU times.
func compareLoad(before, after *runSet) *loadComparison {
	lacksTimes := func(run *trace.Run) bool { return len(run.CPUTimes) == 0 }
	if slices.ContainsFunc(slices.Concat(before.runs, after.runs), lacksTimes) {
		return nil
	}

	c := &loadComparison{before: meanLoadOf(before.runs), after: meanLoadOf(after.runs)}
	c.excessBefore = c.before.excessOver(c.after, before.mean.Graph.Makespan())
	c.excessAfter = c.after.excessOver(c.before, after.mean.Graph.Makespan())
	if c.excessBefore.worstCost == 0 && c.excessAfter.worstCost == 0 {
		return nil
	}
	return c
}

func (c *loadComparison) wasBusierBefore() bool {
	return c.excessBefore.worstCost > c.excessAfter.worstCost
}

// doubts returns, by name, how far each type's change may be off once the waiting is taken out of both sides.
func (c *loadComparison) doubts(before, after *runSet) map[string]float64 {
	doubts := map[string]float64{}
	addDoubts(doubts, before, c.before, c.after)
	addDoubts(doubts, after, c.after, c.before)
	return doubts
}

// addDoubts adds those of one side. They grow with its load beyond the other's, since equal load errs alike on both.
func addDoubts(doubts map[string]float64, side *runSet, own, other meanLoad) {
	g := side.mean.Graph
	code := replay.CodeByProcessor(g)
	times := timesByProcessor(side.types)
	extraWaiting := make([]float64, side.types.Len())
	fromSleep := make([]float64, side.types.Len())
	for p, processor := range g.Processors() {
		t := own.byProcessor[processor]
		for k, time := range times[p] {
			extraWaiting[k] += time * unqueuedShare(t, code[p]) * own.slowdownOn(processor, other)
			fromSleep[k] += errorFromSleep(t, code[p], time)
		}
	}

	for k, waiting := range extraWaiting {
		fromSlices := deviations * math.Sqrt(waiting*timeSlice) // the deviation of a count is its root
		doubts[nameOf(side.types, k)] += max(unevenLoad*waiting, fromSlices) + fromSleep[k]
	}
}

// timesByProcessor returns the time of each type of code on each processor.
func timesByProcessor(types *taskgraph.Types) []map[int]float64 {
	g := types.Graph()
	times := make([]map[int]float64, len(g.Processors()))
	for p := range times {
		times[p] = map[int]float64{}
	}
	for t := range g.Tasks() {
		for k, work := range types.Work(t) {
			if g.Processor(t) != taskgraph.None && types.Function(k).Kind == taskgraph.Code {
				times[g.Processor(t)][k] += work.Time
			}
		}
	}
	return times
}

// beyondReach returns the part of a saving, or of a loss if negative, that the change of load cannot have made.
func (c *loadComparison) beyondReach(saving float64) float64 {
	withinReach := min(max(saving, -c.excessAfter.mostDelay), c.excessBefore.mostDelay)
	return saving - withinReach
}

func (c *loadComparison) describe(gain, doubt float64) *LoadChange {
	worst := c.excessAfter.worst
	if c.wasBusierBefore() {
		worst = c.excessBefore.worst
	}
	return &LoadChange{
		QueuedBefore:          queuedShare(c.before.all),
		QueuedAfter:           queuedShare(c.after.all),
		Processor:             worst,
		ProcessorQueuedBefore: c.before.shareOn(worst),
		ProcessorQueuedAfter:  c.after.shareOn(worst),
		Gain:                  gain,
		Doubt:                 doubt,
	}
}
