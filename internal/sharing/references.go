package sharing

// The reference heuristics, which the paper takes from Casanova, Legrand, Zagorodnov and Berman, "Heuristics for Scheduling
// Parameter Sweep Applications in Grid Environments". They differ only in what makes a task urgent:
//
//  1. Work out when each remaining task would end on each worker, if it went next.
//  2. Put the most urgent task where it ends first, and go on with step 1.

import (
	"context"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/meter"
)

// minMin takes the task that can end first.
func minMin(ctx context.Context, p *Problem) Schedule {
	return byTwoBestEnds(ctx, p, func(best, _ float64) float64 { return -best })
}

// maxMin takes the task whose best end is latest, so that no long one is left for last.
func maxMin(ctx context.Context, p *Problem) Schedule {
	return byTwoBestEnds(ctx, p, func(best, _ float64) float64 { return best })
}

// sufferage takes the task that would suffer most if it lost its best worker.
func sufferage(ctx context.Context, p *Problem) Schedule {
	return byTwoBestEnds(ctx, p, func(best, second float64) float64 { return second - best })
}

// byUrgency is the loop of all five. weigh sets the urgency of each remaining task. Ties go to the first task and worker.
// Once the context ends, the tasks are taken as they come.
func (b *builder) byUrgency(ctx context.Context, weigh func(remaining []int32, urgency []float64)) Schedule {
	remaining := sequence[int32](len(b.Work))
	urgency := make([]float64, len(b.Work))
	for len(remaining) > 0 && ctx.Err() == nil {
		meter.Add(len(remaining))
		urgency = urgency[:len(remaining)]
		weigh(remaining, urgency)

		mostUrgent := 0
		for i, value := range urgency {
			if value > urgency[mostUrgent] {
				mostUrgent = i
			}
		}
		b.assignToEarliest(remaining[mostUrgent])
		remaining = slices.Delete(remaining, mostUrgent, mostUrgent+1)
	}

	for _, task := range remaining {
		b.assignToEarliest(task)
	}
	return b.Schedule
}

func (b *builder) assignToEarliest(task int32) {
	best := 0
	earliest := math.Inf(1)
	for worker := range b.workers {
		if end := b.completion(&b.workers[worker], task); end < earliest {
			best, earliest = worker, end
		}
	}
	b.assign(task, best)
}

// twoBest has the bits of a task's two earliest ends. As integers they are in the same order, and compare without a branch.
type twoBest struct{ best, second uint64 }

func byTwoBestEnds(ctx context.Context, p *Problem, urgencyOf func(best, second float64) float64) Schedule {
	b := newBuilder(p)
	ends := make([]twoBest, len(p.Work))
	return b.byUrgency(ctx, func(remaining []int32, urgency []float64) {
		b.findTwoBest(remaining, ends)
		for i, two := range ends[:len(remaining)] {
			if len(b.workers) == 1 {
				two.second = two.best
			}
			urgency[i] = urgencyOf(math.Float64frombits(two.best), math.Float64frombits(two.second))
		}
	})
}

// findTwoBest goes worker by worker, so that it reads memory in order.
func (b *builder) findTwoBest(tasks []int32, ends []twoBest) {
	ends = ends[:len(tasks)]
	none := math.Float64bits(math.MaxFloat64)
	for i := range ends {
		ends[i] = twoBest{best: none, second: none}
	}

	for worker := range b.workers {
		w := &b.workers[worker]
		for i, task := range tasks {
			end := math.Float64bits(b.completion(w, task))
			two := ends[i]
			ends[i] = twoBest{best: min(two.best, end), second: min(two.second, max(two.best, end))}
		}
	}
}

// sequence returns the numbers from 0 to below count.
func sequence[T int | int32 | uint16](count int) []T {
	numbers := make([]T, count)
	for i := range numbers {
		numbers[i] = T(i)
	}
	return numbers
}
