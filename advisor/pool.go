package advisor

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
)

// relativeTolerance is the share of the makespan below which two times count as equal.
// Adding up ten million task times in another order moves their sum by less.
const relativeTolerance = 1e-9

const largeGraph = 500_000 // tasks

// pool holds the paths found so far, and sweeps the graph for more.
type pool struct {
	types     *taskgraph.Types
	sweeper   *taskgraph.Sweeper
	solver    lp.Solver
	limit     []float64 // by type
	effort    []float64 // by type: the cost of one percent
	makespan  float64
	tolerance float64
	rows      []*row // rows[0] is the critical path of the unchanged run
	*memory
}

// memory is what pools on the same graph share.
type memory struct {
	sweeps  int
	known   []evaluation // the latest used last
	scratch []float64    // by type, zero between sweeps
}

// row is a path in the pool.
type row struct {
	path    taskgraph.Path
	length  float64
	floor   float64              // its length with every type at its limit
	savings []taskgraph.TypeTime // what each type saves on it at its limit, largest first
}

// change takes a share off one type. A plan is a list of them, in order of type.
type change struct {
	typ   int
	share float64
}

type evaluation struct {
	changes  []change
	makespan float64
	path     taskgraph.Path
}

// costs are what it takes to improve each type, and how far that goes.
type costs struct{ limit, effort []float64 }

func newPool(types *taskgraph.Types, c costs, solver lp.Solver) *pool {
	p := &pool{
		types: types, sweeper: types.NewSweeper(), solver: solver, limit: c.limit, effort: c.effort,
		memory: &memory{scratch: make([]float64, types.Len())},
	}
	if types.Graph().Len() > largeGraph && len(p.tunable()) > 0 { // while the diagnosis finds the critical path
		p.floor()
	}
	unchanged := evaluation{makespan: types.Graph().Makespan(), path: types.CriticalPath()}
	p.known, p.sweeps = append(p.known, unchanged), p.sweeps+1
	p.makespan, p.tolerance = unchanged.makespan, relativeTolerance*unchanged.makespan
	p.add(unchanged.path)
	return p
}

// withLimits returns a pool with the same paths and other limits.
func (p *pool) withLimits(limit []float64) *pool {
	other := *p
	other.limit, other.rows = limit, nil
	for _, r := range p.rows {
		other.add(r.path)
	}
	return &other
}

// sweepBy gives one of the sweeper's methods the changes as a share for each type.
func (p *pool) sweepBy(changes []change, method func(improvement []float64)) {
	for _, c := range changes {
		p.scratch[c.typ] = c.share
	}
	method(p.scratch)
	for _, c := range changes {
		p.scratch[c.typ] = 0
	}
	p.sweeps++
}

// sweep leaves the sweeper at the given changes.
func (p *pool) sweep(changes []change) {
	p.sweepBy(changes, func(x []float64) { p.sweeper.Sweep(x) })
}

// evaluate sweeps the graph, unless it did so lately for the same changes.
func (p *pool) evaluate(changes []change) evaluation {
	const remembered = 32
	var e evaluation
	if i := p.find(changes); i >= 0 {
		e = p.known[i]
		p.known = slices.Delete(p.known, i, i+1)
	} else {
		e.changes = slices.Clone(changes)
		p.sweepBy(changes, func(x []float64) { e.makespan, e.path = p.sweeper.Longest(x) })
	}
	p.known = append(p.known[max(0, len(p.known)+1-remembered):], e)
	return e
}

// makespanAt is evaluate without the cost of tracing the path.
func (p *pool) makespanAt(changes []change) (makespan float64) {
	if i := p.find(changes); i >= 0 {
		return p.known[i].makespan
	}
	p.sweepBy(changes, func(x []float64) { makespan = p.sweeper.Makespan(x) })
	return makespan
}

func (p *pool) find(changes []change) int {
	return slices.IndexFunc(p.known, func(e evaluation) bool { return slices.Equal(e.changes, changes) })
}

// floor evaluates the run with every type at its limit.
func (p *pool) floor() evaluation { return p.evaluate(p.atLimits(p.tunable())) }

// effortOf adds up what changes cost.
func (p *pool) effortOf(changes []change) (sum float64) {
	for _, c := range changes {
		sum += p.effort[c.typ] * 100 * c.share
	}
	return sum
}

func (p *pool) affords(o objective, changes []change) bool {
	return p.effortOf(changes) <= o.budget*(1+1e-4)
}

// shareIn returns the share that changes take off type k.
func shareIn(changes []change, k int) float64 {
	if i, found := slices.BinarySearchFunc(changes, k, func(c change, k int) int { return c.typ - k }); found {
		return changes[i].share
	}
	return 0
}

// add puts a path in the pool, and reports whether it is new there.
func (p *pool) add(path taskgraph.Path) bool {
	for _, r := range p.rows {
		if r.path.Delay == path.Delay && slices.Equal(r.path.Times, path.Times) {
			return false
		}
	}
	r := &row{path: path, length: path.Length(nil), floor: path.Length(p.limit)}
	for _, part := range path.Times {
		if p.limit[part.Type] > 0 {
			r.savings = append(r.savings, taskgraph.TypeTime{Type: part.Type, Time: part.Time * p.limit[part.Type]})
		}
	}
	slices.SortFunc(r.savings, func(a, b taskgraph.TypeTime) int { return cmp.Or(cmp.Compare(b.Time, a.Time), a.Type-b.Type) })
	p.rows = append(p.rows, r)
	return true
}

// atLimits returns the changes that take the given types to their limits.
func (p *pool) atLimits(types []int) []change {
	changes := make([]change, len(types))
	for i, k := range slices.Sorted(slices.Values(types)) {
		changes[i] = change{k, p.limit[k]}
	}
	return changes
}

// tunable returns the types that take time and may be improved.
func (p *pool) tunable() []int {
	var types []int
	for k, limit := range p.limit {
		if limit > 0 && p.types.Total(k) > 0 {
			types = append(types, k)
		}
	}
	return types
}

// sortByName orders types as ties are broken.
func (p *pool) sortByName(types []int) {
	type named struct {
		name string
		typ  int
	}
	list := make([]named, len(types))
	for i, k := range types {
		list[i] = named{p.types.Name(k), k}
	}
	slices.SortFunc(list, func(a, b named) int { return cmp.Or(cmp.Compare(a.name, b.name), a.typ-b.typ) })
	for i := range list {
		types[i] = list[i].typ
	}
}

// timeOn returns the original time of type k on a path.
func timeOn(path taskgraph.Path, k int) float64 {
	if i, found := slices.BinarySearchFunc(path.Times, k, func(part taskgraph.TypeTime, k int) int { return part.Type - k }); found {
		return path.Times[i].Time
	}
	return 0
}
