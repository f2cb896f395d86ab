// Package flat fills the arrays of a task graph, from tasks that arrive in topological order.
//
// Edges and Work are independent, so that two goroutines can fill them at once. Neither checks anything.
// In both, task 0 is the artificial source, and task t owns the entries from End[t-1] up to End[t].
package flat

import "regexp"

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

	last         []int32 // by processor
	hasSuccessor []bool
}

// NewEdges sets aside room, which may be exceeded.
func NewEdges(processors, tasks, dependencies int) *Edges {
	tasks += 2
	return &Edges{
		Processor:    append(Large[int32](tasks)[:0], NoProcessor),
		End:          Large[uint32](tasks)[:0],
		From:         Large[int32](tasks + dependencies + processors)[:0],
		last:         make([]int32, processors),
		hasSuccessor: make([]bool, 1, tasks),
	}
}

// Begin adds a task after all others on the processor, and returns its number.
func (e *Edges) Begin(processor int32) int32 {
	e.endTask()
	task := int32(len(e.Processor))
	e.Processor, e.hasSuccessor = append(e.Processor, processor), append(e.hasSuccessor, false)
	if processor != NoProcessor {
		if previous := e.last[processor]; previous != 0 {
			e.link(previous)
			e.OrderEdges++
		}
		e.last[processor] = task
	}
	return task
}

// endTask closes the task in hand, and hangs it on the source if it waits for nothing.
func (e *Edges) endTask() {
	if n := len(e.End); n > 0 && int(e.End[n-1]) == len(e.From) {
		e.link(0)
	}
	e.End = append(e.End, uint32(len(e.From)))
}

func (e *Edges) link(from int32) {
	e.From = append(e.From, from)
	e.hasSuccessor[from] = true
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
		if !e.hasSuccessor[task] {
			e.link(task)
		}
	}
	e.endTask()
	if e.Delay != nil {
		e.padDelays()
	}
	e.last, e.hasSuccessor = nil, nil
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
	w.Key, w.Time = append(w.Key, key), append(w.Time, time)
	w.Total[key] += time
}

// EndTask closes the task in hand. After the last task, call it once more for the sink.
func (w *Work) EndTask() { w.End = append(w.End, uint32(len(w.Key))) }

var threadName = regexp.MustCompile(`^rank\d+:\d+$`)

// IsThread reports whether a processor's name is that of a rank's further thread.
func IsThread(processor string) bool { return threadName.MatchString(processor) }
