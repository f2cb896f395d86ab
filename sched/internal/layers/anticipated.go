// Package layers has the anticipated scheduling of Rauber and Rünger, as Ericsson summarises it.
//
// The graph is cut into layers of independent tasks, which run one after another. All tasks belong to the first server.
// Once a layer is placed, each task of the next may migrate if that layer's run hides the transfer of its inputs.
package layers

import (
	"cmp"
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/sched/internal/core"
)

const local = 0

type scheduler struct {
	*core.Problem
	result   core.Result
	serverOf []int
	// The layer before the one in hand runs from previous until now.
	previous, now float64
}

// Anticipated schedules on a problem's nodes. It takes time in tasks times processors, and is not cut short.
func Anticipated(_ context.Context, p *core.Problem, _ uint64) core.Result {
	n := p.Tasks()
	s := &scheduler{Problem: p, serverOf: make([]int, n), result: core.Result{Start: make([]float64, n), Finish: make([]float64, n), Processors: make([][]int, n)}}
	levels, count := p.Levels()
	members := graph.GroupBy(count, n, func(task int) int { return levels[task] })
	for level := range count {
		layer := core.Layer{Start: s.now, Finish: s.now}
		for _, task := range members.Of(level) {
			layer.Jobs = append(layer.Jobs, int(task))
		}
		s.place(&layer)
		s.result.Layers, s.previous, s.now = append(s.result.Layers, layer), layer.Start, layer.Finish
	}
	s.result.Makespan = s.now
	return s.result
}

// time is a task's on so many of a server's processors, without load.
func (s *scheduler) time(task, server, count int) float64 {
	first := s.Nodes[server].First
	if s.Table[task] != nil {
		return s.Table[task][first]
	}
	return s.Shapes[task].Time(count) / s.Speed[first]
}

// demand is what tasks ask of a server: their work spread over its processors, and the longest of them at its fastest.
type demand struct{ spread, longest float64 }

func (d demand) plus(other demand) demand {
	return demand{d.spread + other.spread, max(d.longest, other.longest)}
}

func (s *scheduler) demandOf(task, server int) demand {
	size, shape := s.Nodes[server].Count, &s.Shapes[task]
	d := demand{core.Infinite, core.Infinite}
	for count := min(shape.Least, size); count <= min(shape.Most, size); count++ {
		time := s.time(task, server, count)
		d = demand{min(d.spread, time*float64(count)/float64(size)), min(d.longest, time)}
	}
	return d
}

// ends is when a server has met a demand, under its load.
func (s *scheduler) ends(server int, d demand) float64 {
	return s.Nodes[server].After(s.now, max(d.spread, d.longest))
}

// arrival is when a task's inputs are on a server, if none is sent before a given time.
func (s *scheduler) arrival(task, server int, notBefore float64) (arrival float64) {
	to := s.Nodes[server].First
	for _, edge := range s.Preds[task] {
		if from := s.serverOf[edge.Task]; from != server {
			arrival = max(arrival, max(s.result.Finish[edge.Task], notBefore)+s.Transfer(edge.Volume, s.Nodes[from].First, to))
		}
	}
	if s.Outside[task] > 0 && server != local {
		arrival = max(arrival, notBefore+s.Transfer(s.Outside[task], s.Nodes[local].First, to))
	}
	return arrival
}

// canMove reports whether the layer before hides a task's transfer to a server that is large enough for it.
func (s *scheduler) canMove(task, server int) bool {
	return s.Nodes[server].Count >= min(s.Shapes[task].Least, s.Nodes[local].Count) && s.arrival(task, server, s.previous) <= s.now
}

// place takes the longest task first, and moves it to the server that would end earliest with it, if that is still
// before the local one ends without it.
func (s *scheduler) place(layer *core.Layer) {
	type candidate struct {
		task int
		demand
	}
	candidates := make([]candidate, len(layer.Jobs))
	for i, task := range layer.Jobs {
		candidates[i] = candidate{task, s.demandOf(task, local)}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.longest, a.longest), cmp.Compare(b.spread, a.spread))
	})
	later := make([]demand, len(candidates)+1)
	for i, c := range slices.Backward(candidates) {
		later[i] = later[i+1].plus(c.demand)
	}
	demands, tasksOn, allAreFree := make([]demand, len(s.Nodes)), make([][]int, len(s.Nodes)), true
	for i, c := range candidates {
		target, earliest, added, reachable := local, s.ends(local, demands[local].plus(later[i+1])), c.demand, 0
		for server := local + 1; server < len(s.Nodes); server++ {
			if !s.canMove(c.task, server) {
				continue
			}
			reachable++
			there := s.demandOf(c.task, server)
			if ends := s.ends(server, demands[server].plus(there)); ends < earliest*(1-rounding) {
				target, earliest, added = server, ends, there
			}
		}
		layer.Migratable, layer.Migrated = layer.Migratable+min(reachable, 1), layer.Migrated+min(target, 1)
		allAreFree = allAreFree && reachable == len(s.Nodes)-1
		s.serverOf[c.task], demands[target], tasksOn[target] = target, demands[target].plus(added), append(tasksOn[target], c.task)
	}
	for server, tasks := range tasksOn {
		layer.Finish = max(layer.Finish, s.runOn(server, tasks))
	}
	if allAreFree {
		layer.Bound = s.bound(layer, tasksOn[local], demands[local])
	}
}

const rounding = 1e-12

// bound is (1 + a) / (1 - a p1/pn), with a the smallest task left on the local server against the rest there, and pn the
// least capacity of another. It is 0 where its proof fails: it needs tasks whose time on a server is work / capacity,
// and the local server to end last.
func (s *scheduler) bound(layer *core.Layer, kept []int, d demand) float64 {
	if len(s.Nodes) < 2 || len(kept) < 2 || layer.Finish > s.ends(local, d)*(1+rounding) {
		return 0
	}
	capacity := make([]float64, len(s.Nodes))
	for server := range s.Nodes {
		node := &s.Nodes[server]
		if !node.IsSteady(layer.Start, layer.Finish) {
			return 0
		}
		capacity[server] = float64(node.Count) * s.Speed[node.First] * node.Left(layer.Start)
		for _, task := range layer.Jobs {
			there, ideal := s.demandOf(task, server), s.Shapes[task].Time(1)/(float64(node.Count)*s.Speed[node.First])
			if max(there.longest, there.spread) > ideal*(1+1e-9) || there.spread < ideal*(1-1e-9) {
				return 0
			}
		}
	}
	smallest := s.demandOf(kept[len(kept)-1], local).spread
	alpha := smallest / (d.spread - smallest)
	if divisor := 1 - alpha*capacity[local]/slices.Min(capacity[local+1:]); alpha < 1 && divisor > 0 {
		return (1 + alpha) / divisor
	}
	return 0
}
