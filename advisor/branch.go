package advisor

import (
	"context"
	"math"
	"slices"
)

// tree is a branch and bound over the pool, for the types to take to their limits.
// A path that is too long needs one of its types, so it branches on which: the one that saves most,
// or else the next without that one, and so on.
type tree struct {
	*pool
	ctx    context.Context
	state  []choice     // by type
	onRows [][]rowEntry // by type
	left   []float64    // by row: its length under the chosen types
	chosen []int

	cutoff    float64 // a selection counts only if every row is shorter
	stopEarly bool    // at the first such selection
	onGraph   bool    // check each on the graph, and keep the path found only for the branch below it
	found     []int
	isFound   bool

	steps, maxSteps, nextCheck int64
	halted                     bool
}

type choice uint8

const (
	open choice = iota
	taken
	barred
)

type rowEntry struct {
	row    int
	saving float64
}

func newTree(ctx context.Context, p *pool) *tree {
	return &tree{pool: p, ctx: ctx, state: make([]choice, len(p.limit)), onRows: make([][]rowEntry, len(p.limit)), maxSteps: math.MaxInt64}
}

// catchUp takes in the rows that have joined the pool.
func (t *tree) catchUp() {
	for i := len(t.left); i < len(t.rows); i++ {
		left := t.rows[i].length
		for _, s := range t.rows[i].savings {
			t.onRows[s.Type] = append(t.onRows[s.Type], rowEntry{i, s.Time})
			if t.state[s.Type] == taken {
				left -= s.Time
			}
		}
		t.left = append(t.left, left)
	}
}

func (t *tree) dropLastRow() {
	last := len(t.rows) - 1
	for _, s := range t.rows[last].savings {
		t.onRows[s.Type] = t.onRows[s.Type][:len(t.onRows[s.Type])-1]
	}
	t.rows, t.left = t.rows[:last], t.left[:last]
}

func (t *tree) take(k int) {
	t.state[k], t.chosen = taken, append(t.chosen, k)
	for _, e := range t.onRows[k] {
		t.left[e.row] -= e.saving
	}
}

// barLast undoes the latest take, and bars that type.
func (t *tree) barLast() {
	k := t.chosen[len(t.chosen)-1]
	t.state[k], t.chosen = barred, t.chosen[:len(t.chosen)-1]
	for _, e := range t.onRows[k] {
		t.left[e.row] += e.saving
	}
}

// search adds up to room types to the chosen ones so that every row is shorter than cutoff.
// It returns the best such selection, or with stopEarly the first. If it is halted, it returns what it has.
func (t *tree) search(room int, cutoff float64, stopEarly bool) ([]int, bool) {
	t.catchUp()
	t.cutoff, t.stopEarly, t.isFound = cutoff, stopEarly, false
	t.branch(room)
	return t.found, t.isFound
}

func (t *tree) isDone() bool {
	const stepsBetweenChecks = 1 << 16
	if t.steps >= t.nextCheck {
		t.nextCheck = t.steps + stepsBetweenChecks
		t.halted = t.halted || t.steps > t.maxSteps || t.ctx.Err() != nil
	}
	return t.halted || t.stopEarly && t.isFound
}

func (t *tree) branch(room int) {
	longest := slices.Max(t.left)
	if longest < t.cutoff && t.onGraph {
		e := t.evaluate(t.atLimits(t.chosen))
		longest, t.steps = e.makespan, t.steps+int64(t.types.Graph().Len())
		if room > 0 && t.add(e.path) {
			t.catchUp()
			defer t.dropLastRow()
		}
	}
	if longest < t.cutoff {
		t.found, t.isFound, t.cutoff = slices.Clone(t.chosen), true, longest-t.tolerance
	}
	t.steps += int64(len(t.left))
	if room == 0 || t.isDone() {
		return
	}
	row, bound := t.hardestRow(room)
	if bound >= t.cutoff {
		return
	}
	before := slices.Clone(t.left) // restoring, unlike adding back, lets no rounding build up
	var tried []int
	savings := t.rows[row].savings
	for i, s := range savings {
		if t.state[s.Type] != open {
			continue
		}
		if t.isDone() || t.left[row]-t.bestSaving(row, i, room) >= t.cutoff {
			break
		}
		t.take(s.Type)
		t.branch(room - 1)
		t.barLast()
		copy(t.left, before)
		tried = append(tried, s.Type)
	}
	for _, k := range tried {
		t.state[k] = open
	}
}

// hardestRow returns, of the rows that are too long, the one that stays longest when it has room types to itself.
func (t *tree) hardestRow(room int) (row int, bound float64) {
	bound = math.Inf(-1)
	for i, left := range t.left {
		if left < t.cutoff || left <= bound {
			continue
		}
		if least := left - t.bestSaving(i, 0, room); least > bound {
			if row, bound = i, least; bound >= t.cutoff {
				break
			}
		}
	}
	return row, bound
}

// bestSaving adds up the row's first open savings from a position on.
func (t *tree) bestSaving(row, from, count int) (sum float64) {
	for _, s := range t.rows[row].savings[from:] {
		t.steps++
		if t.state[s.Type] == open {
			sum += s.Time
			if count--; count == 0 {
				break
			}
		}
	}
	return sum
}
