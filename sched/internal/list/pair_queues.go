package list

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/meter"
	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/sched/internal/core"
)

// pairQueues finds the best pair of a ready task and a processor, without a look at every pair.
//
// A task starts on a processor when its inputs are there, or when that is free. In the first case its score is fixed.
// In the second it moves with that of all other such tasks, so their order stays. Each processor has a queue for each case,
// and its best task is the first of one of them.
type pairQueues struct {
	builder *core.Builder
	score   pairScore
	levels  []float64

	waitingForInputs, waitingForProcessor []*priority.Queue[pair] // by processor

	// queued has the tasks that the queues were given, as they became ready. Placed ones leave a queue once they are its first.
	queued   []int
	isPlaced []bool // by task
	ready    int
}

// pair is a ready task in the queue of a processor.
type pair struct {
	score     float64
	dataReady float64
	turn      int // its index in queued
}

func newPairQueues(b *core.Builder, levels []float64, score pairScore) *pairQueues {
	q := &pairQueues{builder: b, score: score, levels: levels, isPlaced: make([]bool, b.Tasks())}
	for range b.Problem.Processors() {
		q.waitingForInputs = append(q.waitingForInputs, priority.NewQueue(q.compare))
		q.waitingForProcessor = append(q.waitingForProcessor, priority.NewQueue(q.compare))
	}
	return q
}

// compare puts the least score first. Ties go to the higher static level, and then to the task that was ready first.
func (q *pairQueues) compare(a, b pair) int {
	if a.score != b.score {
		return cmp.Compare(a.score, b.score)
	}
	return cmp.Or(cmp.Compare(q.levels[q.queued[b.turn]], q.levels[q.queued[a.turn]]), a.turn-b.turn)
}

func (q *pairQueues) add(task int) {
	meter.Add(1)
	q.queued = append(q.queued, task)
	q.ready++
	for processor := range q.waitingForInputs {
		q.enqueue(pair{dataReady: q.builder.DataReady(task, processor), turn: len(q.queued) - 1}, processor)
	}
}

func (q *pairQueues) enqueue(p pair, processor int) {
	task := q.queued[p.turn]
	if p.dataReady > q.builder.Free[processor] {
		p.score = q.score(task, processor, p.dataReady)
		q.waitingForInputs[processor].Add(p)
	} else {
		p.score = q.score(task, processor, 0)
		q.waitingForProcessor[processor].Add(p)
	}
}

// placeBest appends the best task to its processor. Of equal processors it takes the first.
func (q *pairQueues) placeBest() {
	meter.Add(1)
	var best pair
	bestProcessor := -1
	for processor, free := range q.builder.Free {
		q.update(processor)
		for _, queue := range [...]*priority.Queue[pair]{q.waitingForInputs[processor], q.waitingForProcessor[processor]} {
			if queue.Len() == 0 {
				continue
			}
			first := queue.First()
			first.score = q.score(q.queued[first.turn], processor, max(first.dataReady, free))
			if bestProcessor < 0 || q.compare(first, best) < 0 {
				best, bestProcessor = first, processor
			}
		}
	}

	task := q.queued[best.turn]
	q.builder.Place(task, q.builder.FirstSlotOn(task, bestProcessor))
	q.isPlaced[task] = true
	q.ready--
}

// update brings tasks to the front of a processor's queues that still belong there.
func (q *pairQueues) update(processor int) {
	for queue := q.waitingForInputs[processor]; queue.Len() > 0; {
		first := queue.First()
		isPlaced := q.isPlaced[q.queued[first.turn]]
		if !isPlaced && first.dataReady > q.builder.Free[processor] {
			break
		}
		queue.Next()
		if !isPlaced {
			q.enqueue(first, processor)
		}
	}
	for queue := q.waitingForProcessor[processor]; queue.Len() > 0 && q.isPlaced[q.queued[queue.First().turn]]; {
		queue.Next()
	}
	for _, queue := range [...]*priority.Queue[pair]{q.waitingForInputs[processor], q.waitingForProcessor[processor]} {
		if queue.Len() > 2*q.ready { // so that placed tasks never take most of the memory
			queue.DeleteFunc(func(p pair) bool { return q.isPlaced[q.queued[p.turn]] })
		}
	}
}

// unplaced returns the tasks that are still ready.
func (q *pairQueues) unplaced() []int {
	return slices.DeleteFunc(slices.Clone(q.queued), func(task int) bool { return q.isPlaced[task] })
}
