package placement

import (
	"cmp"
	"context"
	"slices"
)

// better keeps rounding from passing for a gain.
const better = 1 + 1e-12

// mover improves a placement by moving one rank at a time.
type mover struct {
	*evaluator
	ctx       context.Context
	placement Placement
	value     float64
}

func (p *Problem) newMover(ctx context.Context, start Placement) *mover {
	m := &mover{evaluator: p.newEvaluator(), ctx: ctx, placement: slices.Clone(start)}
	m.value = m.work(m.placement)
	return m
}

// nodesBy evaluates the placement, and returns the nodes by falling value.
func (m *mover) nodesBy(valueOf func(node int) float64) []int32 {
	m.work(m.placement)
	nodes, values := make([]int32, len(m.Nodes)), make([]float64, len(m.Nodes))
	for node := range nodes {
		nodes[node], values[node] = int32(node), valueOf(node)
	}
	slices.SortStableFunc(nodes, func(a, b int32) int { return cmp.Compare(values[b], values[a]) })
	return nodes
}

// elasticity is how much room a node has for another rank.
func (m *mover) elasticity(node int) float64 {
	n := m.Nodes[node]
	utilisation := n.load + (1-n.load)*m.inUse(node)/m.capacity[node]
	return (1 + 1/float64(m.ranksOn[node]+1) - utilisation) * float64(n.CPUs) * n.Speed / (1 - n.load)
}

func (m *mover) crowding(node int) float64 { return float64(m.ranksOn[node]) / m.capacity[node] }

// moveOneFrom makes the first move off those nodes that gains, trying the most elastic nodes first.
func (m *mover) moveOneFrom(nodes []int32) bool {
	targets := m.nodesBy(m.elasticity)
	for _, from := range nodes {
		for rank, node := range m.placement {
			if node != from || m.ctx.Err() != nil {
				continue
			}
			for _, m.placement[rank] = range targets {
				if value := m.work(m.placement); value > m.value*better {
					m.value = value
					return true
				}
			}
			m.placement[rank] = from
		}
	}
	return false
}

// optPerProgramme begins at the nodes of the limiting ranks, by their programs' priority. It reports whether it moved any.
func (m *mover) optPerProgramme() (hasMoved bool) {
	programs := make([]int, len(m.Programs))
	for i := range programs {
		programs[i] = i
	}
	slices.SortStableFunc(programs, func(a, b int) int { return cmp.Compare(m.Programs[b].Priority, m.Programs[a].Priority) })
	for ; ; hasMoved = true {
		nodes, at := m.nodesBy(m.crowding), 0
		for _, program := range programs {
			if i := slices.Index(nodes, m.placement[m.paces[program].rank]); i >= at {
				nodes[at], nodes[i], at = nodes[i], nodes[at], at+1
			}
		}
		if !m.moveOneFrom(nodes) {
			return hasMoved
		}
	}
}

// lessStupidOpt moves ranks off the so many nodes that have most for their speed.
func (m *mover) lessStupidOpt(nodes int) {
	for isBetter := true; isBetter; {
		isBetter = m.moveOneFrom(m.nodesBy(m.crowding)[:min(nodes, len(m.Nodes))])
	}
}

func (m *mover) doubleOpt() {
	const heaviest = 3
	for hasMoved := true; hasMoved; hasMoved = m.optPerProgramme() {
		m.lessStupidOpt(heaviest)
	}
}
