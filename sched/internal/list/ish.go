package list

import (
	"context"

	"github.com/pathtune/pathtune/internal/base/meter"
	"github.com/pathtune/pathtune/sched/internal/core"
)

// ISH is the Insertion Scheduling Heuristic of Kruatrachue and Lewis, "Grain Size Determination for Parallel Processing".
//
// A task that waits for its input leaves its processor idle, and less urgent tasks can use that time:
//
//  1. Choose a task and its slot as HLFET does.
//  2. Fill the idle time before the slot with ready tasks that fit, and could do no better elsewhere.
//  3. Place the task.
//
// Once the context ends, it leaves out step 2.
func ISH(ctx context.Context, p *core.Problem, _ uint64) core.Result {
	b := core.NewBuilder(p, core.Append)
	ready := newReadyQueue(b, highestFirst(staticLevels(p)))
	for ctx.Err() == nil && ready.hasTasks() {
		task := ready.Next()
		slot := b.BestSlot(task)
		fillBefore(ctx, b, ready, slot)
		b.Place(task, slot)
	}
	return ready.placeAll(ctx, b.BestSlot)
}

func fillBefore(ctx context.Context, b *core.Builder, ready readyQueue, slot core.Slot) {
	var passedOver []int
	for slot.Start > b.Free[slot.Processor] && ctx.Err() == nil && ready.hasTasks() {
		if b.Demands != nil && len(passedOver) == maxCandidates {
			break
		}
		filler := ready.Next()
		here := b.FirstSlotOn(filler, slot.Processor)
		if here.Finish <= slot.Start && here.Finish <= b.BestSlot(filler).Finish {
			b.Place(filler, here)
		} else {
			passedOver = append(passedOver, filler)
		}
	}
	meter.Add(len(passedOver))
	for _, task := range passedOver {
		ready.Add(task)
	}
}
