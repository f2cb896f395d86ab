package optimize

import "context"

// Where each selection has a longest path of its own, as with many like tasks in a row, the pool only grows. Once it has
// more than crowdedPool rows and a search of it costs more than a sweep, one last search asks the graph instead.
// The number is a judgement, and changes only how long the proof takes.
const crowdedPool = 100

// Selection is a set of types at their limits.
type Selection struct {
	Types    []int
	Makespan float64
	IsProved bool

	bound float64 // no selection of the allowed size is shorter
}

// bestTypes returns the at most count types with the shortest makespan, or the best found until the context ends.
// If none beats the makespan toBeat, it may return that without types.
func (p *pool) bestTypes(ctx context.Context, count int, toBeat float64) Selection {
	tunable := p.tunable()
	floor := p.evaluate(p.atLimits(tunable))
	p.add(floor.path)
	if count >= len(tunable) {
		return Selection{Types: p.thinOut(ctx, tunable, floor.makespan), Makespan: floor.makespan, IsProved: true, bound: floor.makespan}
	}

	search := newTypeSearch(ctx, p)
	_, bound := search.hardestRow(count)
	best := Selection{Makespan: toBeat, bound: max(bound, floor.makespan)}
	candidate := p.largestOnCriticalPath(count) // so that there is a plan however early the search ends
	var stepsOfLastSearch int64
	for {
		// Hold the candidate against the graph.
		e := p.evaluate(p.atLimits(candidate))
		p.add(e.path)
		if e.makespan < best.Makespan-p.tolerance {
			best.Types = candidate
			best.Makespan = e.makespan
		}
		best.IsProved = best.Makespan <= best.bound+p.tolerance
		if best.IsProved || search.isHalted || ctx.Err() != nil {
			return best
		}

		if p.isPerTask(manyTypes) {
			return p.chooseOnNetwork(ctx, count, best)
		}

		// Ask the pool for a better one.
		search.asksGraph = len(p.rows) > crowdedPool && stepsOfLastSearch > int64(p.types.Graph().Len())
		stepsBefore := search.steps
		next, isFound := search.run(count, best.Makespan-p.tolerance)
		stepsOfLastSearch = search.steps - stepsBefore

		switch {
		case !isFound && search.isHalted:
			return best
		case !isFound:
			best.bound = best.Makespan
			best.IsProved = true
			return best
		case !search.isHalted:
			best.bound = max(best.bound, search.cutoff+p.tolerance)
		}
		candidate = next
	}
}

// largestOnCriticalPath returns up to count types that save most there.
func (p *pool) largestOnCriticalPath(count int) []int {
	savings := p.critical().savings
	var types []int
	for _, saving := range savings[:min(count, len(savings))] {
		types = append(types, saving.Type)
	}
	return types
}

// bestForMalus returns the types with the least makespan/original + malus * count, and at most top of them.
func (p *pool) bestForMalus(ctx context.Context, top int, malus float64) Selection {
	best := Selection{Makespan: p.makespan, IsProved: true}
	for _, saving := range p.bestAlongCriticalPath(ctx, top) {
		if saving.Time <= malus*p.makespan+p.tolerance {
			return best // No further type saves more on that path.
		}
		best.Types = append(best.Types, saving.Type)
		best.Makespan -= saving.Time
	}

	floor := p.floor().makespan
	top = min(top, len(p.utmost()))
	for count := len(best.Types) + 1; count <= top && best.IsProved; count++ {
		furtherTypes := float64(count - len(best.Types))
		toBeat := best.Makespan - malus*p.makespan*furtherTypes
		if toBeat <= floor+p.tolerance {
			break
		}

		next := p.bestTypes(ctx, count, toBeat)
		if next.Makespan < toBeat-p.tolerance {
			best = next
		}
		best.IsProved = next.IsProved && ctx.Err() == nil
	}
	return best
}

// thinOut returns some of all tunable types that reach the floor too, or all if it finds none.
// It takes from each path that is too long just enough of them.
func (p *pool) thinOut(ctx context.Context, all []int, floor float64) []int {
	isTaken := make([]bool, len(p.limit))
	var types []int
	for next := 0; ctx.Err() == nil; {
		for ; next < len(p.rows); next++ {
			types = append(types, p.rows[next].takeEnough(isTaken, floor+p.tolerance/2)...)
		}

		e := p.evaluate(p.atLimits(types))
		if e.makespan <= floor+p.tolerance {
			return types
		}
		if !p.add(e.path) {
			break
		}
	}
	return all
}

// takeEnough marks and returns further types, the largest saving first, until the row is no longer than the target.
func (r *row) takeEnough(isTaken []bool, target float64) []int {
	length := r.length
	for _, saving := range r.savings {
		if isTaken[saving.Type] {
			length -= saving.Time
		}
	}

	var further []int
	for _, saving := range r.savings {
		if length > target && !isTaken[saving.Type] {
			isTaken[saving.Type] = true
			further = append(further, saving.Type)
			length -= saving.Time
		}
	}
	return further
}
