package list

import (
	"cmp"

	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/sched/internal/core"
)

// queue gives the ready task that compares first. Ties go to the lower number.
type queue struct{ *priority.Queue[int] }

func newQueue(compare func(a, b int) int) queue {
	return queue{priority.NewQueue(func(a, b int) int { return cmp.Or(compare(a, b), a-b) })}
}

// next takes in the board's newly ready tasks, and returns the first of all, or false when there is none.
func (q queue) next(b *core.Board) (int, bool) {
	for _, task := range b.NewlyReady {
		q.Add(task)
	}
	if b.NewlyReady = b.NewlyReady[:0]; q.Len() == 0 {
		return 0, false
	}
	return q.Next(), true
}
