package layers

import (
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// bound returns how many times its optimum a layer takes at most, or 0 where the proof fails.
//
// The published bound is (1 + a) / (1 - a * p1/pn). Here a is the smallest task left on the local server against the rest
// there, p1 that server's capacity, and pn the least capacity of another. It holds for the local server's time, L:
//
//  1. That task's work w stayed, so with it each other server would have ended at L or later.
//  2. So none lacks more work than w to be busy until L, and the optimum is at least L - w/pn.
//  3. With w = p1 * L * a/(1 + a), L is at most (1 + a) / (1 + a - a * p1/pn) times the optimum, which is within the bound.
//
// It need not hold for another server's time: tasks of 8, 8, 8, 8, 5, 4 and 1 on two servers end at 18 and 24, the optimum
// is 21, and the formula gives 9/8. So it is multiplied by the layer's time over L.
//
// The proof needs tasks that may go anywhere, whose time on a server is work / capacity, and a steady load.
func (s *scheduler) bound(layer core.Layer, assigned assignment) float64 {
	kept := assigned.tasksOn[local]
	keptDemand := assigned.demands[local]
	if assigned.isRestricted || len(s.Nodes) < 2 || len(kept) < 2 {
		return 0
	}

	capacity := make([]float64, len(s.Nodes))
	for server := range s.Nodes {
		node := &s.Nodes[server]
		if !node.IsSteady(layer.Start, layer.Finish) || !s.scalePerfectly(layer.Jobs, server) {
			return 0
		}
		capacity[server] = s.unloadedCapacity(server) * node.FreeShare(layer.Start)
	}

	smallest := s.demandOf(kept[len(kept)-1], local).spread
	alpha := smallest / (keptDemand.spread - smallest)
	divisor := 1 - alpha*capacity[local]/slices.Min(capacity[local+1:])
	if alpha < 1 && divisor > 0 {
		localTime := s.estimatedEnd(local, keptDemand) - layer.Start
		return (1 + alpha) / divisor * (layer.Finish - layer.Start) / localTime
	}
	return 0
}

func (s *scheduler) unloadedCapacity(server int) float64 {
	node := &s.Nodes[server]
	return float64(node.Count) * s.Speed[node.First]
}

// scalePerfectly reports whether each task's time on a server is its work over that server's capacity.
func (s *scheduler) scalePerfectly(tasks []int, server int) bool {
	for _, task := range tasks {
		there := s.demandOf(task, server)
		ideal := s.Shapes[task].Time(1) / s.unloadedCapacity(server)
		if max(there.longest, there.spread) > ideal*(1+core.Tolerance) || there.spread < ideal*(1-core.Tolerance) {
			return false
		}
	}
	return true
}
