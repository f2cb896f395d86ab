// Package flat fills the arrays of a task graph, from tasks that arrive in topological order.
//
// Edges and Work are independent, so that two goroutines can fill them at once. Neither checks anything.
// In both, task 0 is the artificial source, and task t owns the entries from End[t-1] up to End[t].
package flat

import (
	"regexp"
	"slices"
)

// NoProcessor is the processor of a task that has one to itself.
const NoProcessor = -1

// Edges holds each task's processor and predecessors.
type Edges struct {
	Processor []int32
	End       []uint32
	From      []int32
	Delay     []float64 // nil if all are zero

	Dependencies int
	OrderEdges   int

	// Every path passes through a barrier, or is no longer than one that does: all earlier tasks lead to it, and it to all later ones.
	barriers []int32

	last        []int32 // by processor
	isLooseEnd  []bool  // nothing waits for the task so far
	looseEnds   int
	latestCause int32 // of the task in hand
}

// NewEdges sets aside room, which may be exceeded.
func NewEdges(processors, tasks, dependencies int) *Edges {
	tasks += 2
	return &Edges{
		Processor:  append(Large[int32](tasks)[:0], NoProcessor),
		End:        Large[uint32](tasks)[:0],
		From:       Large[int32](tasks + dependencies + processors)[:0],
		last:       make([]int32, processors),
		isLooseEnd: make([]bool, 1, tasks),
	}
}

// Rewirable returns a copy whose From and Delay may be changed.
func (e *Edges) Rewirable() *Edges {
	other := *e
	other.From, other.Delay, other.barriers = slices.Clone(e.From), slices.Clone(e.Delay), nil
	return &other
}

// Begin adds a task after all others on the processor, and returns its number.
func (e *Edges) Begin(processor int32) int32 {
	task := len(e.Processor)
	if n := len(e.barriers); e.latestCause == 0 || e.looseEnds == 1 || n > 0 && e.barriers[n-1] > e.latestCause {
		e.endUnusualTask(int32(task - 1))
	}
	e.End = append(e.End, uint32(len(e.From)))
	e.Processor = append(e.Processor, processor)
	e.isLooseEnd = append(e.isLooseEnd, true)
	e.looseEnds, e.latestCause = e.looseEnds+1, 0
	if processor != NoProcessor {
		last := &e.last[processor]
		if *last != 0 {
			e.link(*last)
			e.OrderEdges++
		}
		*last = int32(task)
	}
	return int32(task)
}

// endUnusualTask hangs a task on the source if it waits for nothing, drops the barriers that it passes by, and notes if it may be one.
func (e *Edges) endUnusualTask(task int32) {
	if task == 0 {
		return
	}
	if int(e.End[task-1]) == len(e.From) {
		e.link(0)
	}
	for n := len(e.barriers); n > 0 && e.barriers[n-1] > e.latestCause; n-- {
		e.barriers = e.barriers[:n-1]
	}
	if e.looseEnds == 1 {
		e.barriers = append(e.barriers, task)
	}
}

func (e *Edges) link(from int32) {
	e.From = append(e.From, from)
	e.latestCause = max(e.latestCause, from)
	if isLoose := &e.isLooseEnd[from]; *isLoose {
		*isLoose = false
		e.looseEnds--
	}
}

// After makes the task in hand wait for an earlier one.
func (e *Edges) After(from int32) {
	e.link(from)
	e.Dependencies++
}

// InOrderAfter is After for an edge that only keeps an order.
func (e *Edges) InOrderAfter(from int32) {
	e.link(from)
	e.OrderEdges++
}

// AfterDelay is After with a delay, which counts unless the two tasks share a processor.
func (e *Edges) AfterDelay(from int32, delay float64) {
	if p := e.Processor[len(e.Processor)-1]; delay != 0 && (p == NoProcessor || p != e.Processor[from]) {
		e.padDelays()
		e.Delay = append(e.Delay, delay)
	}
	e.After(from)
}

func (e *Edges) padDelays() { e.Delay = append(e.Delay, make([]float64, len(e.From)-len(e.Delay))...) }

// Finish adds the artificial sink.
func (e *Edges) Finish() {
	sink := e.Begin(NoProcessor)
	for task := int32(1); task < sink; task++ {
		if e.isLooseEnd[task] {
			e.link(task)
		}
	}
	e.endUnusualTask(sink)
	if e.End = append(e.End, uint32(len(e.From))); e.Delay != nil {
		e.padDelays()
	}
	e.last, e.isLooseEnd = nil, nil
}

// Work holds what each task spends its time on.
type Work struct {
	End   []uint32
	Key   []uint32 // twice the site, plus 1 if its call began in an earlier task
	Time  []float64
	Total []float64 // by key
}

// NewWork sets aside room, which may be exceeded except for the sites.
func NewWork(sites, tasks, entries int) *Work {
	return &Work{End: Large[uint32](tasks + 2)[:1], Key: Large[uint32](entries)[:0], Time: Large[float64](entries)[:0], Total: make([]float64, 2*sites)}
}

// Spend adds work to the task in hand.
func (w *Work) Spend(key uint32, time float64) {
	w.Key = append(w.Key, key)
	w.Time = append(w.Time, time)
	w.Total[key] += time
}

// EndTask closes the task in hand. After the last task, call it once more for the sink.
func (w *Work) EndTask() { w.End = append(w.End, uint32(len(w.Key))) }

var threadName = regexp.MustCompile(`^rank\d+:\d+$`)

// IsThread reports whether a processor's name is that of a rank's further thread.
func IsThread(processor string) bool { return threadName.MatchString(processor) }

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
