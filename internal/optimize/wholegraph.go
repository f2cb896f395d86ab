package optimize

import (
	"context"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
)

// wholeGraph is the problem as one linear program, with a row for each edge.
// Its columns are the start of each task, the end of the run, and the improvement of each tunable type.
type wholeGraph struct {
	pool *pool
	unit float64 // times are multiples of it

	columns   []lp.Column
	rows      []lp.Row
	endColumn int
	tunable   []int // the types of the columns after the end's
	columnOf  []int // by type
}

// newWholeGraph minimises the end, or under a target the effort.
func newWholeGraph(p *pool, o Objective, unit float64) *wholeGraph {
	w := &wholeGraph{pool: p, unit: unit, endColumn: p.types.Graph().Len(), tunable: p.tunable()}
	w.addColumns(o)
	w.addEdges()
	if o.hasBudget() {
		w.addBudget(o.Budget)
	}
	if o.keepsPath {
		w.addKeptPath()
	}
	return w
}

// startColumn holds for the sink too, whose start is the end of the run.
func startColumn(task int32) int { return int(task) - 1 }

func (w *wholeGraph) effortOfColumn(k int) float64 { return w.pool.effortOf(Change{Type: k, Share: 1}) }

func (w *wholeGraph) addColumns(o Objective) {
	w.columns = slices.Repeat([]lp.Column{{Upper: math.Inf(1)}}, w.endColumn+1)
	if o.Target == nil {
		w.columns[w.endColumn].Cost = 1
	} else {
		w.columns[w.endColumn].Upper = *o.Target / w.unit
	}

	w.columnOf = slices.Repeat([]int{noColumn}, len(w.pool.limit))
	for _, k := range w.tunable {
		column := lp.Column{Upper: w.pool.limit[k]}
		if o.Target != nil {
			column.Cost = w.effortOfColumn(k)
		}
		w.columnOf[k] = len(w.columns)
		w.columns = append(w.columns, column)
	}
}

// addEdges says for each edge: the start of its first task + that task's duration + the delay <= the start of its second.
func (w *wholeGraph) addEdges() {
	edges := graph.Of(w.pool.types.Graph()).Edges
	for to := int32(1); to <= edges.Sink(); to++ {
		for edge := edges.End[to-1]; edge < edges.End[to]; edge++ {
			from := edges.From[edge]
			if from == graph.Source { // no start is negative anyway
				continue
			}
			constraint := lp.Row{
				Terms: []lp.Term{{Column: startColumn(from), Coefficient: 1}, {Column: startColumn(to), Coefficient: -1}},
				Limit: -edges.DelayOf(edge) / w.unit,
			}
			w.rows = append(w.rows, w.withDuration(constraint, taskgraph.Task(from)))
		}
	}
}

// withDuration adds a task's duration to the left side of a row.
func (w *wholeGraph) withDuration(constraint lp.Row, task taskgraph.Task) lp.Row {
	for k, work := range w.pool.types.Work(task) {
		constraint.Limit -= work.Time / w.unit
		column := w.columnOf[k]
		if column == noColumn || work.Time == 0 {
			continue
		}

		i := slices.IndexFunc(constraint.Terms, func(term lp.Term) bool { return term.Column == column })
		if i < 0 {
			i = len(constraint.Terms)
			constraint.Terms = append(constraint.Terms, lp.Term{Column: column})
		}
		constraint.Terms[i].Coefficient -= work.Time / w.unit
	}
	return constraint
}

func (w *wholeGraph) addBudget(budget float64) {
	spending := lp.Row{Limit: budget}
	for _, k := range w.tunable {
		spending.Terms = append(spending.Terms, lp.Term{Column: w.columnOf[k], Coefficient: w.effortOfColumn(k)})
	}
	w.rows = append(w.rows, spending)
}

// addKeptPath is Keller's rule: the run ends no later than the critical path does.
func (w *wholeGraph) addKeptPath() {
	critical := w.pool.critical()
	kept := lp.Row{Terms: []lp.Term{{Column: w.endColumn, Coefficient: 1}}, Limit: critical.length / w.unit}
	for _, saving := range critical.savings {
		timeOnPath := saving.Time / w.pool.limit[saving.Type]
		kept.Terms = append(kept.Terms, lp.Term{Column: w.columnOf[saving.Type], Coefficient: timeOnPath / w.unit})
	}
	w.rows = append(w.rows, kept)
}

func (w *wholeGraph) solve(ctx context.Context) (changes Changes, end float64, err error) {
	program := w.pool.solver.NewProgram(w.columns)
	defer program.Close()
	for _, constraint := range w.rows {
		program.Add(constraint)
	}
	x, err := program.Solve(ctx)
	if err != nil {
		return nil, 0, err
	}

	for _, k := range w.tunable {
		if share := w.pool.roundShareOf(k, x[w.columnOf[k]]); share > 0 {
			changes = append(changes, Change{Type: k, Share: share})
		}
	}
	return changes, x[w.endColumn] * w.unit, nil
}

// leastEffortKeepingPath reaches a makespan under Keller's rule.
func (p *pool) leastEffortKeepingPath(ctx context.Context, makespan float64) (Solution, error) {
	o := leastEffortFor(makespan+p.tolerance/1000, true) // a target that is only just within reach must not look infeasible
	aboutOneTask := p.makespan / float64(len(p.critical().path.Times)+1)
	changes, promised, err := newWholeGraph(p, o, aboutOneTask).solve(ctx)
	if ctx.Err() != nil {
		return Solution{}, errStopped
	}
	if err != nil {
		return Solution{}, err
	}

	best := p.provedAt(changes)
	if best.Makespan > promised+SolverSlack*p.makespan {
		return Solution{}, errSolverDisagrees
	}
	return best, nil
}
