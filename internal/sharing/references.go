package sharing

import (
	"context"
	"math"
	"slices"
)

// References weigh every remaining task on every worker at each step. The most urgent goes where it ends first.
var References = []Heuristic{
	{"min-min", reference(func(best, _ float64) float64 { return -best })},
	{"max-min", reference(func(best, _ float64) float64 { return best })},
	{"sufferage", reference(func(best, second float64) float64 { return second - best })},
	{"sufferage-ii", toTheJump(false)},
	{"sufferage-x", toTheJump(true)},
}

// urgencyFunc sets that of each remaining task.
type urgencyFunc func(remaining []int32, urgency []float64)

// inTurn schedules by urgency, ties going to the first task and worker. Once the context ends, it takes the tasks as they come.
func (b *board) inTurn(ctx context.Context, weigh urgencyFunc) Schedule {
	remaining, urgency := make([]int32, len(b.Work)), make([]float64, len(b.Work))
	for task := range remaining {
		remaining[task] = int32(task)
	}
	for len(remaining) > 0 && ctx.Err() == nil {
		weigh(remaining, urgency[:len(remaining)])
		most := 0
		for i, u := range urgency[:len(remaining)] {
			if u > urgency[most] {
				most = i
			}
		}
		b.assignToEarliest(remaining[most])
		remaining = slices.Delete(remaining, most, most+1)
	}
	for _, task := range remaining {
		b.assignToEarliest(task)
	}
	return b.Schedule
}

func (b *board) assignToEarliest(task int32) {
	best, earliest := 0, math.Inf(1)
	for i := range b.workers {
		if time := b.completion(&b.workers[i], task); time < earliest {
			best, earliest = i, time
		}
	}
	b.assign(task, best)
}

// reference goes worker by worker, so that it reads memory in order and needs no branch.
func reference(urgencyOf func(best, second float64) float64) func(context.Context, *Problem) Schedule {
	return func(ctx context.Context, p *Problem) Schedule {
		b, earliest := p.newBoard(), make([][2]uint64, len(p.Work))
		return b.inTurn(ctx, func(remaining []int32, urgency []float64) {
			earliest := earliest[:len(remaining)]
			for i := range earliest {
				earliest[i] = [2]uint64{math.Float64bits(math.MaxFloat64), math.Float64bits(math.MaxFloat64)}
			}
			for index := range b.workers {
				w := &b.workers[index]
				for i, task := range remaining {
					time, two := math.Float64bits(b.completion(w, task)), &earliest[i]
					two[0], two[1] = min(two[0], time), min(two[1], max(two[0], time))
				}
			}
			for i, two := range earliest {
				urgency[i] = urgencyOf(math.Float64frombits(two[0]), math.Float64frombits(two[min(1, len(b.workers)-1)]))
			}
		})
	}
}

// toTheJump measures a task's loss up to the first marked jump in its sorted completion times, or in its clusters' best.
func toTheJump(byCluster bool) func(context.Context, *Problem) Schedule {
	return func(ctx context.Context, p *Problem) Schedule {
		b, cluster, count := p.newBoard(), p.Cluster, len(p.Speed)
		if byCluster && cluster != nil {
			count = slices.Max(cluster) + 1
		} else {
			cluster = identity[int](count)
		}
		// Each task keeps its last order, which is then nearly right.
		orders, times, sorted := slices.Repeat(identity[uint16](count), len(p.Work)), make([]float64, count), make([]float64, count)
		return b.inTurn(ctx, func(remaining []int32, urgency []float64) {
			for i, task := range remaining {
				for c := range times {
					times[c] = math.MaxFloat64
				}
				for index, c := range cluster {
					if time := b.completion(&b.workers[index], task); time < times[c] {
						times[c] = time
					}
				}
				order := orders[int(task)*count:][:count]
				for at, c := range order {
					for ; at > 0 && sorted[at-1] > times[c]; at-- {
						sorted[at], order[at] = sorted[at-1], order[at-1]
					}
					sorted[at], order[at] = times[c], c
				}
				urgency[i] = lossToJump(sorted)
			}
		})
	}
}

func identity[T int | int32 | uint16](count int) []T {
	list := make([]T, count)
	for i := range list {
		list[i] = T(i)
	}
	return list
}

// lossToJump takes a gap to be marked if it is a deviation above their mean. Without one, the first gap counts.
func lossToJump(sorted []float64) float64 {
	gaps := float64(len(sorted) - 1)
	if gaps == 0 {
		return 0
	}
	mean, squares := (sorted[len(sorted)-1]-sorted[0])/gaps, 0.0
	for i, time := range sorted[1:] {
		squares += float64((time - sorted[i] - mean) * (time - sorted[i] - mean))
	}
	marked := (mean + math.Sqrt(squares/gaps)) * (1 + 1e-9)
	for i, time := range sorted[1:] {
		if time-sorted[i] > marked {
			return time - sorted[0]
		}
	}
	return sorted[1] - sorted[0]
}
