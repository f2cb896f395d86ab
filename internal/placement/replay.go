package placement

import (
	"cmp"
	"context"
	"math"
	"math/bits"

	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// replay plays the programs' graphs task by task, as a second opinion on the model. The tasks that run on a node at one
// time share its CPUs evenly, and messages queue for each line and hub. A program that ends begins again, so that the
// others never have the cluster to themselves.
type replay struct {
	*Cluster
	now       float64
	players   []*player
	cpus      []sharedCPUs
	busyUntil []float64 // by resource
	events    *priority.Queue[event]
	tasksLeft int // until no program begins again
}

// event is a task that is ready, or else a node whose first task may end.
type event struct {
	time         float64
	player, task int32
	version      uint32
}

const aNode = -1

// sharedCPUs runs on a clock that shows how much work each of its tasks has been given.
type sharedCPUs struct {
	running      *priority.Queue[event] // by that clock
	clock, since float64
	version      uint32
}

type player struct {
	edges      *graph.Edges
	successors graph.Groups // of edges
	to         []int32      // by edge
	work       []float64    // by task
	nodes      Placement
	// bytes is what one edge carries, by pair of ranks. The edges into a collective have -1 for its rank.
	bytes    map[[2]int32]float64
	crossing float64 // the latency of a collective

	missing []uint32
	ready   []float64
	first   float64 // when its first run ended, or 0
}

func byTime(a, b event) int {
	return cmp.Or(cmp.Compare(a.time, b.time), int(a.player-b.player), int(a.task-b.task))
}

// Replay returns how long each program's graph takes in a placement, or nil if the context ends first.
func (p *Problem) Replay(ctx context.Context, graphs []*taskgraph.Graph, placement Placement) []float64 {
	const mostRepeatedTasks = 5_000_000
	r := &replay{Cluster: p.Cluster, cpus: make([]sharedCPUs, len(p.Nodes)), busyUntil: make([]float64, len(p.capacity)), events: priority.NewQueue(byTime)}
	for i := range r.cpus {
		r.cpus[i].running = priority.NewQueue(byTime)
	}
	for i, nodes := range p.Split(placement) {
		r.players = append(r.players, p.newPlayer(graphs[i], p.Programs[i], nodes))
		r.begin(int32(i))
	}
	r.tasksLeft = mostRepeatedTasks
	for unfinished, steps := len(graphs), 0; unfinished > 0; steps++ {
		if steps%4096 == 0 && ctx.Err() != nil {
			return nil
		}
		e := r.events.Next()
		r.now = e.time
		if e = r.handle(e); e.player == aNode || e.task != r.players[e.player].edges.Sink() {
			continue
		}
		if player := r.players[e.player]; player.first == 0 {
			player.first, unfinished = r.now, unfinished-1
		}
		if r.tasksLeft > 0 {
			r.begin(e.player)
		}
	}
	times := make([]float64, len(graphs))
	for i, player := range r.players {
		times[i] = player.first
	}
	return times
}

func (p *Problem) newPlayer(g *taskgraph.Graph, program Program, nodes Placement) *player {
	edges := graph.Of(g).Edges
	tasks := len(edges.Processor)
	pl := &player{
		edges: edges, to: make([]int32, len(edges.From)), work: make([]float64, tasks), nodes: nodes, bytes: map[[2]int32]float64{},
		successors: graph.GroupBy(tasks, len(edges.From), func(i int) int { return int(edges.From[i]) }),
		missing:    make([]uint32, tasks), ready: make([]float64, tasks),
	}
	counts := map[[2]int32]float64{}
	for task := int32(1); int(task) < tasks; task++ {
		for edge := edges.End[task-1]; edge < edges.End[task]; edge++ {
			pl.to[edge] = task
			if pair := [2]int32{edges.Processor[edges.From[edge]], edges.Processor[task]}; pair[0] != pair[1] && task != edges.Sink() {
				counts[pair]++
			}
		}
	}
	for task := range g.Tasks() {
		pl.work[task] = loadOf(g, task)
	}
	// The graph does not say which edge is which message, so a pair's bytes are spread evenly over its edges.
	farthest, isUsed, used := 0.0, make([]bool, len(p.Nodes)), 0
	for _, t := range program.Traffic {
		pair := [2]int32{int32(t.From), int32(t.To)}
		if counts[pair] == 0 {
			pair[1] = graph.NoProcessor
		}
		if nodes[t.From] != nodes[t.To] && counts[pair] > 0 {
			_, latency, _ := p.between(nodes[t.From], nodes[t.To])
			pl.bytes[pair], farthest = pl.bytes[pair]+t.Bytes/counts[pair], max(farthest, latency)
		}
	}
	for _, node := range nodes {
		if !isUsed[node] {
			isUsed[node], used = true, used+1
		}
	}
	pl.crossing = farthest * float64(bits.Len(uint(used-1)))
	return pl
}

func (r *replay) begin(index int32) {
	pl := r.players[index]
	for task := 1; task < len(pl.missing); task++ {
		pl.missing[task], pl.ready[task] = pl.edges.End[task]-pl.edges.End[task-1], 0
	}
	r.tasksLeft -= len(pl.missing)
	r.events.Add(event{time: r.now, player: index})
}

// handle returns the task that ended, or an event of a node if none did.
func (r *replay) handle(e event) event {
	if e.player == aNode {
		cpus := &r.cpus[e.task]
		if e.version != cpus.version {
			return e
		}
		r.advance(e.task)
		ended := cpus.running.Next()
		r.forecast(e.task)
		e = ended
	} else if pl := r.players[e.player]; pl.work[e.task] > 0 && pl.edges.Processor[e.task] != graph.NoProcessor {
		node := pl.nodes[pl.edges.Processor[e.task]]
		r.advance(node)
		r.cpus[node].running.Add(event{time: r.cpus[node].clock + pl.work[e.task], player: e.player, task: e.task})
		r.forecast(node)
		return event{player: aNode}
	}
	r.release(e)
	return e
}

func (r *replay) speedOfEach(node int32) float64 {
	return r.Nodes[node].Speed * min(1, float64(r.Nodes[node].CPUs)/float64(r.cpus[node].running.Len()))
}

func (r *replay) advance(node int32) {
	cpus := &r.cpus[node]
	cpus.clock, cpus.since = cpus.clock+(r.now-cpus.since)*r.speedOfEach(node), r.now
}

func (r *replay) forecast(node int32) {
	cpus := &r.cpus[node]
	if cpus.version++; cpus.running.Len() > 0 {
		r.events.Add(event{r.now + max(0, cpus.running.First().time-cpus.clock)/r.speedOfEach(node), aNode, node, cpus.version})
	}
}

func (r *replay) release(ended event) {
	pl := r.players[ended.player]
	from := pl.edges.Processor[ended.task]
	for _, edge := range pl.successors.Of(int(ended.task)) {
		task := pl.to[edge]
		to, arrival := pl.edges.Processor[task], r.now
		switch {
		case from == graph.NoProcessor || task == pl.edges.Sink():
		case to == graph.NoProcessor:
			arrival = r.queue(r.outOf(pl.nodes[from]), pl.bytes[[2]int32{from, to}]) + pl.crossing
		case pl.nodes[from] != pl.nodes[to]:
			arrival = r.send(pl.nodes[from], pl.nodes[to], pl.bytes[[2]int32{from, to}])
		}
		pl.ready[task] = max(pl.ready[task], arrival+pl.edges.DelayOf(uint32(edge)))
		if pl.missing[task]--; pl.missing[task] == 0 {
			r.events.Add(event{time: pl.ready[task], player: ended.player, task: task})
		}
	}
}

// queue returns when some bytes have passed a resource.
func (r *replay) queue(resource int, bytes float64) float64 {
	if bytes == 0 {
		return r.now
	}
	r.busyUntil[resource] = math.Max(r.now, r.busyUntil[resource]) + bytes/r.capacity[resource]
	return r.busyUntil[resource]
}

func (r *replay) send(from, to int32, bytes float64) float64 {
	route, latency, _ := r.between(from, to)
	passed := max(r.queue(r.outOf(from), bytes), r.queue(r.into(to), bytes))
	for _, resource := range route.resources {
		passed = max(passed, r.queue(int(resource), bytes))
	}
	return passed + latency
}
