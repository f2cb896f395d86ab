package diagnose

import (
	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// How much of the waiting is described. Each wait state costs a search for its causes.
const (
	mostWaitStates = 10
	mostWaiters    = 8
	mostCauses     = 3
	// leastWaitShare is the share of the run that the waits of a state must reach, over all processors together.
	leastWaitShare = 0.001
)

// WaitKind is a pattern of waiting, as Scalasca names them.
type WaitKind int

// The kinds.
const (
	LateSender WaitKind = iota
	LateReceiver
	WaitAtCollective
	WaitAtBarrier
	WaitForLock
	LatePost
	LateComplete
	WaitForProgress
	WaitForGPU
	waitKindCount
)

var waitKindNames = [waitKindCount]string{
	LateSender:       "late_sender",
	LateReceiver:     "late_receiver",
	WaitAtCollective: "wait_at_collective",
	WaitAtBarrier:    "wait_at_barrier",
	WaitForLock:      "wait_for_lock",
	LatePost:         "late_post",
	LateComplete:     "late_complete",
	WaitForProgress:  "wait_for_progress",
	WaitForGPU:       "wait_for_gpu",
}

func (k WaitKind) String() string { return waitKindNames[k] }

// MarshalText returns the kind's released name in JSON.
func (k WaitKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// WaitState is all waiting of one kind at one call site.
type WaitState struct {
	Kind WaitKind
	Site CallSite
	// Count and Time are over all processors. Share is that time's part of all their time, in the run or its phase.
	Count int
	Time  float64
	Share float64
	// Bytes is the typical size of the site's messages of that kind, or nil if the trace has none.
	Bytes *float64
	// Waiters has the processors that wait longest, in that order, and WaiterCount counts all that wait.
	Waiters     []Waiter
	WaiterCount int
	// Causes has the largest, in that order.
	Causes []WaitCause
}

// Waiter is a processor with its part of a wait state's time.
type Waiter struct {
	Processor string
	Time      float64
}

// FindWaitStates returns the longest, in that order. A graph whose edges have no kinds has none.
func FindWaitStates(g *taskgraph.Graph) []WaitState {
	if askerOf(g) != nil {
		return findingsOfStretches(g, Question{Waits: true}).Waits
	}
	return newAnalysis(g).waitStates()
}

// stateTally is a wait state while its waits are counted.
type stateTally struct {
	kind     WaitKind
	callSite int
	count    int
	time     float64
	// These are only for the states that are described.
	byProcessor []float64
	sample      *waitSample
}

// stateTallies has a tally for each kind at each call site.
type stateTallies struct {
	*analysis
	sites *callSites
	list  []stateTally
	// waits has all that were counted, in blocks, so that it never grows by copying.
	waits [][]talliedWait
}

type talliedWait struct {
	task, tally int32
	time        float64
}

func (a *analysis) waitStates() []WaitState {
	return a.largestWaitStates(mostWaitStates, mostWaiters, leastWaitShare*a.phaseOrRun())
}

func (a *analysis) largestWaitStates(mostStates, mostWaiters int, least float64) []WaitState {
	if a.edges.Kind == nil {
		return nil
	}

	t := &stateTallies{analysis: a, sites: a.newCallSites()}
	t.countWaits()
	largest := numeric.Largest(len(t.list), mostStates, func(i int) float64 { return t.list[i].time - least })
	if len(largest) == 0 {
		return nil
	}

	t.sampleWaitsOf(largest)
	tracer := a.newDelayTracer()
	states := make([]WaitState, len(largest))
	for i, index := range largest {
		states[i] = t.describe(t.list[index], mostWaiters)
		states[i].Causes = tracer.causesOf(t.list[index].sample.waits)
	}
	return states
}

// countWaits goes through the tasks that follow a wait state's wait, within the phase.
func (t *stateTallies) countWaits() {
	finish := t.finishTimes()
	window := graph.Of(t.graph).Window
	rounding := numeric.TieTolerance * t.makespan
	for task := range t.edges.Joins() {
		waited := t.waitBefore(task, finish)
		if waited.time <= rounding {
			continue
		}
		kind, isWaitState := t.kindOf(task, waited)
		call := t.callBefore(task)
		time := window.Overlap(finish[t.previous(task)], waited.time)
		if isWaitState && call != taskgraph.None && time > rounding {
			t.count(talliedWait{task: task, tally: t.tallyOf(t.sites.numberOf(call), kind), time: time})
		}
	}
}

func (t *stateTallies) count(w talliedWait) {
	const blockLength = 1 << 12
	t.list[w.tally].count++
	t.list[w.tally].time += w.time
	if len(t.waits) == 0 || len(t.waits[len(t.waits)-1]) == blockLength {
		t.waits = append(t.waits, graph.Large[talliedWait](blockLength)[:0])
	}
	last := &t.waits[len(t.waits)-1]
	*last = append(*last, w)
}

// tallyOf returns an index into the list.
func (t *stateTallies) tallyOf(callSite int, kind WaitKind) int32 {
	index := callSite*int(waitKindCount) + int(kind)
	for len(t.list) <= index {
		t.list = append(t.list, stateTally{})
	}
	t.list[index].kind = kind
	t.list[index].callSite = callSite
	return int32(index)
}

// kindOf finds no wait state in a thread that is meant to be idle: until a fork, its turn, or another's end. Nor has a stream any for work.
func (a *analysis) kindOf(task int32, waited wait) (_ WaitKind, isWaitState bool) {
	switch waited.kind {
	case graph.MessageEdge:
		return LateSender, true
	case graph.HandshakeEdge:
		return LateReceiver, true
	case graph.CollectiveEdge:
		return WaitAtCollective, true
	case graph.JoinEdge:
		return WaitAtBarrier, true
	case graph.ThreadEdge:
		return WaitAtBarrier, graph.IsMeeting(a.edges, a.work, waited.cause)
	case graph.LockEdge, graph.OrderedLockEdge:
		return WaitForLock, true
	case graph.PostEdge:
		return LatePost, true
	case graph.CompleteEdge:
		return LateComplete, true
	case graph.ProgressEdge:
		return WaitForProgress, true
	case graph.StreamEdge, graph.FullQueueEdge:
		return WaitForGPU, graph.Of(a.graph).Locations[a.edges.Processor[task]].Kind != graph.Stream
	}
	return 0, false
}

func (t *stateTallies) sampleWaitsOf(states []int) {
	for _, index := range states {
		tally := &t.list[index]
		tally.byProcessor = make([]float64, len(t.graph.Processors()))
		tally.sample = newWaitSample(tally.count, tally.time, mostTraced)
	}
	for _, block := range t.waits {
		for _, w := range block {
			if tally := &t.list[w.tally]; tally.sample != nil {
				tally.byProcessor[t.edges.Processor[w.task]] += w.time
				tally.sample.offer(weightedWait{task: w.task, time: w.time})
			}
		}
	}
}

func (t *stateTallies) describe(tally stateTally, mostWaiters int) WaitState {
	processors := t.graph.Processors()
	state := WaitState{
		Kind:  tally.kind,
		Site:  t.sites.list[tally.callSite],
		Count: t.perRun(tally.count),
		Time:  tally.time,
		Share: min(1, numeric.Ratio(tally.time, t.phaseOrRun()*float64(len(processors)))),
		Bytes: t.sites.typicalBytes(tally.kind, t.sites.list[tally.callSite]),
	}

	waiters := numeric.Largest(len(processors), len(processors), func(p int) float64 { return tally.byProcessor[p] })
	state.WaiterCount = len(waiters)
	for _, p := range waiters[:min(len(waiters), mostWaiters)] {
		state.Waiters = append(state.Waiters, Waiter{Processor: processors[p], Time: tally.byProcessor[p]})
	}
	return state
}

// typicalBytes is over all call paths of a call site.
func (c *callSites) typicalBytes(kind WaitKind, callSite CallSite) *float64 {
	all := &graph.Messages{}
	for i, site := range c.analysis.calls.Sites {
		if site.Messages != nil && c.at(i) == callSite {
			all = all.Plus(site.Messages)
		}
	}

	switch kind {
	case LateSender:
		return all.Receives.Typical()
	case LateReceiver:
		return all.Sends.Typical()
	case WaitAtCollective:
		return all.Collectives.Typical()
	}
	return nil
}
