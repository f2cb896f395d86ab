package advisor

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// relativeTolerance is the share of the makespan below which two times count as equal.
// Adding up ten million task times in another order moves their sum by less.
const relativeTolerance = 1e-9

// pool holds the paths found so far, and sweeps the graph for more.
type pool struct {
	types     *taskgraph.Types
	sweeper   *taskgraph.Sweeper
	limit     []float64 // by type
	makespan  float64
	tolerance float64
	rows      []*row // rows[0] is the critical path of the unchanged run
	sweeps    int
	known     []evaluation
	scratch   []float64 // by type, zero between sweeps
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

func newPool(types *taskgraph.Types, limit []float64) *pool {
	p := &pool{types: types, sweeper: types.NewSweeper(), limit: limit, scratch: make([]float64, types.Len())}
	unchanged := p.evaluate(nil)
	p.makespan, p.tolerance = unchanged.makespan, relativeTolerance*unchanged.makespan
	p.add(unchanged.path)
	return p
}

// evaluate sweeps the graph, unless it did so lately for the same changes.
func (p *pool) evaluate(changes []change) evaluation {
	const remembered = 32
	for _, e := range p.known {
		if slices.Equal(e.changes, changes) {
			return e
		}
	}
	for _, c := range changes {
		p.scratch[c.typ] = c.share
	}
	e := evaluation{changes: slices.Clone(changes), makespan: p.sweeper.Sweep(p.scratch), path: p.sweeper.CriticalPath()}
	for _, c := range changes {
		p.scratch[c.typ] = 0
	}
	p.sweeps++
	if p.known = append(p.known, e); len(p.known) > remembered {
		p.known = slices.Delete(p.known, 1, 2)
	}
	return e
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
