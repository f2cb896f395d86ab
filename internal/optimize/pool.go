package optimize

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
)

// largeGraph is the number of tasks from which a sweep takes long enough to be worth overlapping with other work.
const largeGraph = 500_000

// pool holds the paths found so far, and sweeps the graph for more.
type pool struct {
	*graphState
	types  *taskgraph.Types
	solver lp.Solver
	limit  []float64 // by type
	effort []float64 // by type: the cost of one percent

	makespan  float64 // of the unchanged run
	tolerance float64 // times that differ by less are equal
	// rows begins with the critical path of the unchanged run.
	rows []*row

	// There may be millions of types, so these two are kept from their first use.
	allAtLimits   Changes
	criticalTimes []float64 // by type
}

// row is a path in the pool.
type row struct {
	path    taskgraph.Path
	length  float64
	floor   float64              // its length with every type at its limit
	savings []taskgraph.TypeTime // what each type saves on it at its limit, the largest first
}

func newPool(types *taskgraph.Types, costs Costs, solver lp.Solver) *pool {
	p := &pool{
		graphState: &graphState{sweeper: types.NewSweeper(), shares: make([]float64, types.Len())},
		types:      types,
		solver:     solver,
		limit:      costs.Limit,
		effort:     costs.Effort,
	}
	// The caller's diagnosis may be finding the critical path just now. Every search needs the floor, so that goes first.
	if types.Graph().Len() > largeGraph && len(p.utmost()) > 0 {
		p.floor()
	}

	unchanged := evaluation{makespan: types.Graph().Makespan(), path: types.CriticalPath()}
	p.sweeps++
	p.recent.add(unchanged, rememberedSweeps)
	p.makespan = unchanged.makespan
	p.tolerance = numeric.TimeTolerance * unchanged.makespan
	p.add(unchanged.path)
	return p
}

// withLimits returns a pool with the same paths and other limits.
func (p *pool) withLimits(limit []float64) *pool {
	other := *p
	other.limit = limit
	other.rows = nil
	other.allAtLimits = nil
	for _, r := range p.rows {
		other.add(r.path)
	}
	return &other
}

// onGraph returns a new pool with the same costs, on types that number as this one's do and may have a fixed one more.
func (p *pool) onGraph(types *taskgraph.Types) *pool {
	padding := make([]float64, types.Len()-len(p.limit))
	return newPool(types, Costs{Limit: slices.Concat(p.limit, padding), Effort: slices.Concat(p.effort, padding)}, p.solver)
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

// critical returns the critical path of the unchanged run.
func (p *pool) critical() *row { return p.rows[0] }

func (p *pool) criticalTime(k int) float64 {
	if p.criticalTimes == nil {
		p.criticalTimes = make([]float64, p.types.Len())
		for _, part := range p.critical().path.Times {
			p.criticalTimes[part.Type] = part.Time
		}
	}
	return p.criticalTimes[k]
}

// utmost returns the plan with every type that takes time at its limit. The caller must not change it.
func (p *pool) utmost() Changes {
	if p.allAtLimits == nil {
		p.allAtLimits = make(Changes, 0, len(p.limit))
		for k, limit := range p.limit {
			if limit > 0 && p.types.Total(k) > 0 {
				p.allAtLimits = append(p.allAtLimits, Change{Type: k, Share: limit})
			}
		}
	}
	return p.allAtLimits
}

// tunable returns the types that take time and may be improved.
func (p *pool) tunable() []int { return p.utmost().types() }

// atLimits returns the changes that take the given types to their limits.
func (p *pool) atLimits(types []int) Changes {
	changes := make(Changes, len(types))
	for i, k := range slices.Sorted(slices.Values(types)) {
		changes[i] = Change{Type: k, Share: p.limit[k]}
	}
	return changes
}

func (p *pool) effortOf(changes ...Change) float64 {
	const percent = 100
	sum := 0.0
	for _, change := range changes {
		sum += p.effort[change.Type] * percent * change.Share
	}
	return sum
}

func (p *pool) affords(o Objective, changes Changes) bool {
	return p.effortOf(changes...) <= o.Budget*(1+budgetSlack)
}

// reaches reports whether the objective has a target, and a run of this length meets it.
func (p *pool) reaches(o Objective, makespan float64) bool {
	return o.Target != nil && makespan <= *o.Target+SolverSlack*p.makespan
}

// sortByName orders types as ties are broken. It makes each name only once, since that is slow.
func (p *pool) sortByName(types []int) {
	type namedType struct {
		name   string
		number int
	}
	list := make([]namedType, len(types))
	for i, k := range types {
		list[i] = namedType{name: p.types.Name(k), number: k}
	}

	slices.SortFunc(list, func(a, b namedType) int { return cmp.Or(cmp.Compare(a.name, b.name), a.number-b.number) })
	for i := range list {
		types[i] = list[i].number
	}
}
