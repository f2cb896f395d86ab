package list

import (
	"cmp"
	"context"

	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/sched/internal/core"
)

// mostProbesAfterEnd limits the tasks, times the processors, that still get their best slots once the context has ended.
// It is a judgement: at most a tenth of a second.
const mostProbesAfterEnd = 1 << 20

// byPriority takes the ready tasks in the order of compare, and puts each in the slot that is chosen for it.
func byPriority(ctx context.Context, b *core.Builder, compare func(a, b int) int, chooseSlot func(task int) core.Slot) core.Result {
	return newReadyQueue(b, compare).placeAll(ctx, chooseSlot)
}

// placeAll completes the schedule. If the context ends with much left to do, it makes haste.
func (q readyQueue) placeAll(ctx context.Context, chooseSlot func(task int) core.Slot) core.Result {
	b := q.builder
	for q.hasTasks() {
		if b.Unplaced*b.Problem.Processors() > mostProbesAfterEnd && ctx.Err() != nil {
			return q.placeInHaste()
		}
		task := q.Next()
		b.Place(task, chooseSlot(task))
	}
	return b.Result
}

func (q readyQueue) placeInHaste() core.Result {
	haste := q.builder.InHaste()
	for q.hasTasks() {
		haste.Place(q.Next())
	}
	return q.builder.Result
}

// highestFirst orders tasks by falling value.
func highestFirst(values []float64) func(a, b int) int {
	return func(a, b int) int { return cmp.Compare(values[b], values[a]) }
}

func staticLevels(p *core.Problem) []float64 { return p.BottomLevels(p.Means().WithoutEdges()) }

// readyQueue gives the ready task that compares first. Ties go to the lower number.
type readyQueue struct {
	*priority.Queue[int]
	builder *core.Builder
}

func newReadyQueue(builder *core.Builder, compare func(a, b int) int) readyQueue {
	withTies := func(a, b int) int { return cmp.Or(compare(a, b), a-b) }
	return readyQueue{priority.NewQueue(withTies), builder}
}

// hasTasks takes in the tasks that have become ready, and reports whether there are any. It must come before each Next.
func (q readyQueue) hasTasks() bool {
	for _, task := range q.builder.NewlyReady {
		q.Add(task)
	}
	q.builder.NewlyReady = q.builder.NewlyReady[:0]
	return q.Len() > 0
}
