package layers

import (
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// bound returns how many times its optimum a layer takes at most, or 0 where the proof fails.
//
// That is (1 + a) / (1 - a * p1/pn). Here a is the smallest task left on the local server against the rest there, p1 that
// server's capacity, and pn the least capacity of another. The summary has the smallest task of the whole layer, but then
// the bound is false: tasks of 1, 25, 25, 25 and 30 on two servers end at 75, and the optimum is 55.
//
// The proof needs tasks that may go anywhere, and whose time on a server is work / capacity. It also needs a steady load,
// and the local server to end last.
func (s *scheduler) bound(layer core.Layer, assigned assignment) float64 {
	kept := assigned.tasksOn[local]
	keptDemand := assigned.demands[local]
	localEndsLast := layer.Finish <= s.estimatedEnd(local, keptDemand)*(1+core.Rounding)
	if assigned.isRestricted || len(s.Nodes) < 2 || len(kept) < 2 || !localEndsLast {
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
		return (1 + alpha) / divisor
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
