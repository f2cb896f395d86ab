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
