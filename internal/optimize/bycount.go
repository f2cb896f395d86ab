package optimize

import (
	"context"
	"slices"
)

// mostIdleCounts ends a search through queues once so many more types have added nothing, since it may never reach the
// floor. It is a judgement.
const mostIdleCounts = 3

// BestByCount is the best selection of one type, of up to two, and so on.
type BestByCount struct {
	Selections []NextSelection
	// Floor is the makespan with every type at its limit. The selections end when they reach it.
	Floor float64
	// IsCutShort is set if the context ended during the search for the last, or before that for the next.
	IsCutShort bool

	latest []int // the types of the last selection
}

// NextSelection is told by how it differs from the one before. Thousands of whole ones would take quadratic memory.
type NextSelection struct {
	Added, Dropped []int
	Makespan       float64
	IsProved       bool
}

func (b *BestByCount) add(next Selection) {
	types := slices.Sorted(slices.Values(next.Types))
	b.Selections = append(b.Selections, NextSelection{
		Added:    without(types, b.latest),
		Dropped:  without(b.latest, types),
		Makespan: next.Makespan,
		IsProved: next.IsProved,
	})
	b.latest = types
}

// without takes two sorted lists, and returns what only the first has.
func without(types, others []int) (rest []int) {
	for _, k := range types {
		if _, isAmongOthers := slices.BinarySearch(others, k); !isAmongOthers {
			rest = append(rest, k)
		}
	}
	return rest
}

// BestByCount goes up to top types.
func (p *Problem) BestByCount(ctx context.Context, top int) (BestByCount, error) {
	if p.queues != nil {
		return p.bestByCountThroughQueues(ctx, top)
	}
	return p.pool.bestByCount(ctx, top), nil
}

func (p *pool) bestByCount(ctx context.Context, top int) BestByCount {
	result := BestByCount{Floor: p.floor().makespan}
	best := Selection{Makespan: p.makespan, IsProved: true}
	for _, saving := range p.bestAlongCriticalPath(ctx, top) {
		best.Types = append(best.Types, saving.Type)
		best.Makespan = max(best.Makespan-saving.Time, result.Floor)
		result.Selections = append(result.Selections, NextSelection{Added: []int{saving.Type}, Makespan: best.Makespan, IsProved: true})
	}
	result.latest = slices.Sorted(slices.Values(best.Types))

	for count := len(best.Types) + 1; count <= top && best.Makespan > result.Floor+p.tolerance && best.IsProved; count++ {
		if count > 1 && ctx.Err() != nil {
			result.IsCutShort = true
			return result
		}
		next := p.bestTypes(ctx, count, best.Makespan)
		best.IsProved = next.IsProved
		if next.Makespan < best.Makespan-p.tolerance {
			best = p.breakTies(ctx, next)
		}
		result.add(best)
	}
	result.IsCutShort = !best.IsProved
	return result
}

func (p *Problem) bestByCountThroughQueues(ctx context.Context, top int) (BestByCount, error) {
	result := BestByCount{Floor: p.Floor()}
	top = min(top, len(p.pool.utmost()))
	best := Solution{Makespan: p.Makespan()}
	for count := 1; count <= min(top, len(best.Changes)+mostIdleCounts); count++ {
		if best.Makespan <= result.Floor+p.pool.tolerance || result.IsCutShort {
			break
		}

		o := Unconstrained()
		o.Top = count
		inOwnOrder, err := p.pool.solve(ctx, o)
		if err != nil {
			return result, err
		}
		best = p.queues.solve(ctx, o, inOwnOrder.Changes, best.Changes)

		result.IsCutShort = ctx.Err() != nil
		result.add(Selection{Types: best.Changes.types(), Makespan: best.Makespan, IsProved: best.IsProved && !result.IsCutShort})
	}
	return result, nil
}
