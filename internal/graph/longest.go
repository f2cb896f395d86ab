package graph

import (
	"iter"
	"slices"
	"sync"
)

// Critical is a longest path.
type Critical struct {
	Makespan float64
	Delay    float64   // of its edges together
	Times    []float64 // by key, before any scale

	// tasksByBatch is kept only for Arrays.Critical, since a search has no use for it.
	tasksByBatch [][]pathTask
}

// pathTask has a task's longest piece of work at hand, so that a look for long ones need not fetch every task's.
type pathTask struct {
	task         int32
	longestPiece float32
}

// TasksWithWorkOf yields the tasks of a path from Arrays.Critical that have a piece of at least some time, in no particular order.
func (c *Critical) TasksWithWorkOf(least float64) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for _, tasks := range c.tasksByBatch {
			for _, t := range tasks {
				if t.longestPiece >= float32(least) && !yield(t.task) {
					return
				}
			}
		}
	}
}

// A batch is a run of sections that one core sweeps, with sums of its own. The number of batches decides how sums are
// rounded, so it must not depend on the cores. mostBatches is a judgement: enough to keep a workstation's cores busy.
const mostBatches = 32

// Makespan is what Sweep returns. Like Longest, it needs room only for the sections that are being swept.
func Makespan(edges *Edges, work *Work, scale []float64) float64 {
	return sweepInBatches(edges, work, scale, mostBatches, func(int, section, []float64) {})
}

// MakespanLess takes a share of some time off each task, without a copy of the work.
func MakespanLess(edges *Edges, work *Work, scale, byTask []float64, share float64) float64 {
	shorter := *work
	shorter.savable = byTask
	shorter.savedShare = share
	return Makespan(edges, &shorter, scale)
}

// Longest finds a longest path at the given scale of each key.
func Longest(edges *Edges, work *Work, scale []float64) *Critical {
	return longest(edges, work, scale, false, nil)
}

// longest also sets the finishes that Sweep would, unless they are nil.
func longest(edges *Edges, work *Work, scale []float64, keepsTasks bool, allFinishes []float64) *Critical {
	// Each batch has a sum for every key. With many keys there are fewer batches, so that the sums never outgrow the graph.
	keys := len(scale)
	parts := make([]Critical, min(mostBatches, 1+len(edges.End)/max(keys, 1)))
	tasksByBatch := make([][]pathTask, len(parts))

	makespan := sweepInBatches(edges, work, scale, len(parts), func(batch int, s section, finish []float64) {
		part := &parts[batch]
		if part.Times == nil {
			part.Times = make([]float64, keys)
		}
		times := part.Times
		tasks := tasksByBatch[batch]
		part.Delay += s.walkBack(edges, work, finish, func(task int32) {
			first := work.End[task-1]
			end := work.End[task]
			for entry := first; entry < end; entry++ {
				times[work.Key[entry]] += work.Time[entry]
			}
			if keepsTasks && first < end {
				tasks = append(tasks, pathTask{task: task, longestPiece: float32(slices.Max(work.Time[first:end]))})
			}
		})
		tasksByBatch[batch] = tasks
		if allFinishes != nil {
			copy(allFinishes[s.after+1:], finish)
		}
	})
	if allFinishes != nil {
		edges.joinSections(edges.sections(), allFinishes)
	}

	whole := &Critical{Makespan: makespan, Times: make([]float64, keys), tasksByBatch: tasksByBatch}
	for _, part := range parts {
		whole.Delay += part.Delay
		for key, time := range part.Times {
			whole.Times[key] += time
		}
	}
	return whole
}

// WalkBack visits the real tasks of Longest's path from last to first, and returns its delays together.
// It takes the finishes that Sweep has set.
func WalkBack(edges *Edges, work *Work, scale, finish []float64, visit func(task int32)) (delay float64) {
	sections := edges.sections()

	// Sweep has added each later section's start to its finishes. That rounds, and could settle a tie otherwise than
	// Longest does, so those sections are swept again. They have no delays, since a graph with delays is one section.
	var ownFinish []float64
	for _, s := range slices.Backward(sections[1:]) {
		ownFinish = resized(ownFinish, s.size())
		s.sweep(edges, work, scale, ownFinish)
		s.walkBack(edges, work, ownFinish, visit)
	}
	return sections[0].walkBack(edges, work, finish[Source+1:], visit)
}

// finishBuffers saves each of a search's many sweeps from allocating its finishes anew.
var finishBuffers = sync.Pool{New: func() any { return new([]float64) }}

// sweptFunc is told of a section that has been swept. The finishes count from its start, and hold only during the call.
type sweptFunc func(batch int, s section, finish []float64)

// sweepInBatches returns the makespan. Batches run at once, and within each the sections come in order.
func sweepInBatches(edges *Edges, work *Work, scale []float64, batches int, swept sweptFunc) (makespan float64) {
	sections := edges.sections()
	lengths := make([]float64, len(sections))
	batches = min(batches, len(sections))

	edges.inParallel(batches, func(batch int) {
		finish, _ := finishBuffers.Get().(*[]float64)
		defer finishBuffers.Put(finish)

		first := len(sections) * batch / batches
		end := len(sections) * (batch + 1) / batches
		for i := first; i < end; i++ {
			s := sections[i]
			*finish = resized(*finish, s.size())
			lengths[i] = s.sweep(edges, work, scale, *finish)
			swept(batch, s, *finish)
		}
	})

	for _, length := range lengths {
		makespan += length
	}
	return makespan
}

// resized returns a buffer of the given length, with any content.
func resized(buffer []float64, length int) []float64 {
	return slices.Grow(buffer[:0], length)[:length]
}

// walkBack follows a longest path through the section, from the section's own finishes.
// It chooses edges as LatestEdge does, but passes over those that bypass the barrier before the section.
func (s section) walkBack(edges *Edges, work *Work, finish []float64, visit func(task int32)) (delay float64) {
	for task := s.last; task > s.after; {
		if task != edges.Sink() {
			visit(task)
		}

		latest := uint32(0)
		start := -1.0
		for edge := edges.End[task-1]; edge < edges.End[task]; edge++ {
			from := edges.From[edge]
			ready := edges.DelayOf(edge)
			if from > s.after {
				ready += finish[from-s.after-1]
			}
			if from >= s.after && (ready > start || ready == start && IsMeeting(edges, work, from)) {
				latest, start = edge, ready
			}
		}

		task = edges.From[latest]
		delay += edges.DelayOf(latest)
	}
	return delay
}
