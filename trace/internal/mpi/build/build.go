package build

import (
	"cmp"
	"runtime"
	"strconv"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/mpi/match"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// Result is a run as a graph, which has a processor for each of its threads, in their order.
type Result struct {
	Graph *taskgraph.Graph
	// Farms is as in trace.Run.
	Farms [][]int
	// Queues is nil unless something else is dealt anew.
	Queues *queueing.Rules
	// DroppedEdges counts those that would have closed a cycle.
	DroppedEdges int
}

// fewestTasksToCollect is from how many tasks a collection of garbage pays. What comes after reading can then use the memory
// of the timelines, and need not touch fresh pages.
const fewestTasksToCollect = 1_000_000

// Graph builds the graph of a matched run. It uses up the run's waits, hubs and work.
func Graph(matched *match.Run) (*Result, error) {
	result, err := assemble(matched)
	if err != nil {
		return nil, err
	}

	matched.Waits = nil
	matched.Hubs = nil
	matched.HubInputs = nil
	matched.Plan.Uses = nil
	matched.Plan.Detached = nil
	for _, thread := range matched.Decoded.Threads {
		thread.Work = timeline.WorkLog{}
	}
	if result.Graph.Len() > fewestTasksToCollect {
		runtime.GC()
	}
	return result, nil
}

func assemble(matched *match.Run) (*Result, error) {
	size := sizeOf(matched)
	work := newWorkWriter(matched)

	batches := make(chan []int32, size.tasks/batchLength+1) // with room for all, so that ordering never waits
	order := newOrderer(matched, batches)
	go order.addAll(size)
	arrays := graph.Arrays{Work: work.addAll(size, batches)}
	arrays.Edges = order.edges
	arrays.Processors, arrays.Locations = processorsOf(matched.Decoded)

	built, err := graph.Assemble[taskgraph.Graph](work.calls.tree, arrays)
	if err != nil {
		return nil, err
	}
	return &Result{
		Graph:        built,
		Farms:        farmJobs(matched, order),
		Queues:       rulesOf(matched.Plan, order),
		DroppedEdges: order.droppedEdges,
	}, nil
}

// graphSize is the room to set aside, so that no array grows by copying.
type graphSize struct {
	tasks        int
	dependencies int
	pieces       int // of work
	hasBytes     bool
	hasDelays    bool
}

func sizeOf(matched *match.Run) graphSize {
	size := graphSize{tasks: len(matched.Hubs), dependencies: len(matched.HubInputs)}
	for i, thread := range matched.Decoded.Threads {
		waits := &matched.Waits[i]
		steps := len(waits.End)
		size.tasks += steps
		size.dependencies += len(waits.Causes)
		size.pieces += steps + thread.Work.SelfTimes() // a step has a residual too
		size.hasBytes = size.hasBytes || waits.Bytes != nil
		size.hasDelays = size.hasDelays || waits.Delays != nil
	}
	return size
}

// Need returns about how many bytes Graph takes, and the length of its longest array.
func Need(matched *match.Run) (bytes int64, longestArray int) {
	const (
		ofTask   = 17 // its processor, the ends of its edges and of its work, and its place in the order
		ofEdge   = 5  // its start and its kind
		ofPiece  = 12 // its key and its time
		ofNumber = 8
	)
	size := sizeOf(matched)
	edges := size.tasks + size.dependencies + len(matched.Decoded.Threads)
	bytes = int64(ofTask*size.tasks + ofEdge*edges + ofPiece*size.pieces)
	for _, hasNumbers := range []bool{size.hasBytes, size.hasDelays} {
		if hasNumbers {
			bytes += int64(ofNumber * edges)
		}
	}
	return bytes, max(edges, size.pieces)
}

// processorsOf names the threads: rank0, rank1, and then rank0:1, rank0:2, rank0:stream1 and so on.
func processorsOf(run *timeline.Run) (names []string, locations []graph.Location) {
	names = make([]string, len(run.Threads))
	locations = make([]graph.Location, len(run.Threads))
	for i, rank := range run.Ranks() {
		names[i] = cmp.Or(rank.Name, "rank"+strconv.Itoa(i))
		locations[i] = graph.Location{Kind: graph.Rank}
		for number, thread := range rank.Further {
			names[thread.Index] = names[i] + ":" + strconv.Itoa(number+1)
			locations[thread.Index] = graph.Location{Kind: graph.Thread, Parent: i}
		}
		for number, stream := range rank.Streams {
			names[stream.Index] = names[i] + ":" + cmp.Or(stream.Name, "stream"+strconv.Itoa(number+1))
			locations[stream.Index] = graph.Location{Kind: graph.Stream, Parent: i}
		}
	}
	return names, locations
}

// farmJobs returns the tasks that end in each phase's requests. Jobs are numbered without the graph's artificial source.
func farmJobs(matched *match.Run, order *orderer) (farms [][]int) {
	for _, requests := range matched.Farms.Phases {
		jobs := make([]int, len(requests))
		for i, request := range requests {
			jobs[i] = int(order.taskEndingAt(request)) - 1
		}
		farms = append(farms, jobs)
	}
	return farms
}
