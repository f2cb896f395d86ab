package optimize

import (
	"context"
	"math"
	"slices"
)

// stepsBetweenChecks is how much work is done before the context is looked at again. It is well under a millisecond.
const stepsBetweenChecks = 1 << 16

// decision is what a branch of a search has settled about a type.
type decision uint8

const (
	undecided decision = iota
	taken
	barred
)

// typeSearch is a branch and bound over the pool, for the types to take to their limits.
//
// A path that is too long needs one of its types, so the search branches on which. If a path has a, b and c in order
// of saving, the branches are: take a; bar a and take b; bar both and take c.
type typeSearch struct {
	*pool
	ctx context.Context

	// The branch in hand
	decisions []decision    // by type
	savingsOf [][]rowSaving // by type
	lengths   []float64     // by row: its length under the chosen types
	chosen    []int

	// What is asked for
	cutoff       float64 // a selection counts only if every row is shorter
	stopsAtFirst bool
	asksGraph    bool // each selection is checked by a sweep, whose path serves only the branch below it

	// The best selection so far
	found   []int
	isFound bool

	// Work is counted in rows and savings looked at.
	steps     int64
	maxSteps  int64
	nextCheck int64
	isHalted  bool
}

// rowSaving is what a type saves on one row.
type rowSaving struct {
	row  int
	time float64
}

func newTypeSearch(ctx context.Context, p *pool) *typeSearch {
	s := &typeSearch{
		pool:      p,
		ctx:       ctx,
		decisions: make([]decision, len(p.limit)),
		savingsOf: make([][]rowSaving, len(p.limit)),
		maxSteps:  math.MaxInt64,
	}
	s.takeInNewRows()
	return s
}

func (s *typeSearch) takeInNewRows() {
	for i := len(s.lengths); i < len(s.rows); i++ {
		length := s.rows[i].length
		for _, saving := range s.rows[i].savings {
			s.savingsOf[saving.Type] = append(s.savingsOf[saving.Type], rowSaving{row: i, time: saving.Time})
			if s.decisions[saving.Type] == taken {
				length -= saving.Time
			}
		}
		s.lengths = append(s.lengths, length)
	}
}

func (s *typeSearch) dropLastRow() {
	last := len(s.rows) - 1
	for _, saving := range s.rows[last].savings {
		own := s.savingsOf[saving.Type]
		s.savingsOf[saving.Type] = own[:len(own)-1]
	}
	s.rows = s.rows[:last]
	s.lengths = s.lengths[:last]
}

func (s *typeSearch) take(k int) {
	s.decisions[k] = taken
	s.chosen = append(s.chosen, k)
	for _, saving := range s.savingsOf[k] {
		s.lengths[saving.row] -= saving.time
	}
}

// barLast undoes the latest take, and bars that type.
func (s *typeSearch) barLast() {
	k := s.chosen[len(s.chosen)-1]
	s.decisions[k] = barred
	s.chosen = s.chosen[:len(s.chosen)-1]
	for _, saving := range s.savingsOf[k] {
		s.lengths[saving.row] += saving.time
	}
}

// run adds up to room types to the chosen ones so that every row is shorter than cutoff.
// It returns the best such selection, or with stopsAtFirst the first. If it is halted, it returns what it has.
func (s *typeSearch) run(room int, cutoff float64) (types []int, isFound bool) {
	s.takeInNewRows()
	s.cutoff = cutoff
	s.isFound = false
	s.branch(room)
	return s.found, s.isFound
}

func (s *typeSearch) isDone() bool {
	if s.steps >= s.nextCheck {
		s.nextCheck = s.steps + stepsBetweenChecks
		s.isHalted = s.isHalted || s.steps > s.maxSteps || s.ctx.Err() != nil
	}
	return s.isHalted || s.stopsAtFirst && s.isFound
}

// branch considers the chosen types, and then all that add up to room more.
func (s *typeSearch) branch(room int) {
	longest := slices.Max(s.lengths)
	if longest < s.cutoff && s.asksGraph {
		e := s.evaluate(s.atLimits(s.chosen))
		longest = e.makespan
		s.steps += int64(s.types.Graph().Len())
		if room > 0 && s.add(e.path) {
			s.takeInNewRows()
			defer s.dropLastRow()
		}
	}

	if longest < s.cutoff {
		s.found = slices.Clone(s.chosen)
		s.isFound = true
		s.cutoff = longest - s.tolerance
	}
	s.steps += int64(len(s.lengths))
	if room == 0 || s.isDone() {
		return
	}

	if row, bound := s.hardestRow(room); bound < s.cutoff {
		s.branchOnRow(row, room)
	}
}

// branchOnRow tries each undecided type of a row that is too long.
func (s *typeSearch) branchOnRow(row, room int) {
	before := slices.Clone(s.lengths) // restoring, unlike adding back, lets no rounding build up
	var tried []int
	for i, saving := range s.rows[row].savings {
		if s.decisions[saving.Type] != undecided {
			continue
		}
		if s.isDone() || s.lengths[row]-s.mostSaving(row, i, room) >= s.cutoff {
			break
		}
		s.take(saving.Type)
		s.branch(room - 1)
		s.barLast()
		copy(s.lengths, before)
		tried = append(tried, saving.Type)
	}

	for _, k := range tried {
		s.decisions[k] = undecided
	}
}

// hardestRow returns, of the rows that are too long, the one that stays longest when it has room types to itself.
// That length is a bound on the branch.
func (s *typeSearch) hardestRow(room int) (row int, bound float64) {
	bound = math.Inf(-1)
	for i, length := range s.lengths {
		if length < s.cutoff || length <= bound {
			continue
		}
		if least := length - s.mostSaving(i, 0, room); least > bound {
			row, bound = i, least
		}
		if bound >= s.cutoff {
			break
		}
	}
	return row, bound
}

// mostSaving adds up a row's first so many undecided savings, from a position on.
func (s *typeSearch) mostSaving(row, from, count int) float64 {
	sum := 0.0
	for _, saving := range s.rows[row].savings[from:] {
		s.steps++
		if s.decisions[saving.Type] != undecided {
			continue
		}
		sum += saving.Time
		count--
		if count == 0 {
			break
		}
	}
	return sum
}
