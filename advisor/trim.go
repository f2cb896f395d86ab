package advisor

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/lp"
)

// nameBias makes the improvement of a type that sorts later cost this much more, so that ties do not fall by rounding.
const nameBias = 1e-7

var errSolverDisagrees = errors.New("the solver's answer failed the check against the graph")

// trim returns the improvements of the types with the least effort that reach the makespan which they reach at their limits.
// With an error it returns them at their limits, which is as good a plan but more work.
func (p *pool) trim(ctx context.Context, types []int) ([]change, error) {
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

// trimOverPool solves for the part of its limit that each type gives back. Giving back nothing is feasible,
// and a path without slack pins all its types, which leaves the solver little to do.
func (p *pool) trimOverPool(ctx context.Context, types []int, target float64) ([]change, error) {
	const unchosen, pinned, free = 0, -1, -2
	column := make([]int, len(p.limit)) // by type: one of the above, and later 1 + its column
	for _, k := range types {
		column[k] = free
	}
	slack := make([]float64, len(p.rows))
	for i, r := range p.rows {
		slack[i] = target - r.length
		for _, s := range r.savings {
			if column[s.Type] != unchosen {
				slack[i] += s.Time
			}
		}
		for _, s := range r.savings {
			if slack[i] <= p.tolerance && column[s.Type] != unchosen {
				column[s.Type] = pinned
			}
		}
	}
	var columns []lp.Column
	weights := p.effortWeights(types)
	for i, k := range types {
		if column[k] == free {
			columns = append(columns, lp.Column{Cost: -weights[i], Upper: 1})
			column[k] = len(columns)
		}
	}
	if len(columns) == 0 {
		return p.atLimits(types), nil
	}
	program := p.solver.NewProgram(columns)
	defer program.Close()
	for i, r := range p.rows {
		constraint, most := lp.Row{Limit: slack[i]}, 0.0
		for _, s := range r.savings {
			if column[s.Type] > 0 {
				constraint.Terms, most = append(constraint.Terms, lp.Term{Column: column[s.Type] - 1, Coefficient: s.Time}), most+s.Time
			}
		}
		if most > max(slack[i], 0) {
			program.Add(scaled(constraint))
		}
	}
	givenBack, err := program.Solve(ctx)
	if err != nil {
		return nil, err
	}
	changes := p.atLimits(types)
	for i, c := range changes {
		if j := column[c.typ]; j > 0 {
			changes[i].share = p.tidy(c.typ, c.share*(1-givenBack[j-1]))
		}
	}
	return slices.DeleteFunc(changes, func(c change) bool { return c.share == 0 }), nil
}

// effortWeights returns the effort to take each type to its limit, scaled to at most 1. The types come in order of name.
func (p *pool) effortWeights(types []int) []float64 {
	weights, largest := make([]float64, len(types)), 0.0
	for _, k := range types {
		largest = max(largest, p.effort[k]*p.limit[k])
	}
	for i, k := range types {
		weights[i] = p.effort[k] * p.limit[k] / largest * (1 + nameBias*float64(i)/float64(len(types)))
	}
	return weights
}

// scaled divides a row by its largest coefficient.
func scaled(row lp.Row) lp.Row {
	largest := 0.0
	for _, term := range row.Terms {
		largest = max(largest, math.Abs(term.Coefficient))
	}
	if largest > 0 {
		for i := range row.Terms {
			row.Terms[i].Coefficient /= largest
		}
		row.Limit /= largest
	}
	return row
}

// tidy is the function of that name for a type. The less time the type has, the more noise its share has.
func (p *pool) tidy(k int, share float64) float64 {
	if short := p.limit[k] - share; short < 1e-7 && short*p.types.Total(k) < 1e-11*p.makespan {
		return p.limit[k]
	}
	return tidy(share, p.limit[k])
}

// tidy rounds away a solver's noise, so that a fifth reads 0.2 and a type at its limit is exactly there.
func tidy(share, limit float64) float64 {
	const decimals, noise = 11, 2e-10
	switch {
	case share < noise:
		return 0
	case share > limit-noise:
		return limit
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(share, 'f', decimals, 64), 64) // a formatted number always parses
	return rounded
}
