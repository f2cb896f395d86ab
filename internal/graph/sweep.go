package graph

import (
	"math"
	"runtime"
)

// Sweep sets each task's earliest finish when every work entry's time is multiplied by its key's scale, and returns the sink's.
func Sweep(edges *Edges, work *Work, scale, finish []float64) float64 {
	sections := edges.sections()
	starts := make([]float64, len(sections)+1)
	edges.inParallel(len(sections), func(i int) {
		s := sections[i]
		starts[i+1] = s.sweep(edges, work, scale, finish[s.after+1:s.last+1])
	})
	for i := range sections {
		starts[i+1] += starts[i]
	}
	edges.inParallel(len(sections)-1, func(i int) {
		s, start := sections[i+1], starts[i+1]
		for t := s.after + 1; t <= s.last; t++ {
			finish[t] += start
		}
	})
	return starts[len(sections)]
}

// sweep sets the finishes of a section's tasks, counted from its start, and returns the last. It is the hot loop of every search.
func (s section) sweep(edges *Edges, work *Work, scale, finish []float64) float64 {
	first := int(s.after) + 1
	if len(finish) < len(edges.End)/2 {
		work.setDurations(scale, finish, first)
	} else { // with no other section to share the cores; durations hang on no other task
		cores := runtime.GOMAXPROCS(0)
		edges.inParallel(cores, func(i int) {
			from, to := len(finish)*i/cores, len(finish)*(i+1)/cores
			work.setDurations(scale, finish[from:to], first+from)
		})
	}
	if edges.Delay == nil {
		addStarts(finish, first, edges.End[first-1:], edges.From)
	} else {
		edges.addDelayedStarts(finish)
	}
	return finish[len(finish)-1]
}

func (w *Work) setDurations(scale, durations []float64, first int) {
	times, keys, entry := w.Time, w.Key[:len(w.Time)], uint(w.End[first-1])
	for i, last := range w.End[first:][:len(durations)] {
		duration := 0.0
		for ; entry < uint(last); entry++ {
			duration += float64(times[entry] * scale[keys[entry]]) // the conversion forbids fusing, which differs by CPU
		}
		durations[i] = duration
	}
}

// addStarts turns the durations of the tasks from first on into finishes. An edge from an earlier task allows time 0.
func addStarts(finish []float64, first int, ends []uint32, from []int32) {
	edge := uint(ends[0])
	for t, end := range ends[1:][:len(finish)] {
		// Times are never negative, so their bits are in the same order, and integers have a maximum without a branch.
		var start uint64
		for ; edge < uint(end); edge++ {
			if before := uint(int(from[edge]) - first); before < uint(len(finish)) {
				start = max(start, math.Float64bits(finish[before]))
			}
		}
		finish[t] += math.Float64frombits(start)
	}
}

// addDelayedStarts is addStarts for a graph with delays, which is always one section.
func (e *Edges) addDelayedStarts(finish []float64) {
	edge := uint32(0)
	for t, end := range e.End[1:] {
		var start uint64
		for ; edge < end; edge++ {
			ready := e.Delay[edge]
			if before := e.From[edge]; before > 0 {
				ready += finish[before-1]
			}
			start = max(start, math.Float64bits(ready))
		}
		finish[t] += math.Float64frombits(start)
	}
}

// LatestEdge returns the edge into a task that allows its start last, and that time. Of several it takes the first,
// or one from a meeting point, so that a barrier lies on a path and not beside it.
func LatestEdge(edges *Edges, work *Work, finish []float64, task int32) (edge uint32, start float64) {
	start = -1
	for i := edges.End[task-1]; i < edges.End[task]; i++ {
		from := edges.From[i]
		ready := finish[from] + edges.DelayOf(i)
		if ready > start || ready == start && IsMeeting(edges, work, from) {
			edge, start = i, ready
		}
	}
	return edge, start
}

// IsMeeting reports whether a task only joins others, with no processor and no work.
func IsMeeting(edges *Edges, work *Work, task int32) bool {
	return task > 0 && edges.Processor[task] == NoProcessor && work.End[task] == work.End[task-1]
}
