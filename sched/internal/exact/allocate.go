package exact

// The allocation search is for equal processors. It settles early which edges cost time and how full each processor is,
// which is what decides graphs with heavy edges or wide forks. Each task has a set of processors that it may still have:
//
//  1. Take from each set the processors on which the task cannot meet the deadline (narrow.go).
//  2. Pick the task that decides most, and try each of its processors in turn, going on with step 1.
//  3. Once every task has only one, let an order search find the best order for that allocation.

import (
	"context"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// allocationNodeCost is how many nodes of an order search one of these counts as. It is a judgement.
const allocationNodeCost = 4

type allocationSearch struct {
	*orderSearch              // is for step 3, and keeps the turn's deadline and nodes
	forward      *orderSearch // knows what must precede and follow each task in any allocation
	allowed      [][]set      // by depth and task

	// These are by task and processor: the time that must pass before its start there, and after its finish.
	timeBefore, timeAfter []float64

	// These are scratch for narrow.
	neighbours []neighbour
	fixed      []int
}

func newAllocationSearch(forward *orderSearch) *allocationSearch {
	tasks := forward.Tasks()
	a := &allocationSearch{
		orderSearch: newOrderSearch(forward.Problem),
		forward:     forward,
		allowed:     make([][]set, tasks+1),
		timeBefore:  make([]float64, tasks*forward.processors),
		timeAfter:   make([]float64, tasks*forward.processors),
	}
	for depth := range a.allowed {
		a.allowed[depth] = make([]set, tasks)
	}
	return a
}

// run looks for schedules that are shorter than a makespan, and reports whether it has seen all. Each turn starts afresh.
func (a *allocationSearch) run(ctx context.Context, makespan float64, nodes int) bool {
	a.beginTurn(ctx, makespan, nodes)
	for task := range a.allowed[0] {
		a.allowed[0][task] = allBelow(a.processors)
	}
	return a.allocate(0, 0)
}

// allocate goes on from a depth at which the processors below used have tasks. It returns false if the turn is over.
func (a *allocationSearch) allocate(depth, used int) bool {
	a.nodesLeft -= allocationNodeCost
	if a.nodesLeft < 0 || a.ctx.Err() != nil {
		return false
	}
	allowed := a.allowed[depth]
	if !a.narrow(allowed) {
		return true
	}

	// One empty processor stands for all.
	offered := allBelow(min(used+1, a.processors))
	task, isOpen := a.mostDecisive(allowed, offered)
	if !isOpen {
		return a.searchOrders(allowed)
	}

	next := a.allowed[depth+1]
	for rest := allowed[task] & offered; rest != 0; rest = rest.withoutFirst() {
		processor := rest.first()
		copy(next, allowed)
		next[task] = only(processor)
		if !a.allocate(depth+1, max(used, processor+1)) {
			return false
		}
	}
	return true
}

// mostDecisive returns the task with the most weight for each branch that it opens, unless all have their processor.
func (a *allocationSearch) mostDecisive(allowed []set, offered set) (best int, isOpen bool) {
	most := 0.0
	for task, processors := range allowed {
		if processors.withoutFirst() == 0 {
			continue
		}
		perBranch := a.weight(task) / float64((processors & offered).size())
		if !isOpen || perBranch > most {
			best, most = task, perBranch
			isOpen = true
		}
	}
	return best, isOpen
}

// weight is how much time a task's place decides: its own, and that of its edges.
func (a *allocationSearch) weight(task int) float64 {
	weight := a.minCost[task]
	for _, edges := range [...][]core.Edge{a.Preds[task], a.Succs[task]} {
		for _, edge := range edges {
			weight += a.Latency + edge.Volume*a.minPerVolume
		}
	}
	return weight
}

// searchOrders is step 3. The order search gets the sharper bounds that hold for this allocation, and so must forget the last.
func (a *allocationSearch) searchOrders(allowed []set) bool {
	root := &a.states[0]
	root.unplaced = allBelow(len(allowed))
	for task, processors := range allowed {
		starts := a.startsOf(root, task)
		for other := range starts {
			starts[other] = never
		}

		processor := processors.first()
		starts[processor] = a.beforeOn(task, processor)
		a.after[task] = a.afterOn(task, processor)
		a.afterIfLast[task] = 0
	}
	clear(a.finished)
	return a.visit(0, 0)
}

func (a *allocationSearch) beforeOn(task, processor int) float64 {
	return a.timeBefore[task*a.processors+processor]
}

func (a *allocationSearch) afterOn(task, processor int) float64 {
	return a.timeAfter[task*a.processors+processor]
}
