package placement

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// Algorithms are the names that Search takes, the default first.
var Algorithms = []string{"best", "genetic", "anneal", "opt-per-programme", "less-stupid-opt", "double-opt"}

// Search returns the best placement that an algorithm finds until the context ends. Several, after the first,
// each go on from the one before; the local ones begin at the Baseline.
func (p *Problem) Search(ctx context.Context, settings Genetic, seed uint64, algorithms ...string) Placement {
	placement := p.Baseline()
	for _, algorithm := range algorithms {
		switch algorithm {
		case "best":
			placement = p.best(ctx, settings, seed)
			continue
		case "genetic":
			placement = p.evolve(ctx, settings, seed)
		case "anneal":
			placement = p.anneal(ctx, placement, seed)
		}
		m := p.newMover(ctx, placement)
		switch {
		case algorithm == "opt-per-programme":
			m.optPerProgramme()
		case algorithm == "less-stupid-opt":
			m.lessStupidOpt(len(p.Nodes))
		case algorithm == "double-opt" || algorithm == "genetic" && settings.Polish:
			m.doubleOpt()
		}
		placement = m.placement
	}
	return placement
}

// best is the genetic algorithm with doubleOpt, and then annealing from the best that is known, with doubleOpt again.
func (p *Problem) best(ctx context.Context, settings Genetic, seed uint64) Placement {
	first := ctx
	if deadline, isLimited := ctx.Deadline(); isLimited {
		var stop context.CancelFunc
		first, stop = context.WithTimeout(ctx, time.Until(deadline)/3)
		defer stop()
	}
	e, start := p.newEvaluator(), p.Baseline()
	for _, other := range []Placement{p.heaviestFirst(), p.fastestFirst(), p.Search(first, settings, seed, "genetic")} {
		if e.work(other) > e.work(start)*better {
			start = other
		}
	}
	m := p.newMover(ctx, p.anneal(ctx, start, seed))
	m.doubleOpt()
	return m.placement
}

// heaviestFirst gives each rank in turn the node where it would run fastest, whatever it sends.
func (p *Problem) heaviestFirst() Placement {
	var loads []float64
	for _, program := range p.Programs {
		heaviest := slices.Max(program.Loads)
		for _, load := range program.Loads {
			loads = append(loads, load/heaviest)
		}
	}
	order := make([]int, len(loads))
	for rank := range order {
		order[rank] = rank
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(loads[b], loads[a]) })
	placement, taken := make(Placement, len(loads)), make([]float64, len(p.Nodes))
	for _, rank := range order {
		timeOn := func(node int32) float64 {
			return max(loads[rank], (taken[node]+loads[rank])/float64(p.Nodes[node].CPUs)) / p.Nodes[node].Speed
		}
		for node := range int32(len(p.Nodes)) {
			if timeOn(node) < timeOn(placement[rank]) {
				placement[rank] = node
			}
		}
		taken[placement[rank]] += loads[rank]
	}
	return placement
}

// fastestFirst fills the nodes in order of speed, which keeps neighbouring ranks together.
func (p *Problem) fastestFirst() Placement {
	nodes := make(Placement, len(p.Nodes))
	for i := range nodes {
		nodes[i] = int32(i)
	}
	slices.SortStableFunc(nodes, func(a, b int32) int { return cmp.Compare(p.Nodes[b].Speed, p.Nodes[a].Speed) })
	return p.filled(nodes)
}
