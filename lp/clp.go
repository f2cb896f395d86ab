package lp

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

const (
	clpAdvice = "install COIN-OR CLP (Debian and Ubuntu: coinor-libclp1; conda-forge: coin-or-clp), " +
		"or set PATHTUNE_CLP to the path of its library, such as /opt/lib/libClp.so"
	// clpTolerance replaces CLP's default of 1e-7, which would show in the sixth digit of a makespan.
	clpTolerance = 1e-10
	// clpPivotsAtOnce is how often the context is looked at. CLP cannot be interrupted, but it can stop and resume.
	clpPivotsAtOnce = 1000
)

// The values of Clp_status.
const (
	clpOptimal = iota
	clpInfeasible
	clpUnbounded
	clpStopped
)

// clpLibrary is the part of Clp_C_Interface.h that is used.
type clpLibrary struct {
	newModel             func() uintptr
	deleteModel          func(model uintptr)
	setLogLevel          func(model uintptr, level int32)
	scaling              func(model uintptr, mode int32)
	setPrimalTolerance   func(model uintptr, tolerance float64)
	setDualTolerance     func(model uintptr, tolerance float64)
	setMaximumIterations func(model uintptr, count int32)
	addRows              func(model uintptr, count int32, lower, upper []float64, starts, columns []int32, values []float64)
	dual                 func(model uintptr, valuesPass int32) int32
	status               func(model uintptr) int32
	getColSolution       func(model uintptr) *float64

	loadProblem func(model uintptr, columns, rows int32, starts, indices []int32, values, lower, upper, cost, rowLower, rowUpper []float64)
}

// CLP returns COIN-OR CLP, a sparse simplex method that goes on from its last solution when rows are added.
// Its shared library is loaded at run time: the one named by $PATHTUNE_CLP, or else the system's,
// or else that of the active conda environment.
func CLP() (Solver, error) {
	library, err := loadCLP()
	if err != nil {
		return Solver{}, err
	}
	return Solver{name: "clp", open: library.open}, nil
}

// clpCandidates returns what to try, in order. A bare name is looked for in the system's folders.
func clpCandidates() []string {
	if name := os.Getenv("PATHTUNE_CLP"); name != "" {
		return []string{name}
	}
	names := []string{"libClp.so.1", "libClp.so", "libClp.dylib"}
	candidates := slices.Clone(names)
	if prefix := os.Getenv("CONDA_PREFIX"); prefix != "" { // conda does not put its lib folder on the loader's path
		for _, name := range names {
			candidates = append(candidates, filepath.Join(prefix, "lib", name))
		}
	}
	return candidates
}

var loadCLP = sync.OnceValues(findCLP)

// findCLP reports the fault of the first candidate, which is the one that the user most likely expects to load.
func findCLP() (*clpLibrary, error) {
	var first error
	for _, name := range clpCandidates() {
		handle, err := purego.Dlopen(name, purego.RTLD_NOW)
		if err == nil {
			return bindCLP(name, handle)
		}
		if first == nil {
			first = err
		}
	}
	return nil, fmt.Errorf("CLP cannot be loaded: %w; %s", first, clpAdvice)
}

func bindCLP(name string, handle uintptr) (*clpLibrary, error) {
	if _, err := purego.Dlsym(handle, "Clp_newModel"); err != nil {
		return nil, fmt.Errorf("%s is not CLP; %s", name, clpAdvice)
	}

	c := &clpLibrary{}
	purego.RegisterLibFunc(&c.newModel, handle, "Clp_newModel")
	purego.RegisterLibFunc(&c.deleteModel, handle, "Clp_deleteModel")
	purego.RegisterLibFunc(&c.setLogLevel, handle, "Clp_setLogLevel")
	purego.RegisterLibFunc(&c.scaling, handle, "Clp_scaling")
	purego.RegisterLibFunc(&c.setPrimalTolerance, handle, "Clp_setPrimalTolerance")
	purego.RegisterLibFunc(&c.setDualTolerance, handle, "Clp_setDualTolerance")
	purego.RegisterLibFunc(&c.setMaximumIterations, handle, "Clp_setMaximumIterations")
	purego.RegisterLibFunc(&c.loadProblem, handle, "Clp_loadProblem")
	purego.RegisterLibFunc(&c.addRows, handle, "Clp_addRows")
	purego.RegisterLibFunc(&c.dual, handle, "Clp_dual")
	purego.RegisterLibFunc(&c.status, handle, "Clp_status")
	purego.RegisterLibFunc(&c.getColSolution, handle, "Clp_getColSolution")
	return c, nil
}

// clpEngine is one program inside CLP, which keeps its basis from one solve to the next.
type clpEngine struct {
	*clpLibrary
	model   uintptr
	columns int
	rows    int // that the model has
}

func (c *clpLibrary) open(columns []Column) engine {
	e := &clpEngine{clpLibrary: c, model: c.newModel(), columns: len(columns)}
	c.setLogLevel(e.model, 0)
	c.scaling(e.model, 0) // the caller has scaled, and tolerances must hold in its terms
	c.setPrimalTolerance(e.model, clpTolerance)
	c.setDualTolerance(e.model, clpTolerance)
	c.setMaximumIterations(e.model, clpPivotsAtOnce)

	upper := make([]float64, len(columns))
	cost := make([]float64, len(columns))
	for j, column := range columns {
		upper[j] = min(column.Upper, math.MaxFloat64) // CLP's infinity
		cost[j] = column.Cost
	}
	emptyColumnStarts := make([]int32, len(columns)+1)
	c.loadProblem(e.model, int32(len(columns)), 0, emptyColumnStarts, nil, nil, nil, upper, cost, nil, nil)
	return e
}

func (e *clpEngine) close() {
	if e.model != 0 {
		e.deleteModel(e.model)
		e.model = 0
	}
}

func (e *clpEngine) solve(ctx context.Context, rows []Row) ([]float64, error) {
	e.add(rows[e.rows:])
	for ctx.Err() == nil {
		e.dual(e.model, 0)
		switch status := e.status(e.model); status {
		case clpOptimal:
			return slices.Clone(unsafe.Slice(e.getColSolution(e.model), e.columns)), nil
		case clpInfeasible:
			return nil, ErrInfeasible
		case clpUnbounded:
			return nil, ErrUnbounded
		case clpStopped: // after clpPivotsAtOnce
		default:
			return nil, fmt.Errorf("CLP gave up with status %d", status)
		}
	}
	return nil, ctx.Err()
}

// add hands rows over in compressed sparse row form.
func (e *clpEngine) add(rows []Row) {
	if len(rows) == 0 {
		return
	}

	starts := []int32{0}
	var columns []int32
	var values, upper []float64
	for _, row := range rows {
		for _, term := range row.Terms {
			columns = append(columns, int32(term.Column))
			values = append(values, term.Coefficient)
		}
		starts = append(starts, int32(len(values)))
		upper = append(upper, row.Limit)
	}

	lower := slices.Repeat([]float64{-math.MaxFloat64}, len(rows))
	e.addRows(e.model, int32(len(rows)), lower, upper, starts, columns, values)
	e.rows += len(rows)
}
