package optimize_test

import (
	"cmp"
	"errors"
	"math"
	"math/bits"
	"slices"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testgraph"
	"github.com/pathtune/pathtune/lp"
)

// explicit is a problem written out over the list of all paths. It is the oracle for every objective.
type explicit struct {
	*testgraph.Case
	solver lp.Solver
	limits []float64
	kept   *testgraph.Path // must stay a longest path
}

// newExplicit narrows the problem to the first round of Keller's method, if the request asks for that.
func newExplicit(c *testgraph.Case, r request, solver lp.Solver) explicit {
	e := explicit{Case: c, solver: solver, limits: slices.Clone(limits)}
	if r.rounds == 0 {
		return e
	}

	critical := criticalPaths(c)
	for k := range e.limits {
		if !slices.ContainsFunc(critical, func(path testgraph.Path) bool { return path.Times[k] > 0 }) {
			e.limits[k] = 0
		}
	}
	if len(critical) == 1 {
		e.kept = &critical[0]
	}
	return e
}

func criticalPaths(c *testgraph.Case) (paths []testgraph.Path) {
	makespan := c.Makespan(nil)
	for _, path := range c.Paths {
		isRepeat := slices.ContainsFunc(paths, func(other testgraph.Path) bool { return slices.Equal(other.Jobs, path.Jobs) })
		if path.Length(nil) > makespan-1e-11 && !isRepeat {
			paths = append(paths, path)
		}
	}
	return paths
}

// best tries every set of types. It returns the least effort for a goal within reach, and else the least makespan with its malus.
func (e explicit) best(t *rapid.T, r request) (value float64, isEffort bool) {
	makespan := e.Makespan(nil)
	budget := cmp.Or(r.budget, 1e9)
	shortest, cheapest := math.Inf(1), math.Inf(1)
	for set := range uint(1 << len(limits)) {
		count := bits.OnesCount(set)
		isBeatenByAll := r.top == 0 && r.malus == 0 && count < len(limits)
		if r.top > 0 && count > r.top || isBeatenByAll {
			continue
		}
		shortest = min(shortest, e.solve(t, set, budget, nil)+r.malus*makespan*float64(count))
		if r.goal > 0 {
			cheapest = min(cheapest, e.solve(t, set, budget, new(makespan*(1-r.goal))))
		}
	}
	if !math.IsInf(cheapest, 1) {
		return cheapest, true
	}
	return shortest, false
}

// solve minimises the makespan within a budget, or with a target the effort. It returns +Inf if it cannot.
// The first column is the makespan, and the others are the shares.
func (e explicit) solve(t *rapid.T, set uint, budget float64, target *float64) float64 {
	columns := []lp.Column{{Cost: 1, Upper: math.Inf(1)}}
	if target != nil {
		columns[0] = lp.Column{Upper: *target + 1e-10}
	}
	spending := lp.Row{Limit: budget}
	for k, limit := range e.limits {
		column := lp.Column{Upper: limit * float64(set>>k&1)}
		if target != nil {
			column.Cost = 100 * efforts[k]
		}
		columns = append(columns, column)
		spending.Terms = append(spending.Terms, lp.Term{Column: k + 1, Coefficient: 100 * efforts[k]})
	}

	program := e.solver.NewProgram(columns)
	defer program.Close()
	program.Add(spending)
	for _, path := range e.Paths {
		program.Add(rowOf(path, 1))
	}
	if e.kept != nil {
		program.Add(rowOf(*e.kept, -1))
	}
	x, err := program.Solve(t.Context())
	if errors.Is(err, lp.ErrInfeasible) {
		return math.Inf(1)
	}
	if err != nil {
		t.Fatal(err)
	}

	value := 0.0
	for j, column := range columns {
		value += column.Cost * x[j]
	}
	return value
}

// rowOf says that a path is no longer than the makespan, or with the sign -1 no shorter.
func rowOf(path testgraph.Path, sign float64) lp.Row {
	row := lp.Row{Terms: []lp.Term{{Column: 0, Coefficient: -sign}}, Limit: -sign * path.Length(nil)}
	for k, time := range path.Times {
		row.Terms = append(row.Terms, lp.Term{Column: k + 1, Coefficient: -sign * time})
	}
	return row
}
