package list

import (
	"container/heap"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// queue gives the ready task that compares first. Ties go to the lower number.
type queue struct {
	tasks   []int
	compare func(a, b int) int
}

func (q *queue) Len() int      { return len(q.tasks) }
func (q *queue) Swap(i, j int) { q.tasks[i], q.tasks[j] = q.tasks[j], q.tasks[i] }
func (q *queue) Push(task any) { q.tasks = append(q.tasks, task.(int)) }

func (q *queue) Pop() any {
	last := q.tasks[len(q.tasks)-1]
	q.tasks = q.tasks[:len(q.tasks)-1]
	return last
}

func (q *queue) Less(i, j int) bool {
	order := q.compare(q.tasks[i], q.tasks[j])
	return order < 0 || order == 0 && q.tasks[i] < q.tasks[j]
}

// next takes in the board's newly ready tasks, and returns the first of all, or false when there is none.
func (q *queue) next(b *core.Board) (int, bool) {
	for _, task := range b.NewlyReady {
		heap.Push(q, task)
	}
	if b.NewlyReady = b.NewlyReady[:0]; len(q.tasks) == 0 {
		return 0, false
	}
	return heap.Pop(q).(int), true
}
