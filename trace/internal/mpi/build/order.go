package build

import (
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/match"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// batchLength is how many tasks are handed to the other goroutine at once, which makes the handing cost nothing.
const batchLength = 1 << 14

// droppedThread is the Thread of a cause that would have closed a cycle.
const droppedThread = match.HubThread - 1

// orderer adds tasks to the graph on demand, by a depth-first search. A thread runs on until it needs a point that has not been
// reached, and then that point's thread runs until it is. A demand on a thread that is itself held up is a cycle.
type orderer struct {
	edges *graph.Edges
	// These three become the side columns of the edges.
	kinds  []graph.EdgeKind
	bytes  []float64
	delays []float64
	clock  catalog.Clock

	threads      []threadProgress
	hubs         []hubProgress
	hubInputs    []timeline.Point
	demands      []timeline.Point // a stack
	droppedEdges int

	// batches gets the processor of each task. announced counts the tasks that it has got, with the artificial source.
	batches   chan<- []int32
	announced int
}

type threadProgress struct {
	// added counts the tasks so far.
	added uint32
	// The next task waits for the causes from firstCause up to endCause. Those before nextCause are in the graph.
	firstCause, nextCause, endCause uint32
	isHeldUp                        bool

	// tasks takes the place of match.Waits.End, to save memory. Below added it has the graph's number for each task.
	tasks  []uint32
	causes []timeline.Point
	kinds  []graph.EdgeKind
	bytes  []float64
	delays []int64
}

type hubProgress struct {
	// The hub waits for the inputs from first up to end. Those before next are in the graph.
	first, next, end uint32
	task             int32 // 0 until it is added
	kind             graph.EdgeKind
	isHeldUp         bool
}

func newOrderer(matched *match.Run, batches chan<- []int32) *orderer {
	o := &orderer{
		threads:   make([]threadProgress, len(matched.Waits)),
		hubs:      make([]hubProgress, len(matched.Hubs)),
		hubInputs: matched.HubInputs,
		batches:   batches,
		announced: 1,
		clock:     matched.Decoded.Catalog.Clock,
	}
	for i, waits := range matched.Waits {
		o.threads[i] = threadProgress{tasks: waits.End, causes: waits.Causes, kinds: waits.Kinds, bytes: waits.Bytes, delays: waits.Delays}
	}
	for i, hub := range matched.Hubs {
		o.hubs[i] = hubProgress{first: hub.First, next: hub.First, end: hub.End, kind: hub.Kind}
	}
	return o
}

// addAll closes the batches once the edges are complete.
func (o *orderer) addAll(size graphSize) {
	defer close(o.batches)
	o.edges = graph.NewEdges(len(o.threads), size.tasks, size.dependencies)

	// The side columns are written in place, since Edges.Describe would cost a call for each edge.
	// Beside its dependencies a task has at most one edge, from the task before it or from the source.
	room := size.tasks + size.dependencies + len(o.threads)
	o.kinds = graph.Large[graph.EdgeKind](room)
	if size.hasBytes {
		o.bytes = graph.Large[float64](room)
	}
	if size.hasDelays {
		o.delays = graph.Large[float64](room)
	}

	for i := range o.threads {
		lastCall := uint32(len(o.threads[i].tasks) - 1)
		o.reach(timeline.Point{Thread: int32(i), Call: lastCall})
	}
	o.batches <- o.edges.Processor[o.announced:]

	if o.edges.Dependencies > 0 {
		o.edges.Kind = o.kinds[:len(o.edges.From)]
	}
	if size.hasBytes {
		o.edges.Bytes = o.bytes[:len(o.edges.From)]
	}
	if size.hasDelays {
		o.edges.Delay = o.delays[:len(o.edges.From)]
	}
	o.edges.Finish()
}

// reach adds the task that ends at a point, and first all that it waits for.
func (o *orderer) reach(target timeline.Point) {
	o.demands = append(o.demands, target)
	for len(o.demands) > 0 {
		top := len(o.demands) - 1
		demand := o.demands[top]
		var missing *timeline.Point
		if demand.Thread == match.HubThread {
			missing = o.advanceHub(&o.hubs[demand.Call])
		} else {
			missing = o.advanceThread(demand)
		}
		*o.isHeldUp(demand) = missing != nil

		switch {
		case missing == nil:
			o.demands = o.demands[:top]
		case *o.isHeldUp(*missing):
			missing.Thread = droppedThread
			o.droppedEdges++
		default:
			o.demands = append(o.demands, *missing)
		}
	}
}

// advanceHub adds a hub, or returns an input that it lacks.
func (o *orderer) advanceHub(hub *hubProgress) *timeline.Point {
	for ; hub.next < hub.end; hub.next++ {
		if input := &o.hubInputs[hub.next]; !o.isReached(*input) {
			return input
		}
	}
	hub.task = o.beginTask(graph.NoProcessor)
	for _, input := range o.hubInputs[hub.first:hub.end] {
		if input.Thread != droppedThread {
			o.kinds[len(o.edges.From)] = hub.kind
			o.edges.After(o.taskEndingAt(input))
		}
	}
	return nil
}

// advanceThread adds a thread's tasks up to the target, or returns a cause that it lacks.
func (o *orderer) advanceThread(target timeline.Point) *timeline.Point {
	thread := &o.threads[target.Thread]
	for ; thread.added <= target.Call; thread.added++ {
		for ; thread.nextCause < thread.endCause; thread.nextCause++ {
			if cause := &thread.causes[thread.nextCause]; !o.isReached(*cause) {
				return cause
			}
		}

		task := o.beginTask(target.Thread)
		for i := thread.firstCause; i < thread.endCause; i++ {
			cause := thread.causes[i]
			if cause.Thread == droppedThread {
				continue
			}
			edge := len(o.edges.From)
			o.edges.After(o.taskEndingAt(cause))
			o.kinds[edge] = thread.kinds[i]
			if thread.bytes != nil {
				o.bytes[edge] = thread.bytes[i]
			}
			if thread.delays != nil {
				o.delays[edge] = o.clock.Seconds(thread.delays[i])
			}
		}

		// The next task waits for the causes of the call that ends this one.
		thread.firstCause = thread.endCause
		thread.endCause = thread.tasks[thread.added]
		thread.tasks[thread.added] = uint32(task)
	}
	return nil
}

func (o *orderer) beginTask(processor int32) int32 {
	if len(o.edges.Processor)-o.announced == batchLength {
		o.batches <- o.edges.Processor[o.announced:]
		o.announced += batchLength
	}
	return o.edges.Begin(processor)
}

// taskEndingAt returns the graph's number for the task that ends at a point, which must have been reached.
func (o *orderer) taskEndingAt(point timeline.Point) int32 {
	if point.Thread == match.HubThread {
		return o.hubs[point.Call].task
	}
	return int32(o.threads[point.Thread].tasks[point.Call])
}

func (o *orderer) isReached(point timeline.Point) bool {
	if point.Thread >= 0 {
		return point.Call < o.threads[point.Thread].added
	}
	return point.Thread == droppedThread || o.hubs[point.Call].task != 0
}

func (o *orderer) isHeldUp(point timeline.Point) *bool {
	if point.Thread == match.HubThread {
		return &o.hubs[point.Call].isHeldUp
	}
	return &o.threads[point.Thread].isHeldUp
}
