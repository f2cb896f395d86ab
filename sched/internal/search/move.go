package search

import "cmp"

// moveKind is a way to change a schedule. A neighbour is a predecessor or a successor.
type moveKind uint8

const (
	joinNeighbour      moveKind = iota // the task goes to a neighbour's processor, which makes their edge free
	leaveWithNeighbour                 // the task and a neighbour go to a random processor together
	changeProcessor                    // the task goes to a random processor
	swapProcessors                     // the task and a random other trade processors
	reorder                            // the task only changes its place in the order
)

// moveKinds is drawn from evenly, so a kind that is listed twice is twice as likely. The mix is a choice.
var moveKinds = [...]moveKind{
	joinNeighbour, joinNeighbour,
	leaveWithNeighbour,
	changeProcessor, changeProcessor,
	swapProcessors, swapProcessors,
	reorder,
}

// undoRecord is where the two tasks of a move were before it.
type undoRecord struct {
	task, position, processor int
	other, otherProcessor     int
}

// move makes one random change. Half of those that change a processor change the task's place in the order too.
func (a *annealer) move() undoRecord {
	task := a.random.IntN(a.Tasks())
	other := a.random.IntN(a.Tasks())
	kind := moveKinds[a.random.IntN(len(moveKinds))]
	neighbours := a.Preds[task]
	if a.random.IntN(2) == 1 {
		neighbours = a.Succs[task]
	}
	if len(neighbours) > 0 && (kind == joinNeighbour || kind == leaveWithNeighbour) {
		other = neighbours[a.random.IntN(len(neighbours))].Task
	}
	before := undoRecord{
		task:           task,
		position:       a.position[task],
		processor:      a.processor[task],
		other:          other,
		otherProcessor: a.processor[other],
	}

	switch kind {
	case joinNeighbour:
		a.processor[task] = before.otherProcessor
	case leaveWithNeighbour:
		a.processor[task] = a.random.IntN(a.Processors())
		a.processor[other] = a.processor[task]
	case changeProcessor:
		a.processor[task] = a.random.IntN(a.Processors())
	case swapProcessors:
		a.processor[task] = before.otherProcessor
		a.processor[other] = before.processor
	}
	if kind == reorder || a.random.IntN(2) == 0 {
		a.shift(task, a.randomPosition(task))
	}
	return before
}

func (a *annealer) undo(before undoRecord) {
	a.processor[before.other] = before.otherProcessor
	a.processor[before.task] = before.processor
	a.shift(before.task, before.position)
}

// randomPosition draws a place in the order after the task's predecessors and before its successors.
func (a *annealer) randomPosition(task int) int {
	first := 0
	for _, edge := range a.Preds[task] {
		first = max(first, a.position[edge.Task]+1)
	}
	last := a.Tasks() - 1
	for _, edge := range a.Succs[task] {
		last = min(last, a.position[edge.Task]-1)
	}
	return first + a.random.IntN(last-first+1)
}

// shift moves a task to a position. The tasks that it passes close up behind it.
func (a *annealer) shift(task, to int) {
	step := cmp.Compare(to, a.position[task])
	for at := a.position[task]; at != to; at += step {
		a.order[at] = a.order[at+step]
		a.position[a.order[at]] = at
	}
	a.order[to] = task
	a.position[task] = to
}
