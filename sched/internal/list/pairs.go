package list

import (
	"context"
	"math"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// mostPairs bounds the memory. With that many, each placement takes a tenth of a second.
const mostPairs = 1 << 25

// byPairs places, again and again, the ready task and the processor with the least score. Ties go to the higher static level.
// That takes time in the number of ready tasks; once the context ends, or with too many pairs, the rest are placed as hlfet would.
func byPairs(ctx context.Context, p *core.Problem, levels []float64, score func(task, processor int, start float64) float64) core.Result {
	type candidate struct {
		task      int
		dataReady []float64
	}
	b := core.NewBoard(p, false)
	var ready []candidate
	for ctx.Err() == nil && len(ready)+len(b.NewlyReady) > 0 {
		if (len(ready)+len(b.NewlyReady))*p.Processors() > mostPairs {
			break
		}
		for _, task := range b.NewlyReady {
			c := candidate{task, make([]float64, p.Processors())}
			for processor := range c.dataReady {
				c.dataReady[processor] = b.DataReady(task, processor)
			}
			ready = append(ready, c)
		}
		b.NewlyReady = b.NewlyReady[:0]
		best, where, least := 0, 0, math.Inf(1)
		for i, c := range ready {
			for processor, dataReady := range c.dataReady {
				value := score(c.task, processor, max(dataReady, b.Free[processor]))
				if value < least || value == least && levels[c.task] > levels[ready[best].task] {
					best, where, least = i, processor, value
				}
			}
		}
		b.Place(ready[best].task, b.Earliest(ready[best].task, where))
		ready = slices.Delete(ready, best, best+1)
	}
	for _, c := range ready {
		b.NewlyReady = append(b.NewlyReady, c.task)
	}
	return byPriority(b, highestFirst(levels), b.Soonest)
}

func etf(ctx context.Context, p *core.Problem, _ uint64) core.Result {
	return byPairs(ctx, p, staticLevels(p), func(_, _ int, start float64) float64 { return start })
}

// dls takes the highest dynamic level. On unequal processors, a task gains what it saves there against its mean time.
func dls(ctx context.Context, p *core.Problem, _ uint64) core.Result {
	levels, mean, isUniform := staticLevels(p), p.Means().Cost, p.IsUniform()
	return byPairs(ctx, p, levels, func(task, processor int, start float64) float64 {
		if isUniform {
			return start - levels[task]
		}
		return start - levels[task] + p.Cost(task, processor) - mean[task]
	})
}
