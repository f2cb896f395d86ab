package core

import (
	"math"

	"github.com/pathtune/pathtune/internal/base/meter"
)

// Builder is a schedule under construction. Each task is placed once, after all its predecessors.
// It gives a task all of its Demands, so an algorithm that uses it need not know of them.
type Builder struct {
	*Problem
	Result
	Finish []float64 // by task
	Free   []float64 // by processor: when its last task ends
	// NewlyReady collects the tasks whose last predecessor has been placed. The algorithm empties it.
	NewlyReady []int
	Unplaced   int

	unplacedPreds []int     // by task
	idle          []gapTree // by processor; nil if tasks are only appended
	room          *room     // nil if the problem has no Demands
}

// Slot is where a task could run.
type Slot struct {
	Processor     int
	Start, Finish float64
	gap           *gap // nil if the slot is after the processor's last task
}

// Policy says where on a processor a task may go.
type Policy int

// The policies.
const (
	Append Policy = iota // only after its last task
	Insert               // also into an idle stretch before that
)

// NewBuilder starts an empty schedule.
func NewBuilder(p *Problem, policy Policy) *Builder {
	meter.Add(p.Tasks())
	b := &Builder{
		Problem:       p,
		Result:        Result{Processor: make([]int, p.Tasks()), Start: make([]float64, p.Tasks())},
		Finish:        make([]float64, p.Tasks()),
		Free:          make([]float64, p.Processors()),
		Unplaced:      p.Tasks(),
		unplacedPreds: make([]int, p.Tasks()),
	}
	if policy == Insert {
		b.idle = make([]gapTree, p.Processors())
	}
	if p.Demands != nil {
		b.room = newRoom(p)
		b.Result.Processors = make([][]int, p.Tasks())
		b.Result.Finish = b.Finish
	}
	for task, preds := range p.Preds {
		b.unplacedPreds[task] = len(preds)
		if len(preds) == 0 {
			b.NewlyReady = append(b.NewlyReady, task)
		}
	}
	return b
}

// DataReady returns when a task's last input would arrive on a processor.
func (b *Builder) DataReady(task, processor int) (ready float64) {
	for _, edge := range b.Preds[task] {
		arrival := b.Finish[edge.Task] + b.Transfer(edge.Volume, b.Processor[edge.Task], processor)
		if arrival > ready {
			ready = arrival
		}
	}
	return ready
}

// FirstSlotOn returns a task's first slot on a processor. It is at an Infinite time if that is not of the task's host,
// or if the task needs more processors than are as fast as that one.
func (b *Builder) FirstSlotOn(task, processor int) Slot {
	if b.room != nil {
		return b.firstSlotWithDemands(task, processor)
	}
	return b.slotOn(processor, b.DataReady(task, processor), b.Cost(task, processor))
}

// slotOn looks at that one processor alone.
func (b *Builder) slotOn(processor int, ready, cost float64) Slot {
	slot := Slot{Processor: processor, Start: max(ready, b.Free[processor])}
	if b.idle != nil && ready < slot.Start {
		slot.gap = b.idle[processor].root.firstFit(ready, cost)
		if slot.gap != nil {
			slot.Start = max(ready, slot.gap.from)
		}
	}
	slot.Finish = slot.Start + cost
	return slot
}

// BestSlot returns the slot in which a task finishes first. On equal processors it also starts first there.
func (b *Builder) BestSlot(task int) Slot {
	if b.room != nil {
		return b.bestSlotWithDemands(task)
	}
	best := Slot{Finish: math.Inf(1)}
	for processor := range b.Free {
		slot := b.slotOn(processor, b.DataReady(task, processor), b.Cost(task, processor))
		if slot.Finish < best.Finish {
			best = slot
		}
	}
	return best
}

// Place puts a task in a slot that was found since the last placement. Under Append, tasks that end before it may have come between.
func (b *Builder) Place(task int, slot Slot) {
	b.occupy(slot)
	if b.room != nil {
		b.takeDemands(task, slot)
	}
	b.note(task, slot)
}

// note enters a task's slot in the result, and finds the tasks that it makes ready.
func (b *Builder) note(task int, slot Slot) {
	b.Unplaced--
	b.Processor[task] = slot.Processor
	b.Start[task] = slot.Start
	b.Finish[task] = slot.Finish
	b.Makespan = max(b.Makespan, slot.Finish)

	for _, edge := range b.Succs[task] {
		b.unplacedPreds[edge.Task]--
		if b.unplacedPreds[edge.Task] == 0 {
			b.NewlyReady = append(b.NewlyReady, edge.Task)
		}
	}
}

func (b *Builder) occupy(slot Slot) {
	processor := slot.Processor
	if slot.gap != nil {
		b.idle[processor].fill(slot.gap, slot.Start, slot.Finish)
	} else if b.idle != nil {
		b.idle[processor].add(b.Free[processor], slot.Start)
	}
	b.Free[processor] = max(b.Free[processor], slot.Finish)
}

// InOrder builds the schedule that runs the tasks in the given order, each as early as it can on its processor.
func InOrder(p *Problem, order, processorOf []int) Result {
	b := NewBuilder(p, Append)
	for _, task := range order {
		b.Place(task, b.FirstSlotOn(task, processorOf[task]))
	}
	return b.Result
}
