package graph

import "slices"

// NoProcessor is the processor of a task that has one to itself.
const NoProcessor = -1

// Edges holds each task's processor and predecessors.
type Edges struct {
	Processor []int32
	End       []uint32
	From      []int32

	// The side columns are by edge, as From is. Each is nil if it would be all zero.
	Delay []float64
	Kind  []EdgeKind
	Bytes []float64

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

// InOrderAfter is After for an edge that only keeps the order of a queue.
func (e *Edges) InOrderAfter(from int32) {
	e.link(from)
	e.Describe(QueueEdge, 0)
	e.OrderEdges++
}

// AfterDelay is After with a delay, which counts unless the two tasks share a processor.
func (e *Edges) AfterDelay(from int32, delay float64) {
	if p := e.Processor[len(e.Processor)-1]; delay != 0 && (p == NoProcessor || p != e.Processor[from]) {
		e.Delay = append(padded(e.Delay, len(e.From)), delay)
	}
	e.After(from)
}

// Describe gives the edge that was added last its kind and bytes.
func (e *Edges) Describe(kind EdgeKind, bytes float64) {
	earlier := len(e.From) - 1
	if kind != PlainEdge {
		e.Kind = append(padded(e.Kind, earlier), kind)
	}
	if bytes != 0 {
		e.Bytes = append(padded(e.Bytes, earlier), bytes)
	}
}

// padded fills a side column with zeros up to a length.
func padded[T any](column []T, length int) []T {
	return append(column, make([]T, length-len(column))...)
}

// Finish adds the artificial sink.
func (e *Edges) Finish() {
	sink := e.Begin(NoProcessor)
	for task := int32(1); task < sink; task++ {
		if e.isLooseEnd[task] {
			e.link(task)
		}
	}
	e.endUnusualTask(sink)
	e.End = append(e.End, uint32(len(e.From)))
	if e.Delay != nil {
		e.Delay = padded(e.Delay, len(e.From))
	}
	if e.Kind != nil {
		e.Kind = padded(e.Kind, len(e.From))
	}
	if e.Bytes != nil {
		e.Bytes = padded(e.Bytes, len(e.From))
	}
	e.last, e.isLooseEnd = nil, nil
}

// DelayOf returns the delay of an edge.
func (e *Edges) DelayOf(edge uint32) float64 {
	if e.Delay == nil {
		return 0
	}
	return e.Delay[edge]
}

// KindOf returns the kind of an edge.
func (e *Edges) KindOf(edge uint32) EdgeKind {
	if e.Kind == nil {
		return PlainEdge
	}
	return e.Kind[edge]
}

// BytesOf returns what an edge carries, or 0 if that is not known.
func (e *Edges) BytesOf(edge uint32) float64 {
	if e.Bytes == nil {
		return 0
	}
	return e.Bytes[edge]
}

// Sink returns the number of the artificial sink.
func (e *Edges) Sink() int32 { return int32(len(e.Processor) - 1) }
