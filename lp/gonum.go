package lp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	simplex "gonum.org/v1/gonum/optimize/convex/lp"
)

const (
	// gonumMaxRows limits the order of the dense matrix that each pivot factorises anew. Beyond it a search takes minutes.
	gonumMaxRows = 300
	// gonumMaxVariables limits the number of pivots, for the same reason.
	gonumMaxVariables = 100
	// gonumTolerance is how far below 0 a reduced cost may lie and still count as optimal.
	gonumTolerance = 1e-11
)

// gonumEngine solves each time from the start, since gonum keeps no basis.
type gonumEngine struct {
	columns []Column
}

func openGonum(columns []Column) engine { return gonumEngine{columns: columns} }

func (gonumEngine) close() {}

func (e gonumEngine) solve(ctx context.Context, rows []Row) ([]float64, error) {
	x := make([]float64, len(e.columns))
	used, position, err := e.usedColumns(rows, x)
	if err != nil {
		return nil, err
	}

	rows = slices.Clone(rows)
	for _, j := range used { // gonum knows no upper bounds
		if upper := e.columns[j].Upper; !math.IsInf(upper, 1) {
			rows = append(rows, Row{Terms: []Term{{Column: j, Coefficient: 1}}, Limit: upper})
		}
	}
	if len(rows) == 0 {
		return x, nil
	}
	if len(rows) > gonumMaxRows || len(used) > gonumMaxVariables {
		return nil, fmt.Errorf("%w (%d variables, %d constraints); %s", ErrTooLarge, len(used), len(rows), clpAdvice)
	}

	form := newStandardForm(rows, position, len(used))
	for i, j := range used {
		form.cost[i] = e.columns[j].Cost
	}
	values, err := form.solveUntil(ctx)
	if err != nil {
		return nil, err
	}
	for i, j := range used {
		x[j] = values[i]
	}
	return x, nil
}

// usedColumns lists the columns that some row constrains, and sets x for the others, which gonum would refuse.
// The position of a used column is its index in that list.
func (e gonumEngine) usedColumns(rows []Row, x []float64) (used, position []int, err error) {
	isUsed := make([]bool, len(e.columns))
	for _, row := range rows {
		for _, term := range row.Terms {
			isUsed[term.Column] = isUsed[term.Column] || term.Coefficient != 0
		}
	}

	position = make([]int, len(e.columns))
	for j, column := range e.columns {
		switch {
		case isUsed[j]:
			position[j] = len(used)
			used = append(used, j)
		case column.Cost < 0 && math.IsInf(column.Upper, 1):
			return nil, nil, ErrUnbounded
		case column.Cost < 0:
			x[j] = column.Upper
		}
	}
	return used, position, nil
}

// standardForm is "minimise cost * v with matrix * v = limits and v >= 0", with a slack variable for each row.
type standardForm struct {
	cost   []float64
	matrix *mat.Dense
	limits []float64
	basis  []int // the slacks if they are feasible, which spares gonum its fragile first phase
}

func newStandardForm(rows []Row, position []int, variables int) standardForm {
	width := variables + len(rows)
	form := standardForm{cost: make([]float64, width), matrix: mat.NewDense(len(rows), width, nil)}
	for i, row := range rows {
		for _, term := range row.Terms {
			if term.Coefficient != 0 {
				form.matrix.Set(i, position[term.Column], term.Coefficient)
			}
		}
		form.matrix.Set(i, variables+i, 1)
		form.limits = append(form.limits, row.Limit)
		form.basis = append(form.basis, variables+i)
	}
	if slices.Min(form.limits) < 0 {
		form.basis = nil
	}
	return form
}

// solveUntil gives up waiting when the context ends. The simplex method cannot be stopped, and runs on to its end.
func (f standardForm) solveUntil(ctx context.Context) ([]float64, error) {
	type outcome struct {
		values []float64
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if fault := recover(); fault != nil { // gonum panics on some singular bases
				done <- outcome{err: fmt.Errorf("gonum's simplex method failed: %v", fault)}
			}
		}()
		_, values, err := simplex.Simplex(f.cost, f.matrix, f.limits, gonumTolerance, f.basis)
		done <- outcome{values: values, err: err}
	}()

	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case result := <-done:
		switch {
		case errors.Is(result.err, simplex.ErrInfeasible):
			return nil, ErrInfeasible
		case errors.Is(result.err, simplex.ErrUnbounded):
			return nil, ErrUnbounded
		}
		return result.values, result.err
	}
}
