package optimize

import (
	"context"
	"math"

	"github.com/pathtune/pathtune/internal/base/timelimit"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/timecost"
	"github.com/pathtune/pathtune/taskgraph"
)

// noType marks an arc that saves nothing.
const noType = -1

// taskNetwork is a graph whose tunable types each lie in one task, as package timecost takes it: an arc for each edge,
// and for each task a chain with an arc for each of its tunable types.
type taskNetwork struct {
	*pool
	arcs   []timecost.Arc
	typeOf []int32 // by arc
	nodes  int32
}

func (p *pool) taskNetwork() *taskNetwork {
	edges := graph.Of(p.types.Graph()).Edges
	size := len(edges.From) + len(edges.End)
	n := &taskNetwork{pool: p, arcs: make([]timecost.Arc, 0, size), typeOf: make([]int32, 0, size)}

	finishNode := make([]int32, len(edges.End))
	leastDurations := make([]float64, len(edges.End))
	for task := range p.types.Graph().Tasks() {
		for k, work := range p.types.Work(task) {
			leastDurations[task] += work.Time * (1 - p.limit[k])
		}
	}
	isNeeded := edges.Needed(leastDurations)

	isAdded := make([]bool, len(p.limit))
	for task := int32(1); task <= edges.Sink(); task++ {
		n.nodes++
		firstArc := len(n.arcs)
		for edge, end := edges.Into(task); edge < end; edge++ {
			if isNeeded[edge] {
				n.add(timecost.Arc{From: finishNode[edges.From[edge]], To: n.nodes, Length: edges.DelayOf(edge)}, noType)
			}
		}
		if task < edges.Sink() {
			n.addWork(taskgraph.Task(task), firstArc, isAdded)
		}
		finishNode[task] = n.nodes
	}
	return n
}

func (n *taskNetwork) add(arc timecost.Arc, k int) {
	n.arcs = append(n.arcs, arc)
	n.typeOf = append(n.typeOf, int32(k))
}

// addWork follows the arcs of a task's edges, which begin at firstArc. Those take on its fixed time.
func (n *taskNetwork) addWork(task taskgraph.Task, firstArc int, isAdded []bool) {
	endArc := len(n.arcs)
	fixed := 0.0
	for k, work := range n.types.Work(task) {
		switch {
		case n.limit[k] == 0 || work.Time == 0:
			fixed += work.Time
		case !isAdded[k]:
			isAdded[k] = true
			time := n.types.Total(k)
			price := n.effortOf(Change{Type: k, Share: 1}) / time
			n.add(timecost.Arc{From: n.nodes, To: n.nodes + 1, Length: time, Most: time * n.limit[k], Price: price}, k)
			n.nodes++
		}
	}
	for i := firstArc; i < endArc; i++ {
		n.arcs[i].Length += fixed
	}
}

func (n *taskNetwork) changesOf(savings []float64) Changes {
	var changes Changes
	for i, saving := range savings {
		if saving == 0 {
			continue
		}
		k := int(n.typeOf[i])
		part := n.partOf(saving, n.arcs[i].Most)
		if share := roundShare(part*n.limit[k], n.limit[k]); share > 0 {
			changes = append(changes, Change{Type: k, Share: share})
		}
	}
	changes.Sort()
	return changes
}

// solveOnNetwork finds the least effort for a target that is within reach, or else the shortest run within the budget,
// and the least effort for that.
func (p *pool) solveOnNetwork(ctx context.Context, o Objective) (Solution, error) {
	target := p.floor().makespan
	limit := timecost.Limit{Saving: math.Inf(1), Effort: o.Budget}
	if o.Target != nil {
		target = *o.Target
		limit.Saving = p.makespan - target
	}

	network, isReady := timelimit.Await(ctx, p.taskNetwork)
	if !isReady {
		return p.finishInHaste(Solution{Makespan: p.makespan}, timecost.Result{}, o), nil
	}
	found := timecost.Solve(ctx, network.arcs, limit)
	best, isRight := network.checked(found)
	if found.IsCutShort {
		return p.finishInHaste(best, found, o), nil
	}

	isAtEnd := best.Makespan <= target+p.tolerance || found.Effort+found.Price*p.tolerance >= o.Budget
	if !isRight || !isAtEnd {
		return Solution{Makespan: p.makespan}, errSolverDisagrees
	}
	return best, nil
}

// checked returns the plan of a result, and whether a sweep of the graph agrees with it and meets the bound of its flow.
func (n *taskNetwork) checked(found timecost.Result) (plan Solution, isRight bool) {
	plan = n.provedAt(n.changesOf(found.Savings))
	agrees := math.Abs(n.makespan-found.Saving-plan.Makespan) <= n.tolerance
	meetsBound := n.effortOf(plan.Changes...)+found.Price*(plan.Makespan-n.tolerance) <= found.Bound
	return plan, agrees && meetsBound
}

// reachOnNetwork improves on a start that reaches the target. That is within any budget, which a plan made in haste may not be.
func (p *pool) reachOnNetwork(ctx context.Context, o Objective, start Solution) (Solution, error) {
	best, err := p.solveOnNetwork(ctx, o)
	if !best.IsProved && p.effortOf(start.Changes...) < p.effortOf(best.Changes...) {
		best.Changes = start.Changes
		best.Makespan = start.Makespan
	}
	return best, err
}

// chooseOnNetwork is bestTypes for types that each lie in one task. It improves on the best selection so far.
func (p *pool) chooseOnNetwork(ctx context.Context, count int, best Selection) Selection {
	network, isReady := timelimit.Await(ctx, p.taskNetwork)
	if !isReady {
		return best
	}
	choice := timecost.Choose(ctx, network.arcs, count, p.tolerance/2)
	var types []int
	for _, arc := range choice.Arcs {
		types = append(types, int(network.typeOf[arc]))
	}

	e := p.evaluate(p.atLimits(types))
	p.add(e.path)
	if e.makespan < best.Makespan-p.tolerance {
		best.Types = types
		best.Makespan = e.makespan
	}
	best.bound = max(best.bound, choice.Bound)
	best.IsProved = best.Makespan <= best.bound+2*p.tolerance // one for the choice, and one for the gain that it needs to count
	if best.IsProved {
		best.bound = best.Makespan
	}
	return best
}
