package optimize

import (
	"context"
	"slices"

	"github.com/pathtune/pathtune/lp"
)

// trim returns the improvements of the types with the least effort that reach the makespan which they reach at their limits.
// With an error it returns them at their limits, which is as good a plan but more work.
func (p *pool) trim(ctx context.Context, types []int) (Changes, error) {
	full := p.atLimits(types)
	start := p.evaluate(full)
	p.add(start.path)
	byName := slices.Clone(types)
	p.sortByName(byName)

	for {
		changes, err := p.trimOverPool(ctx, byName, start.makespan)
		if err != nil {
			return full, err
		}
		e := p.evaluate(changes)
		if e.makespan <= start.makespan+p.tolerance {
			return changes, nil
		}
		if !p.add(e.path) {
			return full, errSolverDisagrees
		}
	}
}

// noColumn marks a type that is no variable of a program.
const noColumn = -1

// trimOverPool solves for the part of its limit that each type gives back. Giving back nothing is feasible,
// and a path without slack pins all its types, which leaves the solver little to do.
func (p *pool) trimOverPool(ctx context.Context, types []int, target float64) (Changes, error) {
	slack, isPinned := p.slackAtLimits(types, target)
	weights := p.effortWeights(types)
	columnOf := slices.Repeat([]int{noColumn}, len(p.limit))
	var columns []lp.Column
	for i, k := range types {
		if !isPinned[k] {
			columnOf[k] = len(columns)
			columns = append(columns, lp.Column{Cost: -weights[i], Upper: 1})
		}
	}
	changes := p.atLimits(types)
	if len(columns) == 0 {
		return changes, nil
	}

	program := p.solver.NewProgram(columns)
	defer program.Close()
	for i, r := range p.rows {
		if constraint, canBind := r.withinSlack(slack[i], columnOf); canBind {
			program.Add(normalised(constraint))
		}
	}
	givenBack, err := program.Solve(ctx)
	if err != nil {
		return nil, err
	}

	for i, change := range changes {
		if column := columnOf[change.Type]; column != noColumn {
			changes[i].Share = p.roundShareOf(change.Type, change.Share*(1-givenBack[column]))
		}
	}
	return changes.withoutZeros(), nil
}

// slackAtLimits returns how far below the target each row is with the types at their limits, and by type whether it is
// on a row without slack.
func (p *pool) slackAtLimits(types []int, target float64) (slack []float64, isPinned []bool) {
	isChosen := make([]bool, len(p.limit))
	for _, k := range types {
		isChosen[k] = true
	}

	slack = make([]float64, len(p.rows))
	isPinned = make([]bool, len(p.limit))
	for i, r := range p.rows {
		slack[i] = target - r.length
		for _, saving := range r.savings {
			if isChosen[saving.Type] {
				slack[i] += saving.Time
			}
		}
		if slack[i] <= p.tolerance {
			for _, saving := range r.savings {
				isPinned[saving.Type] = true
			}
		}
	}
	return slack, isPinned
}

// withinSlack says that the row's types give back no more than its slack. That cannot bind if they have no more to give.
func (r *row) withinSlack(slack float64, columnOf []int) (constraint lp.Row, canBind bool) {
	constraint.Limit = slack
	most := 0.0
	for _, saving := range r.savings {
		if column := columnOf[saving.Type]; column != noColumn {
			constraint.Terms = append(constraint.Terms, lp.Term{Column: column, Coefficient: saving.Time})
			most += saving.Time
		}
	}
	return constraint, most > max(slack, 0)
}
