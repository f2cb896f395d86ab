package list

import (
	"context"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// maxPairs bounds the ready tasks times the processors, and so the memory, to some hundred megabytes.
const maxPairs = 1 << 23

// pairScore rates starting a task on a processor at some time. Lower is better. It must be that time plus something fixed.
type pairScore func(task, processor int, start float64) float64

// byPairs places, again and again, the ready task and the processor with the least score. Ties go to the higher static level.
// Once the context ends, or with too many pairs, the rest are placed as HLFET would.
func byPairs(ctx context.Context, p *core.Problem, levels []float64, score pairScore) core.Result {
	b := core.NewBuilder(p, core.Append)
	if p.Demands != nil {
		return byBestSlots(ctx, b, levels, score)
	}

	queues := newPairQueues(b, levels, score)
	for ctx.Err() == nil {
		pairs := (queues.ready + len(b.NewlyReady)) * p.Processors()
		if pairs == 0 || pairs > maxPairs {
			break
		}
		if len(b.NewlyReady) > 0 {
			queues.add(b.NewlyReady[0])
			b.NewlyReady = b.NewlyReady[1:]
		} else {
			queues.placeBest()
		}
	}

	b.NewlyReady = append(b.NewlyReady, queues.unplaced()...)
	return byPriority(ctx, b, highestFirst(levels), b.BestSlot)
}

// maxCandidates is how many of the most urgent ready tasks are weighed in one step, where tasks have demands.
// It is a choice: each then costs a search over all processors and resources, and no longer one comparison.
const maxCandidates = 64

// byBestSlots is byPairs where a start hangs on more than one processor. Each candidate competes with its best slot.
func byBestSlots(ctx context.Context, b *core.Builder, levels []float64, score pairScore) core.Result {
	ready := newReadyQueue(b, highestFirst(levels))
	var passedOver []int
	for ctx.Err() == nil && ready.hasTasks() {
		task := ready.Next()
		slot := b.BestSlot(task)
		for len(passedOver) < maxCandidates-1 && ready.hasTasks() {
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
	return ready.placeAll(ctx, b.BestSlot)
}
