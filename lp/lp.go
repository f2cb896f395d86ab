package lp

import (
	"context"
	"errors"
)

// Column is a variable. Upper may be +Inf.
type Column struct {
	Cost  float64
	Upper float64
}

// Term is a coefficient times a column's variable.
type Term struct {
	Column      int
	Coefficient float64
}

// Row is a constraint. No column may come twice in it.
type Row struct {
	Terms []Term
	Limit float64
}

// Errors that Solve may return, possibly wrapped.
var (
	ErrInfeasible = errors.New("the linear program has no solution")
	ErrUnbounded  = errors.New("the linear program is unbounded")
	ErrTooLarge   = errors.New("the linear program is too large for the built-in solver")
)

// Solver is a way to solve programs. Its zero value is the built-in one.
type Solver struct {
	name string
	open func(columns []Column) engine
}

// engine is one solver's state for one program.
type engine interface {
	// solve is given all rows so far, of which it may have seen the first ones before.
	solve(ctx context.Context, rows []Row) ([]float64, error)
	close()
}

// Gonum returns the built-in solver, gonum's dense simplex method. It takes up to 100 columns and about 200 rows.
func Gonum() Solver { return Solver{name: "gonum", open: openGonum} }

// Auto returns CLP where it is installed, and else Gonum. It looks only once there is a program to solve.
func Auto() Solver {
	return Solver{name: "auto", open: func(columns []Column) engine {
		if solver, err := CLP(); err == nil {
			return solver.open(columns)
		}
		return openGonum(columns)
	}}
}

func (s Solver) orDefault() Solver {
	if s.open == nil {
		return Gonum()
	}
	return s
}

// Name returns the solver's name.
func (s Solver) Name() string { return s.orDefault().name }

// Program is a linear program in a solver's hands. It is not safe for concurrent use.
type Program struct {
	engine  engine
	columns []Column
	rows    []Row
}

// NewProgram starts a program without rows. Close it when done.
func (s Solver) NewProgram(columns []Column) *Program {
	return &Program{engine: s.orDefault().open(columns), columns: columns}
}

// Add adds a row, which the program keeps.
func (p *Program) Add(row Row) { p.rows = append(p.rows, row) }

// Solve returns an optimal x, within its bounds, or the context's error if that ends first.
func (p *Program) Solve(ctx context.Context) ([]float64, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	x, err := p.engine.solve(ctx, p.rows)
	for j := range x { // a solver may miss a bound by its tolerance
		x[j] = min(max(x[j], 0), p.columns[j].Upper)
	}
	return x, err
}

// Close releases what the solver holds.
func (p *Program) Close() { p.engine.close() }
