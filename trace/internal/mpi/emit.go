package mpi

import (
	"strconv"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// emitter adds tasks to the graph on demand: a rank runs on until it needs a point that has not been reached,
// and then that point's rank runs until it is. A demand on a rank that is itself held up is a cycle.
type emitter struct {
	*run
	edges    *graph.Edges
	order    chan<- []int32 // the processors of the tasks emitted, in batches
	sent     int
	lanes    []lane
	hubTasks []int32
	hubNext  []int // by hub: how many inputs are known to be in the graph
	hubHeld  []bool
	demands  []point
}

// lane is the progress of one rank.
type lane struct {
	emitted   uint32 // the tasks so far; linkEnd, once used, holds the graph's number for each
	firstLink uint32 // of the next task
	endLink   uint32
	nextLink  uint32 // the first whose point may not be in the graph yet
	held      bool
}

// dropped replaces a point that would close a cycle.
var dropped = point{rank: -2}

// emit orders the tasks and adds their edges, while a second goroutine follows with their work.
func (r *run) emit() (*taskgraph.Graph, error) {
	calls := newCallTreeBuilder()
	names, readers := make([]string, len(r.ranks)), make([]workReader, len(r.ranks))
	locations := make([]graph.Location, len(r.ranks))
	tasks, dependencies, entries := len(r.hubs), len(r.hubInputs), 0
	for i, rank := range r.ranks {
		if readers[i] = r.newWorkReader(rank, &calls); i < r.processes {
			names[i] = "rank" + strconv.Itoa(i)
			locations[i] = graph.Location{Kind: graph.Rank}
			for number, thread := range rank.threads {
				names[thread.index] = names[i] + ":" + strconv.Itoa(number+1)
				locations[thread.index] = graph.Location{Kind: graph.Thread, Parent: i}
			}
		}
		tasks += int(rank.steps.size)
		dependencies += len(rank.sources)
		entries += int(rank.steps.size) + rank.work.entries
	}
	order := make(chan []int32, tasks/orderBatch+1)
	e := &emitter{
		run: r, order: order, sent: 1, lanes: make([]lane, len(r.ranks)),
		hubTasks: make([]int32, len(r.hubs)), hubNext: make([]int, len(r.hubs)), hubHeld: make([]bool, len(r.hubs)),
	}
	go func() {
		defer close(order)
		e.edges = graph.NewEdges(len(r.ranks), tasks, dependencies)
		for i, rank := range r.ranks {
			e.reach(point{int32(i), rank.steps.size - 1})
		}
		order <- e.edges.Processor[e.sent:]
	}()
	work := graph.NewWork(len(calls.tree.Sites), tasks, entries)
	for batch := range order {
		for _, rank := range batch {
			if rank != graph.NoProcessor {
				readers[rank].copyTask(work, r.ticksPerSecond)
			}
			work.EndTask()
		}
	}
	e.edges.Finish()
	work.EndTask()
	return graph.Assemble[taskgraph.Graph](calls.tree, graph.Arrays{Edges: e.edges, Work: work, Processors: names, Locations: locations})
}

const orderBatch = 1 << 14

func (e *emitter) begin(processor int32) int32 {
	if len(e.edges.Processor)-e.sent == orderBatch {
		e.order <- e.edges.Processor[e.sent:]
		e.sent += orderBatch
	}
	return e.edges.Begin(processor)
}

func (e *emitter) reach(target point) {
	e.demands = append(e.demands, target)
	for len(e.demands) > 0 {
		demand := e.demands[len(e.demands)-1]
		var missing *point
		if demand.rank == hubRank {
			missing = e.advanceHub(demand.call)
		} else {
			missing = e.advanceRank(demand)
		}
		*e.held(demand) = missing != nil
		switch {
		case missing == nil:
			e.demands = e.demands[:len(e.demands)-1]
		case *e.held(*missing):
			*missing = dropped
			e.cycles++
		default:
			e.demands = append(e.demands, *missing)
		}
	}
}

func (e *emitter) held(p point) *bool {
	if p.rank == hubRank {
		return &e.hubHeld[p.call]
	}
	return &e.lanes[p.rank].held
}

func (e *emitter) isReached(p point) bool {
	if p.rank >= 0 {
		return p.call < e.lanes[p.rank].emitted
	}
	return p == dropped || e.hubTasks[p.call] != 0
}

func (e *emitter) after(points []point) {
	for _, p := range points {
		if p.rank >= 0 {
			e.edges.After(int32(e.ranks[p.rank].linkEnd[p.call]))
		} else if p != dropped {
			e.edges.After(e.hubTasks[p.call])
		}
	}
}

// advanceHub emits a hub, or returns an input that it lacks.
func (e *emitter) advanceHub(index uint32) *point {
	inputs := e.hubInputs[e.hubs[index].first:e.hubs[index].last]
	for next := &e.hubNext[index]; *next < len(inputs); *next++ {
		if !e.isReached(inputs[*next]) {
			return &inputs[*next]
		}
	}
	e.hubTasks[index] = e.begin(graph.NoProcessor)
	e.after(inputs)
	return nil
}

// advanceRank emits a rank's tasks up to the target, or returns a point that it lacks.
func (e *emitter) advanceRank(target point) *point {
	rank, lane := e.ranks[target.rank], &e.lanes[target.rank]
	for ; lane.emitted <= target.call; lane.emitted++ {
		for ; lane.nextLink < lane.endLink; lane.nextLink++ {
			if !e.isReached(rank.sources[lane.nextLink]) {
				return &rank.sources[lane.nextLink]
			}
		}
		task := e.begin(target.rank)
		e.after(rank.sources[lane.firstLink:lane.endLink])
		lane.firstLink, lane.endLink, rank.linkEnd[lane.emitted] = lane.endLink, rank.linkEnd[lane.emitted], uint32(task)
	}
	return nil
}
