package replay

import (
	"iter"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// Timetable says when and where the tasks of one replay run. Its lists are by task.
type Timetable struct {
	Types      *taskgraph.Types
	Makespan   float64
	Start      []float64
	IsCritical []bool
	// Lanes are processors, cores, or rows that hold the tasks which have a processor to themselves.
	Lanes []string
	// Lane is a task's first, or taskgraph.None if it is on none and takes no time.
	Lane         []int32
	FurtherLanes map[taskgraph.Task][]int32

	scale  []float64 // by type: the share of its time that is left
	unheld []float64 // the fixed time that is spent waiting for cores, or nil
	// waitedFor is nil where the tasks keep the order of the graph, whose edges then tell.
	waitedFor []taskgraph.Task
}

// Piece is the time of one type within a task. A task's pieces are laid out in the order of their first start.
type Piece struct {
	Task            taskgraph.Task
	Type            int
	Start, Duration float64
}

// newTimetable has every task at time 0 on its own processor.
func newTimetable(types *taskgraph.Types, x Shares) *Timetable {
	g := types.Graph()
	table := &Timetable{
		Types:      types,
		Start:      make([]float64, g.Len()+1),
		IsCritical: make([]bool, g.Len()+1),
		Lanes:      slices.Clone(g.Processors()),
		Lane:       slices.Clone(graph.Of(g).Edges.Processor),
		scale:      slices.Repeat([]float64{1}, types.Len()),
	}
	for k, share := range x {
		table.scale[k] -= share
	}
	return table
}

// KeepsOrder reports whether the times are those of a sweep over the graph, with its Work.
func (t *Timetable) KeepsOrder() bool { return t.waitedFor == nil }

// WaitedFor returns the task whose end let another start, or the source. The timetable must not keep its order.
func (t *Timetable) WaitedFor(task taskgraph.Task) taskgraph.Task { return t.waitedFor[task] }

// Work returns that of the graph with the times of this replay. It must not be changed.
func (t *Timetable) Work() *graph.Work {
	g := t.Types.Graph()
	work := *graph.Of(g).Work
	if !slices.ContainsFunc(t.scale, func(left float64) bool { return left != 1 }) {
		return &work
	}
	work.Time = make([]float64, 0, len(work.Time))
	for task := range g.Tasks() {
		for k, entry := range t.Types.Work(task) {
			work.Time = append(work.Time, entry.Time*t.scale[k])
		}
	}
	return &work
}

// Pieces yields those of a task that take time.
func (t *Timetable) Pieces(task taskgraph.Task) iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		var unheld queueing.UnheldTime
		if t.unheld != nil {
			unheld = queueing.UnheldTime(t.unheld[task])
		}

		piece := Piece{Task: task, Type: taskgraph.None, Start: t.Start[task]}
		for k, work := range t.Types.Work(task) {
			time := work.Time * t.scale[k]
			if unheld > 0 {
				time = unheld.TakeFrom(time, t.Types.Function(k).Kind)
			}
			if k != piece.Type && time > 0 {
				if piece.Duration > 0 && !yield(piece) {
					return
				}
				piece = Piece{Task: task, Type: k, Start: piece.Start + piece.Duration}
			}
			piece.Duration += time
		}
		if piece.Duration > 0 {
			yield(piece)
		}
	}
}

// Finish returns when a task ends.
func (t *Timetable) Finish(task taskgraph.Task) float64 {
	finish := t.Start[task]
	for piece := range t.Pieces(task) {
		finish = piece.Start + piece.Duration
	}
	return finish
}

func (t *Timetable) takesTime(task taskgraph.Task) bool {
	for range t.Pieces(task) {
		return true
	}
	return false
}

// All yields every piece with its lane, once for each lane that its task holds.
func (t *Timetable) All(yield func(lane int, piece Piece) bool) {
	for task := range t.Types.Graph().Tasks() {
		further := t.FurtherLanes[task]
		for piece := range t.Pieces(task) {
			if !yield(int(t.Lane[task]), piece) {
				return
			}
			for _, lane := range further {
				if !yield(int(lane), piece) {
					return
				}
			}
		}
	}
}
