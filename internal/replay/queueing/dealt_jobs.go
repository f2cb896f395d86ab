package queueing

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

// CrewOf returns the pool of some kind from which a job takes a worker, or to which it gives one. It is None without any.
func (s *System) CrewOf(job int32, kind PoolKind, use Use) int32 {
	for _, need := range s.ClaimOf(job).Needs {
		if need.Use == use && s.Pools[need.Pool].Kind == kind {
			return need.Pool
		}
	}
	return None
}

// DealtJobs tells the jobs of one kind of crew from its workers' own code. For each task of the graph that the system was
// made of, it returns the first task of the job that it is part of, or None. The jobs of a task farm are not among them.
//
// Both take a worker with their first task, and give one with their last. But own code goes on where the same worker's
// own code left off, and only that starts a team, joins one, or takes part in a collective.
func (s *System) DealtJobs(edges *graph.Edges, kind PoolKind) []int32 {
	jobOf := slices.Repeat([]int32{None}, len(edges.Processor))
	isOwn := make([]bool, len(edges.Processor)) // by task that takes a worker
	open := map[int32]int32{}                   // by processor: the first task of what may be a job
	for task := int32(graph.Source + 1); task < edges.Sink(); task++ {
		processor := edges.Processor[task]
		if s.CrewOf(task, kind, Takes) != None && !isOwn[task] {
			open[processor] = task
		}
		first, isOpen := open[processor]
		if isOpen && bindsToWorker(edges, task, kind) {
			isOwn[first] = true
		}
		if isOpen {
			jobOf[task] = first
		}

		if s.CrewOf(task, kind, Gives) == None {
			continue
		}
		delete(open, processor)
		if !isOpen || isOwn[first] {
			isOwn[s.lastHeir(edges, task)] = true
		}
	}

	for _, first := range open {
		isOwn[first] = true
	}
	for task, first := range jobOf {
		if first != None && isOwn[first] {
			jobOf[task] = None
		}
	}
	return jobOf
}

// bindsToWorker reports whether a task waits for something that no job of such a crew could take along to another worker.
func bindsToWorker(edges *graph.Edges, task int32, kind PoolKind) bool {
	for edge, end := edges.Into(task); edge < end; edge++ {
		waitsFor := edges.KindOf(edge)
		isOfTeam := waitsFor == graph.ForkEdge || waitsFor == graph.JoinEdge
		if waitsFor == graph.CollectiveEdge || isOfTeam && kind == Threads {
			return true
		}
	}
	return false
}

// lastHeir returns the last task on a task's processor that waits directly for it, or the source.
func (s *System) lastHeir(edges *graph.Edges, task int32) int32 {
	heir := int32(graph.Source)
	for edge := range s.edgesIn(s.outOf.Of(int(task))) {
		if edge.To < edges.Sink() && edges.Processor[edge.To] == edges.Processor[task] {
			heir = max(heir, edge.To)
		}
	}
	return heir
}

// WithEdges returns the system with some further edges.
func (s *System) WithEdges(further []Edge) *System {
	connected := connect(s.jobs, slices.Concat(s.Edges, further))
	other := *s
	other.Edges = connected.Edges
	other.into = connected.into
	other.outOf = connected.outOf
	return &other
}
