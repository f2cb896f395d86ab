package mold

import "slices"

// These two were chosen by trial, on other graphs than those of docs/benchmarks.md.
const (
	// criticalChance is how often the task that moves is one of the critical chain.
	criticalChance = 0.8
	// meanStepShare is the mean size of a move, against the processors that the task has.
	meanStepShare = 0.3
)

// partnerDraws is how many random tasks are looked at for one that runs beside the task that moves. It is a judgement.
const partnerDraws = 16

// undoRecord is what a task had before a move.
type undoRecord struct {
	task  int
	count int32
	time  float64
}

// move grows or shrinks a task, and appends what it changed.
// Processors must come from somewhere, so half the time a task that runs beside it does the opposite.
func (c *climber) move(changes []undoRecord) []undoRecord {
	task := c.random.IntN(c.tasks)
	if c.random.Float64() < criticalChance {
		task = c.criticalChain[c.random.IntN(len(c.criticalChain))]
	}

	before := c.current.count[task]
	step := 1 + int32(float64(before)*meanStepShare*c.random.ExpFloat64())
	if c.random.IntN(2) == 0 {
		step = -step
	}
	changes = c.resize(changes, task, step)
	if len(changes) == 0 || c.random.IntN(2) == 0 {
		return changes
	}

	for range partnerDraws {
		other := c.random.IntN(c.tasks)
		runsBeside := c.currentStart[other] < c.currentFinish[task] && c.currentFinish[other] >= c.currentStart[task]
		if other != task && runsBeside {
			return c.resize(changes, other, before-c.current.count[task])
		}
	}
	return changes
}

// resize changes a task's count by at least a step, to one that pays, or else as far as there is one.
func (c *climber) resize(changes []undoRecord, task int, step int32) []undoRecord {
	choices := c.choices[task]
	count := c.current.count[task]

	byCount := func(candidate choice, wanted int32) int { return int(candidate.count - wanted) }
	at, isExact := slices.BinarySearchFunc(choices, count+step, byCount)
	if !isExact && step < 0 {
		at--
	}
	next := choices[min(max(at, 0), len(choices)-1)]
	if next.count == count {
		return changes
	}

	changes = append(changes, undoRecord{task: task, count: count, time: c.current.time[task]})
	c.current.set(task, next.count, next.time)
	return changes
}

func (c *climber) undo(changes []undoRecord) {
	for _, before := range slices.Backward(changes) {
		c.current.set(before.task, before.count, before.time)
	}
}
