package flat

import (
	"math"
	"runtime"
	"sync"
)

// Below this many tasks, starting goroutines costs more than it saves.
const parallelTasks = 1 << 17

// Sweep sets each task's earliest finish when every work entry's time is multiplied by its key's scale,
// and returns the sink's. It is the hot loop of every search.
func Sweep(edges *Edges, work *Work, scale, finish []float64) float64 {
	// Durations hang on no other task, so all cores find them. Only adding the starts needs the order.
	if len(finish) < parallelTasks {
		work.setDurations(scale, finish, 1, len(finish))
	} else {
		var parts sync.WaitGroup
		size := len(finish)/runtime.GOMAXPROCS(0) + 1
		for first := 1; first < len(finish); first += size {
			parts.Go(func() { work.setDurations(scale, finish, first, min(first+size, len(finish))) })
		}
		parts.Wait()
	}
	edges.addStarts(finish)
	return finish[len(finish)-1]
}

func (w *Work) setDurations(scale, durations []float64, first, end int) {
	times, keys, entry := w.Time, w.Key[:len(w.Time)], int(w.End[first-1])
	durations = durations[first:end]
	for i, last := range w.End[first:end] {
		duration := 0.0
		for ; entry < int(last); entry++ {
			duration += float64(times[entry] * scale[keys[entry]]) // the conversion forbids fusing, which differs by CPU
		}
		durations[i] = duration
	}
}

// addStarts turns durations into finishes.
func (e *Edges) addStarts(finish []float64) {
	edgeEnd, from, delay, edge := e.End[:len(finish)], e.From, e.Delay, 0
	for t := 1; t < len(finish); t++ {
		// Times are never negative, so their bits are in the same order, and integers have a maximum without a branch.
		var start uint64
		if end := int(edgeEnd[t]); delay == nil {
			for _, before := range from[edge:end] {
				start = max(start, math.Float64bits(finish[before]))
			}
			edge = end
		} else {
			for ; edge < end; edge++ {
				start = max(start, math.Float64bits(finish[from[edge]]+delay[edge]))
			}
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

// WalkBack visits the real tasks of a longest path from last to first, and returns its delays together.
func WalkBack(edges *Edges, work *Work, finish []float64, visit func(task int32)) (delay float64) {
	for task := edges.Sink(); ; {
		edge, _ := LatestEdge(edges, work, finish, task)
		delay += edges.DelayOf(edge)
		if task = edges.From[edge]; task == 0 {
			return delay
		}
		visit(task)
	}
}

// Critical is a longest path.
type Critical struct {
	Makespan, Delay float64
	Times           []float64 // by key, before any scale
}

// CriticalOf takes the finishes of a sweep.
func CriticalOf(edges *Edges, work *Work, finish []float64) *Critical {
	c := &Critical{Makespan: finish[edges.Sink()], Times: make([]float64, len(work.Total))}
	c.Delay = WalkBack(edges, work, finish, func(task int32) {
		for i := work.End[task-1]; i < work.End[task]; i++ {
			c.Times[work.Key[i]] += work.Time[i]
		}
	})
	return c
}

// SiteTotal returns the time of a site over all tasks.
func (w *Work) SiteTotal(site int) float64 { return w.Total[2*site] + w.Total[2*site+1] }

// DelayOf returns the delay of an edge.
func (e *Edges) DelayOf(edge uint32) float64 {
	if e.Delay == nil {
		return 0
	}
	return e.Delay[edge]
}

// Sink returns the number of the artificial sink.
func (e *Edges) Sink() int32 { return int32(len(e.Processor) - 1) }

// SiteOf returns the site of a key.
func SiteOf(key uint32) int { return int(key >> 1) }
