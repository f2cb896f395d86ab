// Package list holds the list-scheduling heuristics, which docs/scheduling.md defines.
package list

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// All has the heuristics in the order in which they are shown.
var All = []core.Named{
	{Name: "hlfet", Run: hlfet}, {Name: "ish", Run: ish}, {Name: "mcp", Run: mcp}, {Name: "etf", Run: etf},
	{Name: "dls", Run: dls}, {Name: "last", Run: last}, {Name: "heft", Run: heft}, {Name: "cpop", Run: cpop},
}

func highestFirst(levels []float64) func(a, b int) int {
	return func(a, b int) int { return cmp.Compare(levels[b], levels[a]) }
}

func staticLevels(p *core.Problem) []float64 { return p.BottomLevels(p.Means().WithoutEdges()) }

// byPriority takes the ready tasks in order, and puts each where it is told.
func byPriority(b *core.Board, compare func(a, b int) int, where func(task int) core.Slot) core.Result {
	q := newQueue(compare)
	for task, ok := q.next(b); ok; task, ok = q.next(b) {
		b.Place(task, where(task))
	}
	return b.Result
}

func hlfet(_ context.Context, p *core.Problem, _ uint64) core.Result {
	b := core.NewBoard(p, false)
	return byPriority(b, highestFirst(staticLevels(p)), b.Soonest)
}

func heft(_ context.Context, p *core.Problem, _ uint64) core.Result {
	b := core.NewBoard(p, true)
	return byPriority(b, highestFirst(p.BottomLevels(p.Means())), b.Soonest)
}

// ish is hlfet, except that it fills the idle time before a task with ready tasks that could not do better elsewhere.
func ish(ctx context.Context, p *core.Problem, _ uint64) core.Result {
	b, q := core.NewBoard(p, false), newQueue(highestFirst(staticLevels(p)))
	for task, ok := q.next(b); ok; task, ok = q.next(b) {
		slot := b.Soonest(task)
		var passedOver []int
		for slot.Start > b.Free[slot.Processor] && ctx.Err() == nil {
			filler, ok := q.next(b)
			if !ok {
				break
			}
			if there := b.Earliest(filler, slot.Processor); there.Finish <= slot.Start && there.Finish <= b.Soonest(filler).Finish {
				b.Place(filler, there)
			} else {
				passedOver = append(passedOver, filler)
			}
		}
		for _, filler := range passedOver {
			q.Add(filler)
		}
		b.Place(task, slot)
	}
	return b.Result
}

// mcp orders by latest start, which is the bottom level turned round, and breaks ties by the descendants' latest starts.
func mcp(_ context.Context, p *core.Problem, _ uint64) core.Result {
	const mostCompared = 64 // of the most urgent descendants; comparing all would take quadratic time
	levels := p.BottomLevels(p.Means())
	byLevel := highestFirst(levels)
	descendants := make([][]int, p.Tasks())
	for task := p.Tasks() - 1; task >= 0; task-- {
		var all []int
		for _, edge := range p.Succs[task] {
			all = append(append(all, edge.Task), descendants[edge.Task]...)
		}
		slices.SortFunc(all, func(a, b int) int { return cmp.Or(byLevel(a, b), a-b) })
		all = slices.Compact(all)
		descendants[task] = slices.Clone(all[:min(len(all), mostCompared)])
	}
	b := core.NewBoard(p, true)
	return byPriority(b, func(x, y int) int {
		if order := byLevel(x, y); order != 0 {
			return order
		}
		return slices.CompareFunc(descendants[x], descendants[y], byLevel)
	}, b.Soonest)
}

// last prefers the task with the largest share of its edges to placed tasks. Those of a ready task are its incoming ones.
func last(_ context.Context, p *core.Problem, _ uint64) core.Result {
	share := make([]float64, p.Tasks())
	for task, preds := range p.Preds {
		share[task] = float64(len(preds)) / float64(max(1, len(preds)+len(p.Succs[task])))
	}
	b, byShare, byLevel := core.NewBoard(p, false), highestFirst(share), highestFirst(staticLevels(p))
	return byPriority(b, func(x, y int) int { return cmp.Or(byShare(x, y), byLevel(x, y)) }, b.Soonest)
}

// cpop keeps one critical path on the processor that runs it fastest, and places the other tasks as heft does.
func cpop(_ context.Context, p *core.Problem, _ uint64) core.Result {
	means := p.Means()
	bottom, top := p.BottomLevels(means), make([]float64, p.Tasks())
	priority, next := make([]float64, p.Tasks()), -1
	for task, preds := range p.Preds {
		for _, edge := range preds {
			top[task] = max(top[task], top[edge.Task]+means.Cost[edge.Task]+means.Transfer(edge))
		}
		if priority[task] = top[task] + bottom[task]; len(preds) == 0 && (next < 0 || bottom[task] > bottom[next]) {
			next = task
		}
	}
	isCritical, pathCost := make([]bool, p.Tasks()), make([]float64, p.Processors())
	for next >= 0 {
		task, longest := next, math.Inf(-1)
		isCritical[task], next = true, -1
		for processor := range pathCost {
			pathCost[processor] += p.Cost(task, processor)
		}
		for _, edge := range p.Succs[task] {
			if length := means.Transfer(edge) + bottom[edge.Task]; length > longest {
				next, longest = edge.Task, length
			}
		}
	}
	b, home := core.NewBoard(p, true), slices.Index(pathCost, slices.Min(pathCost))
	return byPriority(b, highestFirst(priority), func(task int) core.Slot {
		if isCritical[task] {
			return b.Earliest(task, home)
		}
		return b.Soonest(task)
	})
}
