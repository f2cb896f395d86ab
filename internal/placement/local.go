package placement

import (
	"context"
	"slices"
)

// crowdedNodes is how many nodes doubleOpt relieves before it turns to the programs. It is from section 5.3.3 of the thesis.
const crowdedNodes = 3

// The three local searches are those of the thesis's section 5.3. Each moves one rank at a time, until no move gains.
// They differ in the nodes off which they try to move ranks first.

func (p *Problem) optPerProgramme(ctx context.Context, start Placement) Placement {
	s := p.newLocalSearch(start)
	s.relieveLimitingNodes(ctx)
	return s.placement
}

func (p *Problem) lessStupidOpt(ctx context.Context, start Placement) Placement {
	s := p.newLocalSearch(start)
	s.relieveCrowdedNodes(ctx, len(p.Nodes))
	return s.placement
}

func (p *Problem) doubleOpt(ctx context.Context, start Placement) Placement {
	s := p.newLocalSearch(start)
	for {
		s.relieveCrowdedNodes(ctx, crowdedNodes)
		if !s.relieveLimitingNodes(ctx) {
			return s.placement
		}
	}
}

// localSearch is the best placement so far.
type localSearch struct {
	candidate
	evaluator *evaluator
}

func (p *Problem) newLocalSearch(start Placement) *localSearch {
	e := p.newEvaluator()
	return &localSearch{candidate: e.newCandidate(start), evaluator: e}
}

// relieveCrowdedNodes moves ranks off so many nodes, those that have most for their speed.
func (s *localSearch) relieveCrowdedNodes(ctx context.Context, count int) {
	e := s.evaluator
	for {
		e.work(s.placement)
		nodes := e.nodesByFalling(e.crowding)
		if !s.moveOneRank(ctx, nodes[:min(count, len(nodes))]) {
			return
		}
	}
}

// relieveLimitingNodes begins at the nodes of the limiting ranks, by their programs' priority, and goes on to all others.
// It reports whether it moved any rank.
func (s *localSearch) relieveLimitingNodes(ctx context.Context) (hasMoved bool) {
	e := s.evaluator
	var priorities []float64
	for _, program := range e.Programs {
		priorities = append(priorities, program.Priority)
	}
	byPriority := byFalling(priorities)

	for {
		e.work(s.placement)
		nodes := e.nodesByFalling(e.crowding)
		front := 0
		for _, index := range byPriority {
			program := &e.states[index]
			limitingNode := program.partOf(s.placement)[program.limitingRank]
			if at := slices.Index(nodes, limitingNode); at >= front {
				nodes[front], nodes[at] = nodes[at], nodes[front]
				front++
			}
		}

		if !s.moveOneRank(ctx, nodes) {
			return hasMoved
		}
		hasMoved = true
	}
}

// moveOneRank makes the first move off the given nodes that gains, and reports whether there is one.
// The evaluator's latest placement must be the search's own.
func (s *localSearch) moveOneRank(ctx context.Context, sources []int32) bool {
	targets := s.evaluator.nodesByFalling(s.evaluator.elasticity)
	for _, source := range sources {
		for rank, node := range s.placement {
			if node == source && ctx.Err() == nil && s.tryMoving(rank, targets) {
				return true
			}
		}
	}
	return false
}

// tryMoving leaves the rank on the first of the targets where the score rises.
func (s *localSearch) tryMoving(rank int, targets []int32) bool {
	source := s.placement[rank]
	for _, target := range targets {
		s.placement[rank] = target
		if score := s.evaluator.score(s.placement); isBetter(score, s.score) {
			s.score = score
			return true
		}
	}
	s.placement[rank] = source
	return false
}

// crowding is how many ranks a node has for its speed.
func (e *evaluator) crowding(node int32) float64 {
	return float64(e.ranksOn[node]) / e.capacity[e.cpusOf(node)]
}

// elasticity is the thesis's word and formula for how much room a node has for another rank.
func (e *evaluator) elasticity(node int32) float64 {
	n := e.Nodes[node]
	cpus := e.cpusOf(node)
	available := 1 - n.backgroundLoad
	utilisation := n.backgroundLoad + available*e.inUse(cpus)/e.capacity[cpus]
	room := 1 + 1/float64(e.ranksOn[node]+1) - utilisation
	return room * float64(n.CPUs) * n.Speed / available
}
