package advisor

import (
	"context"
	"slices"
)

// Breaking ties changes no makespan, and can be as hard as set cover, so it has a budget.
// It is counted in work and not in time, so that the same input gives the same plan.
const (
	tieSteps  = 50_000_000
	tieSweeps = 200
)

// Where each selection has a longest path of its own, as with many like tasks in a row, the pool only grows.
// Once it has this many rows and a search of it costs more than a sweep, one last search asks the graph instead.
const crowdedPool = 100

// selection is a set of types at their limits.
type selection struct {
	types    []int
	makespan float64
	bound    float64 // no selection of the allowed size is shorter
	proved   bool
}

// bestTypes returns the at most count types with the shortest makespan, or the best found until the context ends.
// If none beats the makespan toBeat, it may return that without types.
func (p *pool) bestTypes(ctx context.Context, count int, toBeat float64) selection {
	tunable := p.tunable()
	all := p.evaluate(p.atLimits(tunable))
	p.add(all.path)
	if count >= len(tunable) {
		return p.cover(ctx, selection{types: tunable, makespan: all.makespan, bound: all.makespan, proved: true})
	}
	t := newTree(ctx, p)
	t.catchUp()
	_, bound := t.hardestRow(count)
	best := selection{makespan: toBeat, bound: max(bound, all.makespan)}
	// The critical path's largest savings are tried first, so that there is a plan however early the search ends.
	var candidate []int
	for _, s := range p.rows[0].savings[:min(count, len(p.rows[0].savings))] {
		candidate = append(candidate, s.Type)
	}
	for lastSteps := int64(0); ; {
		e := p.evaluate(p.atLimits(candidate))
		p.add(e.path)
		if e.makespan < best.makespan-p.tolerance {
			best.types, best.makespan = candidate, e.makespan
		}
		if best.proved = best.makespan <= best.bound+p.tolerance; best.proved || t.halted || ctx.Err() != nil {
			return best
		}
		t.onGraph = len(p.rows) > crowdedPool && lastSteps > int64(p.types.Graph().Len())
		var found bool
		before := t.steps
		candidate, found = t.search(count, best.makespan-p.tolerance, false)
		lastSteps = t.steps - before
		switch {
		case !found && t.halted:
			return best
		case !found:
			best.bound, best.proved = best.makespan, true
			return best
		case !t.halted:
			best.bound = max(best.bound, t.cutoff+p.tolerance)
		}
	}
}

// bestForMalus returns the types with the least makespan/original + malus * count, and at most top of them.
func (p *pool) bestForMalus(ctx context.Context, top int, malus float64) selection {
	best := selection{makespan: p.makespan, proved: true}
	floor := p.floor().makespan
	for count := 1; count <= min(top, len(p.tunable())) && best.proved; count++ {
		toBeat := best.makespan - malus*p.makespan*float64(count-len(best.types))
		if toBeat <= floor+p.tolerance {
			break
		}
		next := p.bestTypes(ctx, count, toBeat)
		if best.proved = next.proved; next.makespan < toBeat-p.tolerance {
			best = next
		}
	}
	return best
}

// cover thins out a selection of all types, by taking from each path that is too long just enough of them.
func (p *pool) cover(ctx context.Context, all selection) selection {
	isTaken := make([]bool, len(p.limit))
	var types []int
	for next := 0; ctx.Err() == nil; {
		for ; next < len(p.rows); next++ {
			r := p.rows[next]
			left := r.length
			for _, s := range r.savings {
				if isTaken[s.Type] {
					left -= s.Time
				}
			}
			for _, s := range r.savings {
				if left > all.makespan+p.tolerance/2 && !isTaken[s.Type] {
					isTaken[s.Type], types, left = true, append(types, s.Type), left-s.Time
				}
			}
		}
		e := p.evaluate(p.atLimits(types))
		if e.makespan <= all.makespan+p.tolerance {
			all.types = types
			break
		}
		if !p.add(e.path) {
			break
		}
	}
	return all
}

// tieBreaker looks for other selections that reach a target.
type tieBreaker struct {
	*tree
	target    float64
	maxSweeps int
}

// breakTies returns the fewest types that reach the makespan, and of equally few those whose names sort first.
func (p *pool) breakTies(ctx context.Context, types []int, makespan float64) []int {
	b := tieBreaker{tree: newTree(ctx, p), target: makespan + p.tolerance, maxSweeps: p.sweeps + tieSweeps}
	b.maxSteps = tieSteps
	b.takeIndispensable()
	for len(types) > len(b.chosen) {
		fewer, found := b.complete(len(types) - 1)
		if !found {
			break
		}
		types = fewer
	}
	// The pool now shows that fewer will not do, so a type on none of its rows cannot help.
	var candidates []int
	for k, rows := range b.onRows {
		if len(rows) > 0 && b.state[k] == open && len(types) > len(b.chosen) {
			candidates = append(candidates, k)
		}
	}
	p.sortByName(candidates)
	for _, k := range candidates {
		if b.halted || len(b.chosen) >= len(types) {
			break
		}
		b.take(k)
		if b.steps += int64(len(types)); slices.Contains(types, k) {
			continue
		}
		if earlier, found := b.complete(len(types)); found {
			types = earlier
		} else {
			b.barLast()
		}
	}
	return types
}

// takeIndispensable takes the types without which some row misses the target, whatever the others do.
func (b tieBreaker) takeIndispensable() {
	b.catchUp()
	for _, r := range b.rows {
		for _, s := range r.savings {
			if r.floor+s.Time > b.target && b.state[s.Type] == open {
				b.take(s.Type)
			}
		}
	}
}

// complete extends the chosen types to at most count that reach the target on the whole graph.
func (b tieBreaker) complete(count int) ([]int, bool) {
	for !b.halted {
		types, found := b.search(count-len(b.chosen), b.target, true)
		if !found {
			break
		}
		e := b.evaluate(b.atLimits(types))
		if e.makespan <= b.target {
			return types, true
		}
		b.halted = !b.add(e.path) || b.sweeps > b.maxSweeps
	}
	return nil, false
}
