package graph

import (
	"math"
	"runtime"

	"github.com/pathtune/pathtune/internal/base/meter"
)

// Sweep sets each task's earliest finish when every work entry's time is multiplied by its key's scale.
// It returns the makespan, which is the finish of the sink.
func Sweep(edges *Edges, work *Work, scale, finish []float64) float64 {
	// Each section is swept as if it started at time 0.
	sections := edges.sections()
	edges.inParallel(len(sections), func(i int) {
		s := sections[i]
		s.sweep(edges, work, scale, finish[s.after+1:s.last+1])
	})
	return edges.joinSections(sections, finish)
}

// joinSections moves the finishes of each section but the first to where the one before it ends, and returns the last.
func (e *Edges) joinSections(sections []section, finish []float64) float64 {
	ends := make([]float64, len(sections))
	sum := 0.0
	for i, s := range sections {
		sum += finish[s.last]
		ends[i] = sum
	}
	e.inParallel(len(sections)-1, func(before int) {
		s := sections[before+1]
		start := ends[before]
		moved := finish[s.after+1 : s.last+1]
		for i := range moved {
			moved[i] += start
		}
	})
	return sum
}

// sweep sets the finishes of a section's tasks, counted from its start, and returns the last.
// The slice has the section's tasks alone, so finish[0] is that of task s.after+1.
//
// Every search spends most of its time in the loops below, so measure any change to them with BenchmarkLongest.
// They slice their arrays to a known length first, which spares them checks of bounds.
func (s section) sweep(edges *Edges, work *Work, scale, finish []float64) float64 {
	meter.Add(len(finish))
	first := int(s.after) + 1

	// The first pass sets each task's duration. That depends on no other task, so the cores can share it even where
	// the section is most of the graph.
	if len(finish) < len(edges.End)/2 {
		work.setDurations(scale, finish, first)
	} else {
		cores := runtime.GOMAXPROCS(0)
		edges.inParallel(cores, func(core int) {
			from := len(finish) * core / cores
			to := len(finish) * (core + 1) / cores
			work.setDurations(scale, finish[from:to], first+from)
		})
	}

	s.addStarts(edges, finish)
	return finish[len(finish)-1]
}

// addStarts is the second pass, which turns the durations of the section's tasks into finishes.
func (s section) addStarts(edges *Edges, finish []float64) {
	if edges.Delay == nil {
		addStarts(finish, int(s.after)+1, edges.End[s.after:], edges.From)
	} else {
		edges.addDelayedStarts(finish)
	}
}

// setDurations fills in the scaled durations of the tasks from first on.
func (w *Work) setDurations(scale, durations []float64, first int) {
	times := w.Time
	keys := w.Key[:len(times)]
	entry := uint(w.End[first-1])

	for i, end := range w.End[first:][:len(durations)] {
		duration := 0.0
		last := min(uint(end), uint(len(times))) // which is end, and spares each entry a check of its bounds
		for ; entry < last; entry++ {
			// The conversion forbids a fused multiply-add, which only some CPUs have, and which rounds differently.
			duration += float64(times[entry] * scale[keys[entry]])
		}
		durations[i] = duration
	}

	if w.savable != nil {
		share := w.savedShare
		for i, savable := range w.savable[first:][:len(durations)] {
			// The larger of two integers needs no branch, and a negative time has negative bits.
			bits := int64(math.Float64bits(durations[i] - float64(share*savable)))
			durations[i] = math.Float64frombits(uint64(max(0, bits)))
		}
	}
}

// addStarts turns the durations of the tasks from first on into finishes. ends[0] is where the first task's edges begin.
func addStarts(finish []float64, first int, ends []uint32, from []int32) {
	edge := uint(ends[0])

	for i, end := range ends[1:][:len(finish)] {
		// Times are never negative, so their bits are in the same order, and integers have a maximum without a branch.
		var startBits uint64
		last := min(uint(end), uint(len(from))) // as in setDurations
		for ; edge < last; edge++ {
			// A task before the section has finished by its time 0. Its index is negative, and so too large as a uint.
			predecessor := uint(int(from[edge]) - first)
			if predecessor < uint(len(finish)) {
				startBits = max(startBits, math.Float64bits(finish[predecessor]))
			}
		}
		finish[i] += math.Float64frombits(startBits)
	}
}

// addDelayedStarts is addStarts for a graph with delays. That is always one section, so finish[0] is that of task 1.
func (e *Edges) addDelayedStarts(finish []float64) {
	edge := uint32(0)

	for i, end := range e.End[1:] {
		var startBits uint64
		for ; edge < end; edge++ {
			ready := e.Delay[edge]
			if predecessor := e.From[edge]; predecessor > Source {
				ready += finish[predecessor-1]
			}
			startBits = max(startBits, math.Float64bits(ready))
		}
		finish[i] += math.Float64frombits(startBits)
	}
}

// LatestEdge returns the edge into a task that is ready last, and that time, which is the task's start.
// A barrier should lie on a path and not beside it, so an edge from a meeting point wins a tie. Otherwise the first does.
func LatestEdge(edges *Edges, work *Work, finish []float64, task int32) (latest uint32, start float64) {
	start = -1
	for edge := edges.End[task-1]; edge < edges.End[task]; edge++ {
		from := edges.From[edge]
		ready := finish[from] + edges.DelayOf(edge)
		if ready > start || ready == start && IsMeeting(edges, work, from) {
			latest, start = edge, ready
		}
	}
	return latest, start
}

// IsMeeting reports whether a task is a meeting point: it only joins others, and has no processor and no work.
func IsMeeting(edges *Edges, work *Work, task int32) bool {
	return task > Source && edges.Processor[task] == NoProcessor && work.End[task] == work.End[task-1]
}
