package layers

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// demand is what some tasks ask of a server. It needs at least the larger of the two times for them.
type demand struct {
	spread  float64 // their work, spread over all its processors
	longest float64 // the longest of them, at its fastest
}

func (d demand) plus(other demand) demand {
	return demand{spread: d.spread + other.spread, longest: max(d.longest, other.longest)}
}

// demandOf takes the best number of processors for each of the two times.
func (s *scheduler) demandOf(task, server int) demand {
	size := s.Nodes[server].Count
	shape := &s.Shapes[task]
	least := demand{spread: core.Infinite, longest: core.Infinite}
	for count := min(shape.MinCount, size); count <= min(shape.MaxCount, size); count++ {
		time := s.time(task, server, count)
		least.spread = min(least.spread, time*float64(count)/float64(size))
		least.longest = min(least.longest, time)
	}
	return least
}

// estimatedEnd returns when a server has met a demand, under its load.
func (s *scheduler) estimatedEnd(server int, d demand) float64 {
	return s.Nodes[server].After(s.now, max(d.spread, d.longest))
}

// canMigrate reports whether the layer before hides a task's transfer to a server, and that server is large enough for it.
func (s *scheduler) canMigrate(task, server int) bool {
	needed := min(s.Shapes[task].MinCount, s.Nodes[local].Count)
	return s.Nodes[server].Count >= needed && s.arrival(task, server, s.previousStart) <= s.now
}

// assignment says which server runs each task of a layer.
type assignment struct {
	tasksOn [][]int  // by server, the longest first
	demands []demand // by server

	migratable   int  // the tasks that could have left the local server
	isRestricted bool // some task could not have gone to some server
}

// candidate is a task with its demand on the local server.
type candidate struct {
	task   int
	demand demand
}

// assign takes the longest task first. It moves that to the server that would end earliest with it, if that is still before
// the local one would end with it. So of two equal tasks on two equal servers, one moves.
func (s *scheduler) assign(tasks []int) assignment {
	candidates := s.longestFirst(tasks)
	// The tasks that are not tried yet count as local. remaining[i] is the demand of those from i on.
	remaining := make([]demand, len(candidates)+1)
	for i, c := range slices.Backward(candidates) {
		remaining[i] = remaining[i+1].plus(c.demand)
	}

	a := assignment{tasksOn: make([][]int, len(s.Nodes)), demands: make([]demand, len(s.Nodes))}
	for i, c := range candidates {
		target, added := local, c.demand
		earliest := s.estimatedEnd(local, a.demands[local].plus(remaining[i]))
		isMigratable := false
		for server := local + 1; server < len(s.Nodes); server++ {
			if !s.canMigrate(c.task, server) {
				a.isRestricted = true
				continue
			}
			isMigratable = true
			there := s.demandOf(c.task, server)
			if end := s.estimatedEnd(server, a.demands[server].plus(there)); end < earliest*(1-core.Rounding) {
				target, added = server, there
				earliest = end
			}
		}

		if isMigratable {
			a.migratable++
		}
		s.serverOf[c.task] = target
		a.demands[target] = a.demands[target].plus(added)
		a.tasksOn[target] = append(a.tasksOn[target], c.task)
	}
	return a
}

func (s *scheduler) longestFirst(tasks []int) []candidate {
	candidates := make([]candidate, len(tasks))
	for i, task := range tasks {
		candidates[i] = candidate{task, s.demandOf(task, local)}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.demand.longest, a.demand.longest), cmp.Compare(b.demand.spread, a.demand.spread))
	})
	return candidates
}
