package diagnose

import (
	"maps"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// This file finds what made a processor late, after Böhme, Geimer, Wolf and Arnold, "Identifying the Root Causes of Wait
// States in Large-Scale Parallel Applications", which is Scalasca's delay analysis. For each wait:
//
//  1. The late processor and the waiting one are followed back to where they last met.
//  2. Since then the late one has been busy for longer, or has itself waited. The wait is split in that proportion.
//  3. The first part goes to the functions in which it spent more time than the other, by their excess.
//  4. The second is passed on to its own waits, which are traced in the next round.

// These bound the work for one wait state. All are judgements.
const (
	// mostTraced is how many waits a round traces. A cause's share is then known to 3 points, as one standard error.
	mostTraced = 256
	// fewestTraced is the least for a later round, which has the fewer the less time is left to explain.
	fewestTraced = 16
	// mostTracedInAll lets a delay be followed through a pipeline of some thousand ranks.
	mostTracedInAll = 16 * mostTraced
	// leastTracedShare is the part of the waiting that is not worth another round.
	leastTracedShare = 0.001
	// longestLookBack is how many tasks two processors are followed back, which is many steps of a simulation.
	longestLookBack = 2048
)

// onlyThereShare is from what part of a cause its one processor is named without a hedge. It leaves room for noise.
const onlyThereShare = 0.9

// WaitCause is a function with the waiting that it brings about. Processor is where it causes most of that, or all.
type WaitCause struct {
	Function    taskgraph.Function
	Processor   string
	IsOnlyThere bool
	Time        float64
}

type delayTracer struct {
	*analysis
	finish []float64
	// lastArrivals has the task that completed each meeting point so far, since finding it takes a look at every member.
	lastArrivals map[int32]int32
	late, early  backwardWalk
	// lookBack is how many tasks the two are followed back at most.
	lookBack int

	// These are for the wait state in hand. blamed goes by function and then by processor, and passedOn by task.
	blamed   map[int]map[int32]float64
	passedOn map[int32]float64
}

// backwardWalk goes back along one processor, and sums up the tasks that it has passed.
type backwardWalk struct {
	processor int32
	// task is the next to pass, or the source. It starts at start, after the wait before it.
	task   int32
	start  float64
	before wait

	busy  graph.SparseSums // by function
	waits []weightedWait
}

func (a *analysis) newDelayTracer() *delayTracer {
	d := &delayTracer{analysis: a, finish: a.finishTimes(), lastArrivals: map[int32]int32{}, lookBack: longestLookBack}
	d.late.busy = graph.NewSparseSums(len(a.calls.Functions))
	d.early.busy = graph.NewSparseSums(len(a.calls.Functions))
	return d
}

// causesOf returns the largest causes of some waits, in that order.
func (d *delayTracer) causesOf(waits []weightedWait) []WaitCause {
	d.blamed = map[int]map[int32]float64{}
	return d.traceInRounds(waits, timeOf(waits))
}

// causesOfClosing is causesOf for the waits after some processors' last tasks, until another's has ended.
func (d *delayTracer) causesOfClosing(waits []weightedWait, culprit int32) []WaitCause {
	d.blamed = map[int]map[int32]float64{}
	d.passedOn = map[int32]float64{}
	for _, w := range waits {
		d.walkBackToMeeting(culprit, w.task)
		d.split(w.time, d.blameOn(d.edges.Processor[culprit]))
	}
	whole := timeOf(waits)
	return d.traceInRounds(d.nextRound(whole), whole)
}

func (d *delayTracer) traceInRounds(waits []weightedWait, whole float64) []WaitCause {
	for traced := 0; traced < mostTracedInAll && timeOf(waits) > leastTracedShare*whole; {
		d.passedOn = map[int32]float64{}
		for _, w := range waits {
			d.trace(w)
		}
		traced += len(waits)
		waits = d.nextRound(whole)
	}
	return d.largestCauses()
}

func timeOf(waits []weightedWait) (time float64) {
	for _, w := range waits {
		time += w.time
	}
	return time
}

// nextRound returns a sample of the waits that have been passed some of the whole.
func (d *delayTracer) nextRound(whole float64) []weightedWait {
	var waits []weightedWait
	for _, task := range slices.Sorted(maps.Keys(d.passedOn)) {
		waits = append(waits, weightedWait{task: task, time: d.passedOn[task]})
	}
	left := timeOf(waits)
	sample := newWaitSample(len(waits), left, max(fewestTraced, int(mostTraced*left/whole)))
	for _, w := range waits {
		sample.offer(w)
	}
	return sample.waits
}

func (d *delayTracer) trace(w weightedWait) {
	waited := d.waitBefore(w.task, d.finish)
	culprit := d.lastArrival(waited.cause)
	processor := d.edges.Processor[culprit]
	blame := d.blameOn(processor)

	switch {
	case processor == graph.NoProcessor:
	case waited.kind.IsOfLock(): // the holder is not late, but in the way
		d.locks().blameHolder(culprit, w.time, blame)
	default:
		d.walkBackToMeeting(culprit, d.previous(w.task))
		d.split(w.time, blame)
	}
}

func (d *delayTracer) blameOn(processor int32) func(function int, time float64) {
	return func(function int, time float64) {
		if d.blamed[function] == nil {
			d.blamed[function] = map[int32]float64{}
		}
		d.blamed[function][processor] += time
	}
}

// lastArrival returns the task itself, unless that is a meeting point.
func (d *delayTracer) lastArrival(task int32) int32 {
	if !graph.IsMeeting(d.edges, d.work, task) {
		return task
	}
	last, isKnown := d.lastArrivals[task]
	if !isKnown {
		for last = task; graph.IsMeeting(d.edges, d.work, last); {
			edge, _ := graph.LatestEdge(d.edges, d.work, d.finish, last)
			last = d.edges.From[edge]
		}
		d.lastArrivals[task] = last
	}
	return last
}

// walkBackToMeeting sums up two processors' tasks, from the given ones back to where one waited for the other, or both
// for the same. There the two were level. It reports whether it got that far.
func (d *delayTracer) walkBackToMeeting(lateTask, earlyTask int32) (haveMet bool) {
	d.beginWalk(&d.late, lateTask)
	d.beginWalk(&d.early, earlyTask)
	for range d.lookBack {
		ahead := &d.late
		behind := &d.early
		if behind.start > ahead.start {
			ahead, behind = behind, ahead
		}
		cause := ahead.before.cause
		switch {
		case ahead.task == graph.Source:
			return true
		case cause != graph.Source && cause == behind.before.cause:
			d.addWork(ahead)
			d.addWork(behind)
			return true
		case d.edges.Processor[d.lastArrival(cause)] == behind.processor:
			d.addWork(ahead)
			for behind.task > d.lastArrival(cause) {
				d.pass(behind)
			}
			return true
		}
		d.pass(ahead)
	}
	return false
}

func (d *delayTracer) beginWalk(walk *backwardWalk, task int32) {
	walk.processor = d.edges.Processor[task]
	walk.busy.Clear()
	walk.waits = walk.waits[:0]
	d.moveTo(walk, task)
}

func (d *delayTracer) moveTo(walk *backwardWalk, task int32) {
	walk.task = task
	walk.before = wait{}
	walk.start = math.Inf(-1)
	if task != graph.Source {
		walk.before = d.waitBefore(task, d.finish)
		_, walk.start = graph.LatestEdge(d.edges, d.work, d.finish, task)
	}
}

func (d *delayTracer) addWork(walk *backwardWalk) {
	for entry, end := d.work.Entries(walk.task); entry < end; entry++ {
		walk.busy.Add(d.calls.Sites[d.work.Key[entry].Site()].Function, d.work.Time[entry])
	}
}

func (d *delayTracer) pass(walk *backwardWalk) {
	d.addWork(walk)
	if walk.before.time > 0 {
		walk.waits = append(walk.waits, weightedWait{task: walk.task, time: walk.before.time})
	}
	d.moveTo(walk, d.previous(walk.task))
}

// excessOf returns how much longer the late processor ran a function than the other did, after the two walks.
func (d *delayTracer) excessOf(function int) float64 {
	return max(0, d.late.busy.Sum[function]-d.early.busy.Sum[function])
}

// split shares some waiting between the late processor's functions and its own waits, after the two walks.
func (d *delayTracer) split(time float64, blame func(function int, time float64)) {
	var delay, excess float64
	for _, function := range d.late.busy.Used {
		delay += d.late.busy.Sum[function]
		excess += d.excessOf(function)
	}
	for _, function := range d.early.busy.Used {
		delay -= d.early.busy.Sum[function]
	}
	delay = max(0, delay)

	scale := numeric.Ratio(time, delay+timeOf(d.late.waits))
	for _, function := range d.late.busy.Used {
		blame(function, scale*delay*numeric.Ratio(d.excessOf(function), excess))
	}
	for _, w := range d.late.waits {
		d.passedOn[w.task] += scale * w.time
	}
}

func (d *delayTracer) largestCauses() []WaitCause {
	var causes []WaitCause
	for _, function := range slices.Sorted(maps.Keys(d.blamed)) {
		cause := WaitCause{Function: d.calls.Functions[function]}
		most := 0.0
		for _, processor := range slices.Sorted(maps.Keys(d.blamed[function])) {
			time := d.blamed[function][processor]
			cause.Time += time
			if time > most {
				most = time
				cause.Processor = d.graph.Processors()[processor]
			}
		}
		cause.IsOnlyThere = most >= onlyThereShare*cause.Time
		causes = append(causes, cause)
	}

	var largest []WaitCause
	rounding := numeric.TimeTolerance * d.makespan
	for _, i := range numeric.Largest(len(causes), mostCauses, func(i int) float64 { return causes[i].Time - rounding }) {
		largest = append(largest, causes[i])
	}
	return largest
}
