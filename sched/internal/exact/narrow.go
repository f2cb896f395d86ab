package exact

import (
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// narrow takes from each task the processors on which it cannot meet the deadline, and reports whether any schedule still can.
// Each removal makes more edges cost time and may lead to another, so it repeats until nothing changes.
func (a *allocationSearch) narrow(allowed []set) bool {
	for {
		for task := range allowed {
			a.propagate(a.timeBefore, task, a.Preds[task], allowed[task], a.forward.earliestStart[task])
		}
		for task := range slices.Backward(allowed) {
			a.propagate(a.timeAfter, task, a.Succs[task], allowed[task], a.forward.after[task])
		}

		room := 0.0
		hasChanged := false
		for processor := range a.processors {
			fixed := a.fixedOn(processor, allowed)
			if !a.fitInTime(fixed.tasks, processor) {
				return false
			}
			itsRoom, hasRemoved := a.removeMisfits(allowed, processor, fixed)
			room += itsRoom
			hasChanged = hasChanged || hasRemoved
		}

		if !a.hasPlaceForAll(allowed, room) {
			return false
		}
		if !hasChanged {
			return true
		}
	}
}

func (a *allocationSearch) hasPlaceForAll(allowed []set, room float64) bool {
	work := 0.0
	for task, processors := range allowed {
		if processors == 0 {
			return false
		}
		work += a.minCost[task]
	}
	return room >= work*(1-core.Rounding)
}

// neighbour is a predecessor, as a task on some processor sees it. With time reversed, a successor is the same.
type neighbour struct {
	ifRemote   float64 // when its output can be here from another processor
	localStart float64 // when it can start on this one
	cost       float64
}

// propagate sets a task's timeBefore from its predecessors', or its timeAfter from its successors'.
func (a *allocationSearch) propagate(times []float64, task int, edges []core.Edge, allowed set, atLeast float64) {
	own := times[task*a.processors:][:a.processors]
	for processor := range own {
		switch {
		case !allowed.has(processor):
			own[processor] = never
		case len(edges) == 0:
			own[processor] = atLeast
		default:
			own[processor] = max(atLeast, allInputsBy(a.neighboursFrom(processor, times, edges)))
		}
	}
}

// neighboursFrom lists a task's neighbours as seen from a processor, by falling ifRemote. The list holds until the next call.
func (a *allocationSearch) neighboursFrom(processor int, times []float64, edges []core.Edge) []neighbour {
	list := a.neighbours[:0]
	for _, edge := range edges {
		starts := times[edge.Task*a.processors:][:a.processors]
		startElsewhere := never
		for other, start := range starts {
			if other != processor && start < startElsewhere {
				startElsewhere = start
			}
		}
		cost := a.minCost[edge.Task]
		next := neighbour{
			ifRemote:   startElsewhere + cost + a.Latency + edge.Volume*a.minPerVolume,
			localStart: starts[processor],
			cost:       cost,
		}

		at := len(list)
		list = append(list, next)
		for ; at > 0 && list[at-1].ifRemote < next.ifRemote; at-- {
			list[at] = list[at-1]
		}
		list[at] = next
	}
	a.neighbours = list
	return list
}

// allInputsBy returns a time before which the neighbours' outputs cannot all be here.
// Those that would be latest from elsewhere run here instead, one by one, as far as that helps.
func allInputsBy(neighbours []neighbour) float64 {
	bestSplit, firstStart := never, never
	localEnd, localWork := 0.0, 0.0
	for _, next := range neighbours {
		bestSplit = min(bestSplit, max(localEnd, next.ifRemote))

		firstStart = min(firstStart, next.localStart)
		localWork += next.cost
		localEnd = max(localEnd, firstStart+localWork, next.localStart+next.cost)
		if localEnd >= bestSplit {
			break
		}
	}
	return min(bestSplit, localEnd)
}

// window is some tasks on one processor: their work, and the least time before and after any of them.
type window struct{ before, work, after float64 }

// fixedTasks are those that have only one processor left, and the same one.
type fixedTasks struct {
	tasks []int // by falling time after them
	window
}

// fixedOn returns a list that holds until the next call.
func (a *allocationSearch) fixedOn(processor int, allowed []set) fixedTasks {
	tasks := a.fixed[:0]
	before, after := never, never
	work := 0.0
	for task, processors := range allowed {
		if processors != only(processor) {
			continue
		}
		itsAfter := a.afterOn(task, processor)
		before = min(before, a.beforeOn(task, processor))
		after = min(after, itsAfter)
		work += a.minCost[task]

		at := len(tasks)
		tasks = append(tasks, task)
		for ; at > 0 && a.afterOn(tasks[at-1], processor) < itsAfter; at-- {
			tasks[at] = tasks[at-1]
		}
		tasks[at] = task
	}
	a.fixed = tasks
	return fixedTasks{tasks: tasks, window: window{before: before, work: work, after: after}}
}

// fitInTime checks a processor's fixed tasks. All that cannot start before some time, and have at least so much after
// them, must run one by one between those two.
func (a *allocationSearch) fitInTime(tasks []int, processor int) bool {
	for _, first := range tasks {
		from := a.beforeOn(first, processor)
		end := from
		for _, task := range tasks {
			if a.beforeOn(task, processor) < from {
				continue
			}
			end += a.minCost[task]
			if end+a.afterOn(task, processor) > a.deadline {
				return false
			}
		}
	}
	return true
}

// removeMisfits takes a processor from the tasks that do not fit there, alone or beside the fixed ones.
// It returns the most work that the processor can then do.
func (a *allocationSearch) removeMisfits(allowed []set, processor int, fixed fixedTasks) (room float64, hasRemoved bool) {
	possible := fixed.window
	for task, processors := range allowed {
		if !processors.has(processor) || processors == only(processor) {
			continue
		}
		before := a.beforeOn(task, processor)
		after := a.afterOn(task, processor)
		alone := before + after
		withFixed := min(fixed.before, before) + fixed.work + min(fixed.after, after)
		if a.minCost[task]+max(alone, withFixed) > a.deadline {
			allowed[task] &^= only(processor)
			hasRemoved = true
			continue
		}

		possible.before = min(possible.before, before)
		possible.after = min(possible.after, after)
		possible.work += a.minCost[task]
	}
	return max(0, min(possible.work, a.deadline-possible.before-possible.after)), hasRemoved
}
