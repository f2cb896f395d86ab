package optimize

import (
	"context"
	"errors"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/lp"
)

// These stand for rounding, in the scaled terms of the program. Their sizes are judgements.
const (
	// cheaperMargin is how much less effort a plan must take than another of the same search. It lies well below nameBias.
	cheaperMargin = 1e-12
	// startHandicap is how much more effort a plan may take and still replace the start. It lies above nameBias.
	startHandicap = 1e-6
	// targetRounding keeps a target that is only just within reach from looking infeasible.
	targetRounding = 1e-13
)

// programSearch optimises over the pool with a linear program.
//
// Its columns are the part of its limit that each type uses, and last the gain. Times are shares of the makespan.
// A top or a malus counts half a type as a half, which is too kind, so branch and bound then takes or bars such types.
type programSearch struct {
	*pool
	Objective
	ctx context.Context

	typeOf     []int // by column, in order of name
	columnOf   map[int]int
	weights    []float64  // by column: the effort at the limit
	decisions  []decision // by column
	takenCount int

	best        Solution
	bestValue   float64
	bestIsStart bool
}

// runProgram improves on a start that keeps the objective's rules.
func (p *pool) runProgram(ctx context.Context, o Objective, start Solution) (Solution, error) {
	s := newProgramSearch(ctx, p, o, start)
	err := s.branch(true)
	switch {
	case err == nil:
		s.best.Bound = s.best.Makespan
		s.best.IsProved = true
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		s.best.Bound = max(s.best.Bound, p.floor().makespan)
		err = nil
	}
	return s.best, err
}

func newProgramSearch(ctx context.Context, p *pool, o Objective, start Solution) *programSearch {
	types := p.tunable()
	p.sortByName(types)
	s := &programSearch{
		pool:        p,
		Objective:   o,
		ctx:         ctx,
		typeOf:      types,
		columnOf:    make(map[int]int, len(types)),
		weights:     p.effortWeights(types),
		decisions:   make([]decision, len(types)),
		best:        Solution{Changes: start.Changes, Makespan: start.Makespan},
		bestIsStart: true,
	}
	for column, k := range types {
		s.columnOf[k] = column
	}
	s.bestValue = s.valueOf(s.best)
	return s
}

func (s *programSearch) gainColumn() int { return len(s.typeOf) }

// valueOf is what the search minimises: the makespan with its malus, or under a target the effort.
func (s *programSearch) valueOf(plan Solution) float64 {
	if s.Target == nil {
		return plan.Makespan/s.makespan + s.Malus*float64(len(plan.Changes))
	}
	value := 0.0
	for _, change := range plan.Changes {
		value += s.weights[s.columnOf[change.Type]] * change.Share / s.limit[change.Type]
	}
	return value
}

// relaxedValue is valueOf for a solver's answer, and so a bound on the branch.
func (s *programSearch) relaxedValue(parts []float64) float64 {
	value := 0.0
	for column := range s.typeOf {
		value += s.costOf(column) * parts[column]
	}
	if s.Target == nil {
		value += 1 - parts[s.gainColumn()] + s.Malus*float64(s.takenCount)
	}
	return value
}

func (s *programSearch) branch(isRoot bool) error {
	split, err := s.solveNode(isRoot)
	if err != nil || split == noColumn {
		return err
	}

	s.decisions[split] = taken
	s.takenCount++
	err = s.branch(false)
	s.takenCount--
	if err == nil {
		s.decisions[split] = barred
		err = s.branch(false)
	}
	s.decisions[split] = undecided
	return err
}

// solveNode solves the program under the decisions in hand, adding paths until the graph agrees.
// It returns a column to branch on, or noColumn.
func (s *programSearch) solveNode(isRoot bool) (split int, err error) {
	program := s.newProgram()
	defer program.Close()
	for added := 0; ; {
		for ; added < len(s.rows); added++ {
			program.Add(s.pathRow(s.rows[added], noLonger))
		}
		parts, err := program.Solve(s.ctx)
		if errors.Is(err, lp.ErrInfeasible) && !isRoot {
			return noColumn, nil
		}
		if err != nil {
			return noColumn, err
		}

		promised := s.makespan * (1 - parts[s.gainColumn()])
		if isRoot && s.Target == nil && s.Malus == 0 {
			s.best.Bound = promised
		}
		if s.relaxedValue(parts) >= s.bestValue-s.margin() {
			return noColumn, nil
		}
		if split := s.splitColumn(parts); split != noColumn {
			return split, nil
		}

		agrees, err := s.checkOnGraph(s.changesOf(parts), promised)
		if agrees || err != nil {
			return noColumn, err
		}
	}
}

// checkOnGraph reports whether a plan is as short as the pool promised. If not, the pool has gained a path.
func (s *programSearch) checkOnGraph(changes Changes, promised float64) (agrees bool, err error) {
	e := s.evaluate(changes)
	agrees = e.makespan <= promised+s.tolerance
	if !agrees && !s.add(e.path) { // the solver had this path already
		if e.makespan > promised+SolverSlack*s.makespan {
			return false, errSolverDisagrees
		}
		agrees = true
	}

	// A budget holds whether the graph agrees or not. A target and Keller's rule do not.
	if agrees || s.Target == nil && !s.keepsPath {
		s.offer(e)
	}
	return agrees, nil
}

// margin is how much better than the best plan a node must promise to be. Under a target the start gives way even at a tie,
// so that names decide ties and the start does not.
func (s *programSearch) margin() float64 {
	switch {
	case s.Target == nil:
		return numeric.TimeTolerance
	case s.bestIsStart:
		return -startHandicap
	}
	return cheaperMargin
}

func (s *programSearch) offer(e evaluation) {
	plan := Solution{Changes: e.changes, Makespan: e.makespan, Bound: s.best.Bound}
	if value := s.valueOf(plan); value < s.bestValue-min(0, s.margin()) {
		s.best = plan
		s.bestValue = value
		s.bestIsStart = false
	}
}

// splitColumn returns the undecided column that is nearest to its limit without being there,
// or noColumn if the parts make a plan already.
func (s *programSearch) splitColumn(parts []float64) int {
	used, split := s.takenCount, noColumn
	for column, k := range s.typeOf {
		share := s.roundShareOf(k, parts[column]*s.limit[k])
		if s.decisions[column] != undecided || share == 0 {
			continue
		}
		used++
		if share < s.limit[k] && (split == noColumn || parts[column] > parts[split]) {
			split = column
		}
	}

	if s.Malus == 0 && used <= s.Top {
		return noColumn
	}
	return split
}

func (s *programSearch) changesOf(parts []float64) Changes {
	var changes Changes
	for column, k := range s.typeOf {
		if share := s.roundShareOf(k, parts[column]*s.limit[k]); share > 0 {
			changes = append(changes, Change{Type: k, Share: share})
		}
	}
	changes.Sort()
	return changes
}
