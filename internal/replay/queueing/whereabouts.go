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
	edges    *graph.Edges
	recorded []int32   // by task: its processor in the graph
	threads  [][]int32 // by processor: those that belong to it
	turnOf   []int32   // by job: the latest turn before it on its processor or rank, or None; nil without turns
	workerIn []int32   // by job that is a turn: the processor that has taken it
}

// NewWhereabouts takes the graph that the system was made of.
func NewWhereabouts(system *System, g *taskgraph.Graph) *Whereabouts {
	arrays := graph.Of(g)
	w := &Whereabouts{system: system, edges: arrays.Edges, recorded: arrays.Edges.Processor}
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
			isSameWorker := own != graph.NoProcessor && (other == own || isParent(arrays.Locations, other, own))
			isLater := system.RequestOf(w.turnOf[edge.From]) > system.RequestOf(w.turnOf[task])
			if isSameWorker && isLater {
				w.turnOf[task] = w.turnOf[edge.From]
			}
		}
	}
	return w
}

// MoveOnlyJobs leaves on its own processor all that a worker does after its last request in a farm, as the real program
// would. That matters where processors differ. It may then overlap the last job there, which a drawing cannot show.
//
// The jobs of a crew of ranks then move too. The first task of each stands for a turn.
func (w *Whereabouts) MoveOnlyJobs() {
	if w.turnOf != nil {
		w.leaveOwnCode()
	}
	if !slices.ContainsFunc(w.system.Pools, func(pool Pool) bool { return pool.Kind == Ranks }) {
		return
	}
	if w.turnOf == nil {
		w.turnOf = slices.Repeat([]int32{None}, w.system.Len())
		w.workerIn = make([]int32, w.system.Len())
	}
	for task, first := range w.system.DealtJobs(w.edges, Ranks) {
		if first != None {
			w.turnOf[task] = first
			w.workerIn[first] = w.recorded[first]
		}
	}
}

func (w *Whereabouts) leaveOwnCode() {
	// A turn has brought a job if the worker asks again in the same farm.
	bringsJob := make([]bool, w.system.Len())
	for _, turns := range w.system.TurnsByFarm() {
		for _, turn := range turns {
			bringsJob[turn] = bringsJob[turn] || w.system.IsMastersOwn(turn)
			previous := w.turnOf[w.system.RequestOf(turn)]
			if previous != None && w.system.FarmOf(previous) == w.system.FarmOf(turn) {
				bringsJob[previous] = true
			}
		}
	}
	for task := range w.recorded {
		if turn := w.turnOf[task]; turn != None && !bringsJob[turn] {
			w.turnOf[task] = None
		}
	}
}

// TurnOf returns the turn that decides where a job runs, or None if it keeps its processor.
func (w *Whereabouts) TurnOf(job int32) int32 {
	if w.turnOf == nil {
		return None
	}
	return w.turnOf[job]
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
	if w.TurnOf(job) != job {
		return
	}
	// A job may also take from another pool, whose giver is no worker.
	giver := table.Giver[job]
	if w.system.RequestOf(job) != None || giver != None && w.system.CrewOf(giver, Ranks, Gives) != None {
		w.workerIn[job] = w.Of(giver)
	}
}

// Of returns the processor that runs a job, as far as the starts so far tell.
func (w *Whereabouts) Of(job int32) int32 {
	own := w.Recorded(job)
	turn := w.TurnOf(job)
	if turn == None {
		return own
	}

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

// TurnsByFarm lists the turns of each farm.
func (s *System) TurnsByFarm() [][]int32 {
	var farms [][]int32
	firstTurn := int32(s.jobs - len(s.requestOf))
	for turn := firstTurn; int(turn) < s.jobs; turn++ {
		if turn == firstTurn || s.FarmOf(turn) != s.FarmOf(turn-1) {
			farms = append(farms, nil)
		}
		last := len(farms) - 1
		farms[last] = append(farms[last], turn)
	}
	return farms
}

// FarmOf returns the pool of idle workers that a turn takes from.
func (s *System) FarmOf(turn int32) int32 { return s.Claims[turn].Needs[0].Pool }
