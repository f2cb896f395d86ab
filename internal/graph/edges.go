package graph

import (
	"bytes"
	"iter"
	"slices"
	"unsafe"
)

// Source is the number of the artificial task before all others. Edges.Sink returns that of the one after all others.
const Source = 0

// artificialTasks counts the source and the sink.
const artificialTasks = 2

// NoProcessor is the processor of a task that has one to itself.
const NoProcessor = -1

// Edges holds each task's processor and predecessors.
//
// To build one, call Begin for each task in topological order, and After for each task that it waits for. Then call Finish.
type Edges struct {
	Processor []int32  // by task
	End       []uint32 // by task: where its edges end, and those of the next task begin
	From      []int32  // by edge: the task that is waited for

	// The side columns are by edge, as From is. Each is nil if it would be all zero.
	Delay []float64
	Kind  []EdgeKind
	Bytes []float64

	// These count the edges between real tasks.
	Dependencies int
	OrderEdges   int

	// A barrier is a task that all earlier tasks lead to, and that leads to all later ones. So every path passes
	// through it, or is no longer than one that does. The list is in rising order.
	barriers []int32

	// The rest is needed only until Finish.
	lastOnProcessor   []int32
	isLooseEnd        []bool // by task: nothing waits for it so far
	looseEnds         int
	latestPredecessor int32 // of the current task, or Source
}

// NewEdges sets aside room, which may be exceeded.
func NewEdges(processors, tasks, dependencies int) *Edges {
	tasks += artificialTasks

	// The source is the current task at first.
	return &Edges{
		Processor:       append(Large[int32](tasks)[:0], NoProcessor),
		End:             Large[uint32](tasks)[:0],
		From:            Large[int32](tasks + dependencies + processors)[:0],
		lastOnProcessor: make([]int32, processors),
		isLooseEnd:      make([]bool, 1, tasks),
	}
}

// Rewirable returns a copy whose From and Delay may be changed. It has no barriers, since other edges need not keep them.
func (e *Edges) Rewirable() *Edges {
	other := *e
	other.From = slices.Clone(e.From)
	other.Delay = slices.Clone(e.Delay)
	other.barriers = nil
	return &other
}

// Begin ends the current task, adds one after all others on the processor, and returns its number.
func (e *Edges) Begin(processor int32) int32 {
	task := int32(len(e.Processor))

	// Most tasks need none of endUnusualTask's steps, and a reader adds millions, so they are spared the call.
	if e.latestPredecessor == Source || e.looseEnds == 1 || e.bypassesLastBarrier() {
		e.endUnusualTask(task - 1)
	}
	e.End = append(e.End, uint32(len(e.From)))

	e.Processor = append(e.Processor, processor)
	e.isLooseEnd = append(e.isLooseEnd, true)
	e.looseEnds++
	e.latestPredecessor = Source

	if processor != NoProcessor {
		previous := &e.lastOnProcessor[processor]
		if *previous != Source {
			e.link(*previous)
			e.OrderEdges++
		}
		*previous = task
	}
	return task
}

// bypassesLastBarrier reports whether the current task waits only for tasks before the last barrier found so far.
func (e *Edges) bypassesLastBarrier() bool {
	count := len(e.barriers)
	return count > 0 && e.barriers[count-1] > e.latestPredecessor
}

// endUnusualTask does what may be left to do once a task has all its edges.
func (e *Edges) endUnusualTask(task int32) {
	if task == Source {
		return
	}

	waitsForNothing := int(e.End[task-1]) == len(e.From)
	if waitsForNothing {
		e.link(Source)
	}

	// A task that does not lead to this one is no barrier after all.
	for e.bypassesLastBarrier() {
		e.barriers = e.barriers[:len(e.barriers)-1]
	}

	// If this is the only loose end, all earlier tasks lead to it. It counts as a barrier until a later task bypasses it.
	if e.looseEnds == 1 {
		e.barriers = append(e.barriers, task)
	}
}

// link adds an edge into the current task.
func (e *Edges) link(from int32) {
	e.From = append(e.From, from)
	e.latestPredecessor = max(e.latestPredecessor, from)
	if isLoose := &e.isLooseEnd[from]; *isLoose {
		*isLoose = false
		e.looseEnds--
	}
}

// After makes the current task wait for an earlier one.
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
	processor := e.Processor[len(e.Processor)-1]
	if delay != 0 && (processor == NoProcessor || processor != e.Processor[from]) {
		e.Delay = append(padded(e.Delay, len(e.From)), delay)
	}
	e.After(from)
}

// Describe gives the edge that was added last its kind and bytes.
func (e *Edges) Describe(kind EdgeKind, bytes float64) {
	edge := len(e.From) - 1
	if kind != PlainEdge {
		e.Kind = append(padded(e.Kind, edge), kind)
	}
	if bytes != 0 {
		e.Bytes = append(padded(e.Bytes, edge), bytes)
	}
}

// padded fills a side column with zeros up to a length.
func padded[T any](column []T, length int) []T {
	return append(column, make([]T, length-len(column))...)
}

// Finish adds the artificial sink, which waits for every task that no other waits for.
func (e *Edges) Finish() {
	sink := e.Begin(NoProcessor)
	for task := int32(Source + 1); task < sink; task++ {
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

	e.lastOnProcessor = nil
	e.isLooseEnd = nil
}

// Into returns the range of the edges into a task, which must not be the source.
func (e *Edges) Into(task int32) (first, end uint32) {
	return e.End[task-1], e.End[task]
}

// Joins yields the real tasks that have more than one edge.
func (e *Edges) Joins() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		var first uint32
		for task, end := range e.End[:e.Sink()] {
			if end-first > 1 && !yield(int32(task)) {
				return
			}
			first = end
		}
	}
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

// HasKind searches the kinds as bytes, which is many times as fast.
func (e *Edges) HasKind(kind EdgeKind) bool {
	return bytes.IndexByte(unsafe.Slice((*byte)(unsafe.SliceData(e.Kind)), len(e.Kind)), byte(kind)) >= 0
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
