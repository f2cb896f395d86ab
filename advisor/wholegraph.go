package advisor

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// wholeGraph is the problem as one linear program, with a row for each edge.
// Its columns are the start of each task, the end of the run, and the improvement of each tunable type.
type wholeGraph struct {
	columns []lp.Column
	rows    []lp.Row
	end     int   // the column of the run's end
	types   []int // of the columns after it
}

// newWholeGraph minimises the end, or under a target the effort. Times are multiples of unit.
func (p *pool) newWholeGraph(o objective, unit float64) wholeGraph {
	g := p.types.Graph()
	w := wholeGraph{columns: slices.Repeat([]lp.Column{{Upper: math.Inf(1)}}, g.Len()+1), end: g.Len(), types: p.tunable()}
	if o.target == nil {
		w.columns[w.end].Cost = 1
	} else {
		w.columns[w.end].Upper = *o.target / unit
	}
	column, spending := make([]int, len(p.limit)), lp.Row{Limit: o.budget}
	for _, k := range w.types {
		next, effort := lp.Column{Upper: p.limit[k]}, p.effortOf([]change{{k, 1}})
		if o.target != nil {
			next.Cost = effort
		}
		column[k], w.columns = len(w.columns), append(w.columns, next)
		spending.Terms = append(spending.Terms, lp.Term{Column: column[k], Coefficient: effort})
	}
	edges := graph.Of(g).Edges
	for to := int32(1); to <= edges.Sink(); to++ {
		for edge := edges.End[to-1]; edge < edges.End[to]; edge++ {
			if from := taskgraph.Task(edges.From[edge]); from != 0 {
				row := lp.Row{Terms: []lp.Term{{Column: int(from) - 1, Coefficient: 1}, {Column: int(to) - 1, Coefficient: -1}}, Limit: -edges.DelayOf(edge) / unit}
				w.rows = append(w.rows, p.withWork(row, from, column, unit))
			}
		}
	}
	if o.hasBudget() {
		w.rows = append(w.rows, spending)
	}
	if o.keepsPath { // the run ends no earlier than any path does, and no later than the first
		kept := lp.Row{Terms: []lp.Term{{Column: w.end, Coefficient: 1}}, Limit: p.rows[0].length / unit}
		for _, saving := range p.rows[0].savings {
			kept.Terms = append(kept.Terms, lp.Term{Column: column[saving.Type], Coefficient: saving.Time / p.limit[saving.Type] / unit})
		}
		w.rows = append(w.rows, kept)
	}
	return w
}

// withWork adds a task's duration to the left side of a row.
func (p *pool) withWork(row lp.Row, t taskgraph.Task, column []int, unit float64) lp.Row {
	for k, work := range p.types.Work(t) {
		if row.Limit -= work.Time / unit; column[k] == 0 || work.Time == 0 {
			continue
		}
		i := slices.IndexFunc(row.Terms, func(term lp.Term) bool { return term.Column == column[k] })
		if i < 0 {
			i, row.Terms = len(row.Terms), append(row.Terms, lp.Term{Column: column[k]})
		}
		row.Terms[i].Coefficient -= work.Time / unit
	}
	return row
}

// solveWholeGraph falls back on start if the context ends.
func (p *pool) solveWholeGraph(ctx context.Context, o objective, start solution) (solution, error) {
	start.proved = false
	if o.target != nil {
		o.target = new(*o.target + p.tolerance/1000)
	}
	unit := p.makespan / float64(len(p.rows[0].path.Times)+1) // about one task
	w := p.newWholeGraph(o, unit)
	program := p.solver.NewProgram(w.columns)
	defer program.Close()
	for _, row := range w.rows {
		program.Add(row)
	}
	x, err := program.Solve(ctx)
	if ctx.Err() != nil {
		return start, nil
	} else if err != nil {
		return start, err
	}
	var changes []change
	for i, k := range w.types {
		if share := p.tidy(k, x[w.end+1+i]); share > 0 {
			changes = append(changes, change{k, share})
		}
	}
	s := p.provedAt(changes)
	if s.makespan > x[w.end]*unit+solverSlack*p.makespan {
		return start, errSolverDisagrees
	}
	return s, nil
}

// WriteMPS writes the whole graph as one linear program for any solver. Its optimum is the Predicted of Advise,
// or with a Goal the Effort. Of the options, Top, Malus and PathMethod have no such form.
func WriteMPS(w io.Writer, run *trace.Run, options Options) ([]trace.Warning, error) {
	options = options.withDefaultLimit(run)
	p, warnings, err := prepare(run, options)
	if err != nil {
		return nil, err
	}
	o := options.objective(p.makespan)
	if o.countsTypes() || options.Method != ExactMethod {
		return nil, errors.New("a top, a malus and the path method cannot be written as this linear program")
	}
	program, out := p.newWholeGraph(o, 1), bufio.NewWriter(w)
	out.WriteString("* Columns: s<i> is the start of task i, end the end of the run, x<k> the share taken off a type:\n")
	for i, k := range program.types {
		fmt.Fprintf(out, "* x%d %.200q\n", i, p.types.Name(k))
	}
	err = lp.WriteMPS(out, program.columns, program.rows, func(j int) string {
		switch {
		case j < program.end:
			return "s" + strconv.Itoa(j)
		case j > program.end:
			return "x" + strconv.Itoa(j-program.end-1)
		}
		return "end"
	})
	if err != nil {
		return nil, err
	}
	return warnings, out.Flush()
}
