package list

import (
	"context"
	"math"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// maxPairs bounds the ready tasks times the processors, and so the memory. With that many, each placement takes a tenth of a second.
const maxPairs = 1 << 25

// pairScore rates starting a task on a processor at some time. Lower is better.
type pairScore func(task, processor int, start float64) float64

// readyTask keeps when a task's inputs would be on each processor, which no later placement changes.
type readyTask struct {
	task      int
	dataReady []float64
}

// byPairs places, again and again, the ready task and the processor with the least score. Ties go to the higher static level.
// Each step takes time in the number of pairs. So once the context ends, or with too many, the rest are placed as HLFET would.
func byPairs(ctx context.Context, p *core.Problem, levels []float64, score pairScore) core.Result {
	b := core.NewBuilder(p, core.Append)
	if p.Demands != nil {
		return byBestSlots(ctx, b, levels, score)
	}

	var ready []readyTask
	for ctx.Err() == nil {
		pairs := (len(ready) + len(b.NewlyReady)) * p.Processors()
		if pairs == 0 || pairs > maxPairs {
			break
		}
		for _, task := range b.NewlyReady {
			ready = append(ready, newReadyTask(b, task))
		}
		b.NewlyReady = b.NewlyReady[:0]

		index, processor := bestPair(b, ready, levels, score)
		task := ready[index].task
		b.Place(task, b.FirstSlotOn(task, processor))
		ready = slices.Delete(ready, index, index+1)
	}

	for _, left := range ready {
		b.NewlyReady = append(b.NewlyReady, left.task)
	}
	return byPriority(b, highestFirst(levels), b.BestSlot)
}

func newReadyTask(b *core.Builder, task int) readyTask {
	dataReady := make([]float64, b.Problem.Processors())
	for processor := range dataReady {
		dataReady[processor] = b.DataReady(task, processor)
	}
	return readyTask{task, dataReady}
}

// bestPair returns an index into ready, and a processor.
func bestPair(b *core.Builder, ready []readyTask, levels []float64, score pairScore) (best, bestProcessor int) {
	least := math.Inf(1)
	for i, candidate := range ready {
		for processor, dataReady := range candidate.dataReady {
			value := score(candidate.task, processor, max(dataReady, b.Free[processor]))
			if value < least || value == least && levels[candidate.task] > levels[ready[best].task] {
				best, bestProcessor = i, processor
				least = value
			}
		}
	}
	return best, bestProcessor
}

// maxCandidates is how many of the most urgent ready tasks are weighed in one step, where tasks have demands.
// It is a choice: each then costs a search over all processors and resources, and no longer one comparison.
const maxCandidates = 64

// byBestSlots is byPairs where a start hangs on more than one processor. Each candidate competes with its best slot.
func byBestSlots(ctx context.Context, b *core.Builder, levels []float64, score pairScore) core.Result {
	ready := newReadyQueue(b, highestFirst(levels))
	var passedOver []int
	for ready.hasTasks() {
		task := ready.Next()
		slot := b.BestSlot(task)
		for len(passedOver) < maxCandidates-1 && ctx.Err() == nil && ready.hasTasks() {
			rival := ready.Next()
			offered := b.BestSlot(rival)
			if score(rival, offered.Processor, offered.Start) < score(task, slot.Processor, slot.Start) {
				task, rival = rival, task
				slot = offered
			}
			passedOver = append(passedOver, rival)
		}

		b.Place(task, slot)
		for _, rival := range passedOver {
			ready.Add(rival)
		}
		passedOver = passedOver[:0]
	}
	return b.Result
}
