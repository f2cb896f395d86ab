package exact

import (
	"context"
	"math"
	"math/bits"
)

// dolls tightens a tree's tails by solving smaller problems first: what follows a task takes at least as long as the best
// schedule of that task and its descendants alone. In trees and series-parallel graphs these nest, each proving the next.
type dolls struct {
	*tree
	part     *tree // shares the tails, and has a table of its own
	families []uint64
	next     int     // the task to solve next; those after it are solved
	best     float64 // the shortest schedule of its family so far
}

func newDolls(t *tree) *dolls {
	d := &dolls{tree: t, part: newTree(t.Problem), families: make([]uint64, t.Tasks()), next: t.Tasks() - 1, best: math.Inf(1)}
	d.part.facts = t.facts
	for task := d.next; task >= 0; task-- {
		d.families[task] = 1 << task
		for _, edge := range t.Succs[task] {
			d.families[task] |= d.families[edge.Task]
		}
	}
	return d
}

// tighten solves families until it has used up its nodes. The makespan is that of some whole schedule.
func (d *dolls) tighten(ctx context.Context, makespan float64, nodes int) {
	for ; d.next >= 0; d.next-- {
		family := d.families[d.next]
		if size := bits.OnesCount64(family); size > 2 && size < d.Tasks() {
			d.best = min(d.best, makespan)
			isDone := d.part.search(ctx, family, d.best, nodes)
			if d.best, nodes = d.part.toBeat, d.part.nodesLeft; !isDone {
				return
			}
			d.after[d.next] = max(d.after[d.next], d.best-d.mostCost(d.next))
			d.best, d.part.searched = math.Inf(1), map[uint64]struct{}{}
		}
		d.spreadTails(d.Problem)
	}
}

func (d *dolls) mostCost(task int) (most float64) {
	for p := range d.processors {
		most = max(most, d.Cost(task, p))
	}
	return most
}
