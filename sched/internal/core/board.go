package core

import "math"

// Board is a schedule under construction. A task is placed once, after all its predecessors.
type Board struct {
	*Problem
	Result
	Finish []float64
	Free   []float64 // by processor: when its last task ends
	// NewlyReady collects the tasks whose last predecessor has been placed. The algorithm empties it.
	NewlyReady []int

	waitingFor []int
	gaps       []gaps // nil if tasks are only appended
}

// Slot is where a task could run.
type Slot struct {
	Processor     int
	Start, Finish float64
	gap           *gap
}

// NewBoard starts an empty schedule. With insertion, tasks may go into idle stretches before a processor's last task.
func NewBoard(p *Problem, insertion bool) *Board {
	n := p.Tasks()
	b := &Board{
		Problem: p, Result: Result{Processor: make([]int, n), Start: make([]float64, n)},
		Finish: make([]float64, n), Free: make([]float64, p.Processors()), waitingFor: make([]int, n),
	}
	if insertion {
		b.gaps = make([]gaps, p.Processors())
	}
	for task, preds := range p.Preds {
		if b.waitingFor[task] = len(preds); len(preds) == 0 {
			b.NewlyReady = append(b.NewlyReady, task)
		}
	}
	return b
}

// DataReady returns when a task's last input would arrive on a processor.
func (b *Board) DataReady(task, processor int) (ready float64) {
	for _, edge := range b.Preds[task] {
		if arrival := b.Finish[edge.Task] + b.Transfer(edge.Volume, b.Processor[edge.Task], processor); arrival > ready {
			ready = arrival
		}
	}
	return ready
}

// Earliest returns a task's first slot on a processor.
func (b *Board) Earliest(task, processor int) Slot {
	ready, cost := b.DataReady(task, processor), b.Cost(task, processor)
	slot := Slot{Processor: processor, Start: max(ready, b.Free[processor])}
	if b.gaps != nil && ready < slot.Start {
		if slot.gap = b.gaps[processor].root.first(ready, cost); slot.gap != nil {
			slot.Start = max(ready, slot.gap.from)
		}
	}
	slot.Finish = slot.Start + cost
	return slot
}

// Soonest returns the slot in which a task finishes first. On equal processors it also starts first there.
func (b *Board) Soonest(task int) Slot {
	best := Slot{Finish: math.Inf(1)}
	for processor := range b.Free {
		if slot := b.Earliest(task, processor); slot.Finish < best.Finish {
			best = slot
		}
	}
	return best
}

// Place puts a task in a slot that was found since the last placement on that processor.
func (b *Board) Place(task int, slot Slot) {
	p := slot.Processor
	if slot.gap != nil {
		b.gaps[p].fill(slot.gap, slot.Start, slot.Finish)
	} else if b.gaps != nil {
		b.gaps[p].add(b.Free[p], slot.Start)
	}
	b.Processor[task], b.Start[task], b.Finish[task] = p, slot.Start, slot.Finish
	b.Free[p], b.Makespan = max(b.Free[p], slot.Finish), max(b.Makespan, slot.Finish)
	for _, edge := range b.Succs[task] {
		if b.waitingFor[edge.Task]--; b.waitingFor[edge.Task] == 0 {
			b.NewlyReady = append(b.NewlyReady, edge.Task)
		}
	}
}

// Replay builds the schedule that runs the tasks in the given order, each as early as it can on its processor.
func Replay(p *Problem, order, processors []int) Result {
	b := NewBoard(p, false)
	for _, task := range order {
		b.Place(task, b.Earliest(task, processors[task]))
	}
	return b.Result
}
