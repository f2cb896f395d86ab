package advisor

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/pathtune/pathtune/lp"
)

// solverSlack is how far, as a share of the makespan, a solver's answer may miss a path that it was given.
const solverSlack = 1e-7

// programSearch optimises over the pool with a linear program. Its columns are the part of its limit that each type uses,
// and last the gain; times are shares of the makespan. A top or a malus counts those parts as if they were whole types,
// which is too kind, and branch and bound makes them so.
type programSearch struct {
	*pool
	objective
	ctx     context.Context
	types   []int // in order of name
	column  map[int]int
	weights []float64
	state   []choice // by column
	taken   int

	best      solution
	bestValue float64
	isOwn     bool // best came from this search
}

// runProgram improves on a start that keeps the objective's rules.
func (p *pool) runProgram(ctx context.Context, o objective, start solution) (solution, error) {
	types := p.tunable()
	p.sortByName(types)
	s := &programSearch{
		pool: p, objective: o, ctx: ctx, types: types, column: make(map[int]int, len(types)), weights: p.effortWeights(types),
		state: make([]choice, len(types)), best: solution{changes: start.changes, makespan: start.makespan},
	}
	for j, k := range types {
		s.column[k] = j
	}
	s.bestValue = s.valueOf(s.best)
	err := s.branch(true)
	if ended := ctx.Err(); ended != nil && errors.Is(err, ended) {
		s.best.bound = max(s.best.bound, p.floor().makespan)
		return s.best, nil
	} else if err != nil {
		return s.best, err
	}
	s.best.bound, s.best.proved = s.best.makespan, true
	return s.best, nil
}

// valueOf is what the search minimises.
func (s *programSearch) valueOf(plan solution) (value float64) {
	if s.target == nil {
		return plan.makespan/s.makespan + s.malus*float64(len(plan.changes))
	}
	for _, c := range plan.changes {
		value += s.weights[s.column[c.typ]] * c.share / s.limit[c.typ]
	}
	return value
}

func (s *programSearch) branch(isRoot bool) error {
	split, err := s.relax(isRoot)
	if err != nil || split < 0 {
		return err
	}
	s.state[split] = taken
	s.taken++
	err = s.branch(false)
	s.state[split] = barred
	s.taken--
	if err == nil {
		err = s.branch(false)
	}
	s.state[split] = open
	return err
}

// relax solves one node, adding paths until the graph agrees. It returns a column to branch on, or -1.
func (s *programSearch) relax(isRoot bool) (int, error) {
	program := s.newProgram()
	defer program.Close()
	for rows := 0; ; {
		for ; rows < len(s.rows); rows++ {
			program.Add(s.pathRow(s.rows[rows], 1))
		}
		parts, err := program.Solve(s.ctx)
		if errors.Is(err, lp.ErrInfeasible) && !isRoot {
			return -1, nil
		} else if err != nil {
			return -1, err
		}
		promised := s.makespan * (1 - parts[len(s.types)])
		if isRoot && s.target == nil && s.malus == 0 {
			s.best.bound = promised
		}
		if s.relaxedValue(parts) >= s.bestValue-s.margin() {
			return -1, nil
		}
		if split := s.splitColumn(parts); split >= 0 {
			return split, nil
		}
		e := s.evaluate(s.changesOf(parts))
		agrees := e.makespan <= promised+s.tolerance
		if !agrees && !s.add(e.path) {
			if agrees = true; e.makespan > promised+solverSlack*s.makespan {
				return -1, errSolverDisagrees
			}
		}
		if agrees || s.target == nil && !s.keepsPath { // a budget holds whether the graph agrees or not
			s.offer(e)
		}
		if agrees {
			return -1, nil
		}
	}
}

// margin is how much better than the best plan a node must promise to be. Under a target the start gives way even at a tie,
// so that names decide ties and the start does not.
func (s *programSearch) margin() float64 {
	switch {
	case s.target == nil:
		return relativeTolerance
	case s.isOwn:
		return 1e-12
	}
	return -1e-6
}

func (s *programSearch) offer(e evaluation) {
	plan := solution{changes: e.changes, makespan: e.makespan, bound: s.best.bound}
	if value := s.valueOf(plan); value < s.bestValue-min(0, s.margin()) {
		s.best, s.bestValue, s.isOwn = plan, value, true
	}
}

func (s *programSearch) cost(j int) float64 {
	switch {
	case s.target != nil:
		return s.weights[j]
	case s.state[j] == open:
		return s.malus
	}
	return 0
}

func (s *programSearch) relaxedValue(parts []float64) (value float64) {
	for j := range s.types {
		value += s.cost(j) * parts[j]
	}
	if s.target == nil {
		value += 1 - parts[len(s.types)] + s.malus*float64(s.taken)
	}
	return value
}

func (s *programSearch) isFree(j int) bool {
	return s.state[j] == taken || s.state[j] == open && s.taken < s.top
}

func (s *programSearch) newProgram() *lp.Program {
	gain := len(s.types)
	columns := make([]lp.Column, gain+1)
	spending, counting := lp.Row{Limit: s.budget}, lp.Row{Limit: float64(s.top - s.taken)}
	for j, k := range s.types {
		if !s.isFree(j) {
			continue
		}
		columns[j] = lp.Column{Cost: s.cost(j), Upper: 1}
		spending.Terms = append(spending.Terms, lp.Term{Column: j, Coefficient: s.effortOf([]change{{k, s.limit[k]}})})
		if s.state[j] == open {
			counting.Terms = append(counting.Terms, lp.Term{Column: j, Coefficient: 1})
		}
	}
	if columns[gain].Upper = 1; s.target == nil {
		columns[gain].Cost = -1
	}
	program := s.solver.NewProgram(columns)
	if s.hasBudget() {
		program.Add(scaled(spending))
	}
	if s.top != math.MaxInt {
		program.Add(counting)
	}
	if s.target != nil {
		const rounding = 1e-13
		program.Add(lp.Row{Terms: []lp.Term{{Column: gain, Coefficient: -1}}, Limit: *s.target/s.makespan - 1 + rounding})
	}
	if s.keepsPath { // no path is longer than the makespan, and this one is no shorter
		program.Add(s.pathRow(s.rows[0], -1))
	}
	return program
}

// pathRow says that a path is no longer than the makespan, or with the sign -1 no shorter.
func (s *programSearch) pathRow(r *row, sign float64) lp.Row {
	constraint := lp.Row{Terms: []lp.Term{{Column: len(s.types), Coefficient: sign}}}
	if room := 1 - r.length/s.makespan; r != s.rows[0] && room > 0 {
		constraint.Limit = sign * room
	}
	for _, saving := range r.savings {
		if j, isColumn := s.column[saving.Type]; isColumn && s.isFree(j) {
			constraint.Terms = append(constraint.Terms, lp.Term{Column: j, Coefficient: -sign * saving.Time / s.makespan})
		}
	}
	return constraint
}

// splitColumn returns the open column that is nearest to its limit without being there, unless the parts make a plan already.
func (s *programSearch) splitColumn(parts []float64) int {
	used, split := s.taken, -1
	for j, k := range s.types {
		share := s.tidy(k, parts[j]*s.limit[k])
		if s.state[j] != open || share == 0 {
			continue
		}
		if used++; share < s.limit[k] && (split < 0 || parts[j] > parts[split]) {
			split = j
		}
	}
	if s.malus == 0 && used <= s.top {
		return -1
	}
	return split
}

func (s *programSearch) changesOf(parts []float64) []change {
	var changes []change
	for j, k := range s.types {
		if share := s.tidy(k, parts[j]*s.limit[k]); share > 0 {
			changes = append(changes, change{k, share})
		}
	}
	slices.SortFunc(changes, byType)
	return changes
}

func byType(a, b change) int { return a.typ - b.typ }
