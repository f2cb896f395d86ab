package advisor

import (
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/dispatch"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// regraph builds a graph of the jobs whose functions are the engine's types, so that a plan means the same on it.
type regraph struct {
	*workflowEngine
	calls    taskgraph.CallTree
	queueing int // a type
	edges    *graph.Edges
	work     *graph.Work
	task     []int32 // by job
}

func (d *workflowEngine) newRegraph() *regraph {
	r := &regraph{workflowEngine: d, calls: asFunctions(d.types), task: make([]int32, len(d.durations))}
	r.queueing = dispatch.QueueingSite(&r.calls)
	edges := graph.Of(d.types.Graph()).Edges
	r.edges, r.work = graph.NewEdges(0, len(r.task), len(edges.From)), graph.NewWork(len(r.calls.Sites), len(r.task), len(d.pieces))
	return r
}

// heldWork gives a job's work without the fixed time that it does not spend on its cores.
func (d *workflowEngine) heldWork(job int32, give func(k int, time float64)) {
	unheld := d.Claims[job].Unheld
	for _, piece := range d.workOf(int(job)) {
		if unheld > 0 && d.types.Function(piece.Type).Kind != taskgraph.Code {
			piece.Time, unheld = max(piece.Time-unheld, 0), max(unheld-piece.Time, 0)
		}
		give(piece.Type, piece.Time)
	}
}

func (r *regraph) spend(k int, time float64) {
	if time > 0 {
		r.work.Spend(graph.KeyOf(k), time)
	}
}

func (r *regraph) add(job int32, inTheWay []int32, queueing float64) {
	r.task[job] = r.edges.Begin(graph.NoProcessor)
	for _, all := range [...][]int32{r.Before.Of(int(job)), inTheWay} {
		for _, before := range all {
			r.edges.After(r.task[before])
		}
	}
	r.spend(r.queueing, queueing)
	r.heldWork(job, r.spend)
	r.work.EndTask()
}

func (r *regraph) finish() *taskgraph.Types {
	r.edges.Finish()
	r.work.EndTask()
	g, err := graph.Assemble[taskgraph.Graph](r.calls, graph.Arrays{Edges: r.edges, Work: r.work})
	if err != nil {
		panic(err) // only for billions of tasks, which no workflow's text can hold
	}
	return g.Types(taskgraph.ByFunction)
}

// ordered returns the unchanged tasks, fixed in the order that the engine gives the changed ones.
func (d *workflowEngine) ordered(changes []change) *taskgraph.Types {
	r, table := d.newRegraph(), d.deal(changes)
	inTheWay := dispatch.InTheWay(d.Place(table, dispatch.Loose), len(r.task))
	idle := d.Idleness(table, inTheWay)
	for _, job := range table.Order {
		r.add(job, inTheWay.Of(int(job)), idle[job])
	}
	return r.finish()
}

// relaxed returns a graph that no order can beat at any improvements: the dependencies alone, and beside them
// a task for each pool and quota, with its work spread evenly. Those that are shorter than the floor are left out.
func (d *workflowEngine) relaxed(limit []float64) *taskgraph.Types {
	r, g := d.newRegraph(), d.types.Graph()
	loads := make([]map[int]float64, len(d.Pools)+len(d.Quotas))
	finish, floor := make([]float64, len(r.task)), 0.0
	for t := range g.Tasks() {
		job := int32(g.Job(t))
		claim := d.Claims[job]
		r.add(job, nil, claim.Patience)
		for _, before := range d.Before.Of(int(job)) {
			finish[job] = max(finish[job], finish[before])
		}
		d.heldWork(job, func(k int, time float64) {
			if finish[job] += time * (1 - limit[k]); d.Held[job] > 0 {
				addLoad(&loads[claim.Pool], k, time*float64(d.Held[job])/float64(d.Pools[claim.Pool].Cores))
			}
			if d.Held[job] > 0 && claim.Quota != taskgraph.None {
				addLoad(&loads[len(d.Pools)+int(claim.Quota)], k, time/float64(d.Quotas[claim.Quota].Jobs))
			}
		})
		floor = max(floor, finish[job])
	}
	for _, load := range loads {
		r.addIfLonger(load, floor)
	}
	return r.finish()
}

func addLoad(load *map[int]float64, k int, time float64) {
	if *load == nil {
		*load = map[int]float64{}
	}
	(*load)[k] += time
}

func (r *regraph) addIfLonger(load map[int]float64, floor float64) {
	types, total := slices.Sorted(maps.Keys(load)), 0.0
	for _, k := range types {
		total += load[k]
	}
	if total > floor {
		r.edges.Begin(graph.NoProcessor)
		for _, k := range types {
			r.spend(k, load[k])
		}
		r.work.EndTask()
	}
}
