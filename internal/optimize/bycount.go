package optimize

import "context"

// mostIdleCounts ends a search through queues once so many more types have added nothing, since it may never reach the
// floor. It is a judgement.
const mostIdleCounts = 3

// BestByCount is the best selection of one type, of up to two, and so on.
type BestByCount struct {
	Selections []Selection
	// Floor is the makespan with every type at its limit. The selections end when they reach it.
	Floor float64
	// IsCutShort is set if the context ended during the search for the last.
	IsCutShort bool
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
	for count := 1; count <= top && best.Makespan > result.Floor+p.tolerance && best.IsProved; count++ {
		next := p.bestTypes(ctx, count, best.Makespan)
		best.IsProved = next.IsProved
		if next.Makespan < best.Makespan-p.tolerance {
			best = p.breakTies(ctx, next)
		}
		result.Selections = append(result.Selections, best)
	}
	result.IsCutShort = !best.IsProved
	return result
}

func (p *Problem) bestByCountThroughQueues(ctx context.Context, top int) (BestByCount, error) {
	result := BestByCount{Floor: p.Floor()}
	top = min(top, len(p.pool.tunable()))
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
		selection := Selection{Types: best.Changes.types(), Makespan: best.Makespan, IsProved: best.IsProved && !result.IsCutShort}
		result.Selections = append(result.Selections, selection)
	}
	return result, nil
}
