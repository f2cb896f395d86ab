package diagnose

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// widerInStretch is how many times as many states and waiters a stretch names, since its largest need not be those of the run.
const widerInStretch = 8

// StretchWaits is the waiting in one stretch.
type StretchWaits struct {
	States []WaitState
	// Closing is the waiting in the collective at its end. The call itself is the Opening of the next stretch.
	Closing WaitState
	Opening CallSite
}

func (a *analysis) stretchWaits() StretchWaits {
	waits := StretchWaits{States: a.largestWaitStates(widerInStretch*mostWaitStates, widerInStretch*mostWaiters, 0)}
	lastTasks := make([]int32, len(a.graph.Processors()))
	for task := int32(graph.Source + 1); task < a.edges.Sink(); task++ {
		processor := a.edges.Processor[task]
		if processor == graph.NoProcessor {
			continue
		}
		lastTasks[processor] = task
		if call := a.callBefore(task); waits.Opening.Call == "" && call != taskgraph.None && a.followsCut(task) {
			waits.Opening = a.callSiteOf(call)
		}
	}

	var ofRanks []int32
	for _, rank := range graph.Of(a.graph).Ranks() {
		ofRanks = append(ofRanks, lastTasks[rank])
	}
	waits.Closing = a.closingWaits(ofRanks)
	return waits
}

// followsCut reports whether a task is its rank's second. The first ends where the stretch begins.
func (a *analysis) followsCut(task int32) bool {
	before := a.previous(task)
	return before != graph.Source && a.previous(before) == graph.Source
}

// closingWaits takes each rank's last task.
func (a *analysis) closingWaits(lastTasks []int32) WaitState {
	finish := a.finishTimes()
	slices.SortStableFunc(lastTasks, func(x, y int32) int { return cmp.Compare(finish[x], finish[y]) })
	latest := lastTasks[len(lastTasks)-1]

	state := WaitState{Kind: WaitAtCollective}
	var waits []weightedWait
	for _, task := range lastTasks {
		if time := finish[latest] - finish[task]; time > numeric.TieTolerance*a.makespan {
			waits = append(waits, weightedWait{task: task, time: time})
		}
	}
	state.Count = len(waits)
	state.WaiterCount = len(waits)
	state.Time = timeOf(waits)

	sample := newWaitSample(state.Count, state.Time, mostTraced)
	for _, w := range waits {
		sample.offer(w)
		if len(state.Waiters) < widerInStretch*mostWaiters {
			state.Waiters = append(state.Waiters, Waiter{Processor: a.graph.Processors()[a.edges.Processor[w.task]], Time: w.time})
		}
	}
	state.Causes = a.newDelayTracer().causesOfClosing(sample.waits, latest)
	return state
}

// joinWaitStates has only each stretch's largest states, waiters and causes to go by.
func (a *analysis) joinWaitStates(answers []Answer) []WaitState {
	type stateKey struct {
		kind WaitKind
		site CallSite
	}
	keyOf := func(state WaitState) stateKey { return stateKey{state.Kind, state.Site} }
	var states []WaitState
	for i, answer := range answers {
		parts := answer.Waits.States
		if i+1 < len(answers) {
			closing := answer.Waits.Closing
			closing.Site = answers[i+1].Waits.Opening
			parts = append(parts, closing)
		}
		for _, part := range parts {
			entryFor(&states, WaitState{Kind: part.Kind, Site: part.Site}, keyOf).include(part)
		}
	}

	states = slices.DeleteFunc(states, func(state WaitState) bool { return state.Time < leastWaitShare*a.makespan })
	slices.SortStableFunc(states, func(x, y WaitState) int { return cmp.Compare(y.Time, x.Time) })
	states = states[:min(len(states), mostWaitStates)]
	sites := a.newCallSites()
	for i := range states {
		state := &states[i]
		state.Bytes = sites.typicalBytes(state.Kind, state.Site)
		state.Share = min(1, numeric.Ratio(state.Time, a.makespan*float64(len(a.graph.Processors()))))
		state.WaiterCount = max(state.WaiterCount, len(state.Waiters))
		slices.SortStableFunc(state.Waiters, func(x, y Waiter) int { return cmp.Compare(y.Time, x.Time) })
		state.Waiters = state.Waiters[:min(len(state.Waiters), mostWaiters)]
		state.Causes = joinCauses(state.Causes)
	}
	return states
}

// include keeps the causes apart by processor.
func (s *WaitState) include(part WaitState) {
	s.Count += part.Count
	s.Time += part.Time
	s.WaiterCount = max(s.WaiterCount, part.WaiterCount)
	for _, waiter := range part.Waiters {
		entryFor(&s.Waiters, Waiter{Processor: waiter.Processor}, func(w Waiter) string { return w.Processor }).Time += waiter.Time
	}
	for _, cause := range part.Causes {
		blank := cause
		blank.Time = 0
		entryFor(&s.Causes, blank, func(c WaitCause) [2]string { return [2]string{c.Function.Name, c.Processor} }).Time += cause.Time
	}
}

// joinCauses takes those of each processor, and returns the largest of each function.
func joinCauses(byProcessor []WaitCause) (causes []WaitCause) {
	byTime := func(x, y WaitCause) int { return cmp.Compare(y.Time, x.Time) }
	slices.SortStableFunc(byProcessor, byTime)
	for _, part := range byProcessor {
		blank := part
		blank.Time = 0
		sum := entryFor(&causes, blank, func(c WaitCause) string { return c.Function.Name })
		sum.IsOnlyThere = sum.IsOnlyThere && sum.Processor == part.Processor
		sum.Time += part.Time
	}
	slices.SortStableFunc(causes, byTime)
	return causes[:min(len(causes), mostCauses)]
}
