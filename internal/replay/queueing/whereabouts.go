package queueing

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// Whereabouts follows which processor runs each job of a system from OfGraph, while workers change places.
//
// What a worker did after a request now runs on the worker that has taken that request's turn.
// What its n-th thread did runs on that worker's n-th thread.
type Whereabouts struct {
	system   *System
	recorded []int32   // by task: its processor in the graph
	threads  [][]int32 // by processor: those that belong to it
	turnOf   []int32   // by job: the latest turn before it on its processor or rank, or None; nil without turns
	workerIn []int32   // by job that is a turn: the processor that has taken it
}

// NewWhereabouts takes the graph that the system was made of.
func NewWhereabouts(system *System, g *taskgraph.Graph) *Whereabouts {
	arrays := graph.Of(g)
	w := &Whereabouts{system: system, recorded: arrays.Edges.Processor}
	if len(system.requestOf) == 0 {
		return w
	}

	w.threads = make([][]int32, len(arrays.Locations))
	for processor, location := range arrays.Locations {
		if location.HasParent() {
			w.threads[location.Parent] = append(w.threads[location.Parent], int32(processor))
		}
	}

	w.turnOf = slices.Repeat([]int32{None}, system.Len())
	w.workerIn = make([]int32, system.Len())
	for turn := int32(len(w.recorded)); int(turn) < system.Len(); turn++ {
		w.turnOf[turn] = turn
		w.workerIn[turn] = w.Recorded(turn)
	}
	for task, own := range w.recorded {
		for edge := range system.EdgesInto(int32(task)) {
			other := w.Recorded(edge.From)
			if own != graph.NoProcessor && (other == own || isParent(arrays.Locations, other, own)) {
				w.turnOf[task] = w.turnOf[edge.From]
			}
		}
	}
	return w
}

// Recorded returns the processor that a job has in the graph, or graph.NoProcessor. A turn has that of its request.
func (w *Whereabouts) Recorded(job int32) int32 {
	if request := w.system.RequestOf(job); request != None {
		return w.recorded[request]
	}
	return w.recorded[job]
}

// NoteStart must be told of each job as it starts.
func (w *Whereabouts) NoteStart(job int32, table *Timetable) {
	if w.system.RequestOf(job) != None {
		w.workerIn[job] = w.Of(table.Giver[job])
	}
}

// Of returns the processor that runs a job, as far as the starts so far tell.
func (w *Whereabouts) Of(job int32) int32 {
	own := w.Recorded(job)
	if w.turnOf == nil || w.turnOf[job] == None {
		return own
	}

	turn := w.turnOf[job]
	worker := w.workerIn[turn]
	if own == w.Recorded(turn) {
		return worker
	}
	if worker == graph.NoProcessor {
		return own
	}
	number := slices.Index(w.threads[w.Recorded(turn)], own)
	if number < 0 || number >= len(w.threads[worker]) {
		return own
	}
	return w.threads[worker][number]
}
