package optimize

import "github.com/pathtune/pathtune/lp"

// This file writes out the linear program of a programSearch.

// isFree reports whether a column may be above 0 under the decisions in hand.
func (s *programSearch) isFree(column int) bool {
	return s.decisions[column] == taken || s.decisions[column] == undecided && s.takenCount < s.Top
}

// costOf returns a column's cost. The malus of a type that is taken is paid whatever its column is.
func (s *programSearch) costOf(column int) float64 {
	switch {
	case s.Target != nil:
		return s.weights[column]
	case s.decisions[column] == undecided:
		return s.Malus
	}
	return 0
}

// newProgram returns the program with the objective's rules, and without the paths of the pool.
func (s *programSearch) newProgram() *lp.Program {
	columns := make([]lp.Column, len(s.typeOf)+1)
	spending := lp.Row{Limit: s.Budget}
	counting := lp.Row{Limit: float64(s.Top - s.takenCount)}
	for column, k := range s.typeOf {
		if !s.isFree(column) {
			continue
		}
		columns[column] = lp.Column{Cost: s.costOf(column), Upper: 1}
		effort := s.effortOf(Change{Type: k, Share: s.limit[k]})
		spending.Terms = append(spending.Terms, lp.Term{Column: column, Coefficient: effort})
		if s.decisions[column] == undecided {
			counting.Terms = append(counting.Terms, lp.Term{Column: column, Coefficient: 1})
		}
	}
	columns[s.gainColumn()].Upper = 1
	if s.Target == nil {
		columns[s.gainColumn()].Cost = -1
	}

	program := s.solver.NewProgram(columns)
	if s.hasBudget() {
		program.Add(normalised(spending))
	}
	if s.Top != AnyNumber {
		program.Add(counting)
	}
	if s.Target != nil { // the gain is at least 1 - target
		gain := lp.Term{Column: s.gainColumn(), Coefficient: -1}
		program.Add(lp.Row{Terms: []lp.Term{gain}, Limit: *s.Target/s.makespan - 1 + targetRounding})
	}
	if s.keepsPath {
		program.Add(s.pathRow(s.critical(), noShorter))
	}
	return program
}

// The signs for pathRow.
const (
	noLonger  = 1
	noShorter = -1
)

// pathRow compares a path with the makespan. For noLonger it reads: gain - the path's savings <= the path's slack.
func (s *programSearch) pathRow(r *row, sign float64) lp.Row {
	constraint := lp.Row{Terms: []lp.Term{{Column: s.gainColumn(), Coefficient: sign}}}
	slack := 1 - r.length/s.makespan
	if r != s.critical() && slack > 0 { // the critical path has none, whatever rounding says
		constraint.Limit = sign * slack
	}

	for _, saving := range r.savings {
		if column, isColumn := s.columnOf[saving.Type]; isColumn && s.isFree(column) {
			constraint.Terms = append(constraint.Terms, lp.Term{Column: column, Coefficient: -sign * saving.Time / s.makespan})
		}
	}
	return constraint
}
