package optimize

import (
	"context"
	"slices"
)

// Breaking ties changes no makespan, and can be as hard as set cover, so it has a budget. That is counted in work and
// not in time, so that the same input gives the same plan. The sizes are judgements.
const (
	mostTieSteps  = 50_000_000
	mostTieSweeps = 200
)

// tieBreaker looks for other selections that reach a target.
type tieBreaker struct {
	*typeSearch
	target    float64
	maxSweeps int
}

// breakTies returns the fewest types that do as well as a proved selection, and of equally few those whose names sort first.
func (p *pool) breakTies(ctx context.Context, best Selection) Selection {
	if !best.IsProved || ctx.Err() != nil {
		return best
	}

	b := tieBreaker{typeSearch: newTypeSearch(ctx, p), target: best.Makespan + p.tolerance, maxSweeps: p.sweeps + mostTieSweeps}
	b.maxSteps = mostTieSteps
	b.stopsAtFirst = true
	b.takeIndispensable()
	best.Types = b.firstByName(b.fewest(best.Types))
	return best
}

// takeIndispensable takes the types without which some row misses the target, whatever the others do.
func (b tieBreaker) takeIndispensable() {
	for _, r := range b.rows {
		for _, saving := range r.savings {
			if r.floor+saving.Time > b.target && b.decisions[saving.Type] == undecided {
				b.take(saving.Type)
			}
		}
	}
}

func (b tieBreaker) fewest(types []int) []int {
	for len(types) > len(b.chosen) {
		fewer, isFound := b.complete(len(types) - 1)
		if !isFound {
			break
		}
		types = fewer
	}
	return types
}

// firstByName goes through the types in order of name, and keeps each with which as few still reach the target.
func (b tieBreaker) firstByName(types []int) []int {
	if len(types) <= len(b.chosen) {
		return types
	}

	// The pool shows by now that fewer will not do, so a type on none of its rows cannot help.
	var candidates []int
	for k, savings := range b.savingsOf {
		if len(savings) > 0 && b.decisions[k] == undecided {
			candidates = append(candidates, k)
		}
	}
	b.sortByName(candidates)

	for _, k := range candidates {
		if b.isHalted || len(b.chosen) >= len(types) {
			break
		}
		b.take(k)
		b.steps += int64(len(types))
		if slices.Contains(types, k) {
			continue
		}
		if earlier, isFound := b.complete(len(types)); isFound {
			types = earlier
		} else {
			b.barLast()
		}
	}
	return types
}

// complete extends the chosen types to at most count that reach the target on the whole graph.
func (b tieBreaker) complete(count int) (types []int, isFound bool) {
	for !b.isHalted {
		types, isFound = b.run(count-len(b.chosen), b.target)
		if !isFound {
			break
		}
		e := b.evaluate(b.atLimits(types))
		if e.makespan <= b.target {
			return types, true
		}
		isNew := b.add(e.path)
		b.isHalted = !isNew || b.sweeps > b.maxSweeps || b.ctx.Err() != nil
	}
	return nil, false
}
