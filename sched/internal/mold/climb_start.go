package mold

import (
	"cmp"
	"context"

	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/internal/graph"
)

// The relaxation takes packing to be perfect, so its last allocation need not map best. Its early, blunter weights are
// tried too, and other prices of area. All three settings are judgements.
var (
	stepsBetweenStarts = [...]int{1, 2, 2, 3, 6}
	areaPriceFactors   = [...]float64{1, 0.7, 1.4, 2, 4}
)

// maxTasksWithoutHCPA is the size beyond which so few steps may leave the weights far off.
const maxTasksWithoutHCPA = 100

// offerStarts leaves the climber with a best allocation, even if the context has ended.
func (c *climber) offerStarts(ctx context.Context) {
	r := newRelaxation(c.dag, c.choices)
	for _, steps := range stepsBetweenStarts {
		r.tighten(steps)
		r.normalise()
		for _, factor := range areaPriceFactors {
			c.offerCheapest(r, factor*r.areaWeight/float64(c.processors))
			if ctx.Err() != nil {
				c.offer(c.smallestAllocation())
				return
			}
		}
	}

	c.offer(c.levelsSideBySide())
	c.offer(c.smallestAllocation())
	if c.tasks > maxTasksWithoutHCPA {
		c.offer(allocateHCPA(ctx, c.dag))
	}
}

func (c *climber) offerCheapest(r *relaxation, areaPrice float64) {
	for task := range c.tasks {
		cheapest := r.choose(task, areaPrice)
		c.current.set(task, cheapest.count, cheapest.time)
	}
	c.offer(c.current)
}

// levelsSideBySide has the tasks of each precedence level share all processors. That suits regular graphs.
func (c *climber) levelsSideBySide() *allocation {
	a := c.smallestAllocation()
	levelOf, levels := c.PrecedenceLevels()
	members := graph.GroupBy(levels, c.tasks, func(task int) int { return levelOf[task] })

	chosen := make([]int, c.tasks)
	for level := range levels {
		c.shareProcessors(a, members.Of(level), chosen)
	}
	return a
}

// shareProcessors moves the slowest of some tasks to its next choice, while processors are left for that.
func (c *climber) shareProcessors(a *allocation, tasks []int32, chosen []int) {
	left := c.processors
	slowestFirst := priority.NewQueue(func(x, y int) int { return cmp.Or(cmp.Compare(a.time[y], a.time[x]), x-y) })
	for _, task := range tasks {
		left -= a.count[task]
		slowestFirst.Add(int(task))
	}

	for left > 0 && slowestFirst.Len() > 0 {
		task := slowestFirst.Next()
		chosen[task]++
		if chosen[task] == len(c.choices[task]) {
			continue
		}
		next := c.choices[task][chosen[task]]
		if added := next.count - a.count[task]; added <= left {
			left -= added
			a.set(task, next.count, next.time)
			slowestFirst.Add(task)
		}
	}
}
