package replay

import (
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// Freeze has each job wait for its own edges, and for the jobs that had or gave what it took.
func (m *queued) Freeze(x Shares) *taskgraph.Types {
	makespan := m.Makespan(x)
	table := m.play(x)
	if !table.IsComplete() {
		return m.types
	}

	inTheWay := m.system.InTheWay(table)
	idle := m.system.IdleTimes(table, inTheWay)
	b := m.newBuilder(m.fitTo(makespan, table))
	for _, job := range table.Order {
		isTurn := m.system.RequestOf(job) != queueing.None
		waitsOnlyForGiver := isTurn && table.Giver[job] != queueing.None && m.system.ReadyTime(table, job) == 0
		if m.system.taskOf[job] != noTask || isTurn && !waitsOnlyForGiver {
			b.add(job, inTheWay.Of(int(job)), idle[job])
		} else if isTurn {
			b.taskOf[job] = b.taskOf[table.Giver[job]] // a turn takes no time, so its giver stands for it
		}
	}
	return b.finish()
}

// builder makes a graph of the jobs whose functions are the model's types, so that a plan means the same on it.
type builder struct {
	model    *queued
	stretch  float64
	calls    taskgraph.CallTree
	queueing int // the type of a launch delay
	edges    *graph.Edges
	work     *graph.Work
	taskOf   []int32 // by job: its task in the new graph, or 0
	leader   int32   // the task of unexplained time that all others follow, or 0
}

func (m *queued) newBuilder(lead, stretch float64) *builder {
	b := &builder{model: m, stretch: stretch, calls: asFunctions(m.types), taskOf: make([]int32, m.system.Len())}
	b.queueing = queueing.SiteIn(&b.calls)
	b.edges = graph.NewEdges(0, m.system.Len(), len(m.system.Edges))
	b.work = graph.NewWork(len(b.calls.Sites), m.system.Len(), len(m.pieces))
	if lead > 0 {
		b.leader = b.edges.Begin(graph.NoProcessor)
		b.work.Spend(graph.KeyOf(b.queueing), lead)
		b.work.EndTask()
	}
	return b
}

// begin starts the next task.
func (b *builder) begin() int32 {
	task := b.edges.Begin(graph.NoProcessor)
	if b.leader != 0 {
		b.edges.After(b.leader)
	}
	return task
}

// asFunctions returns calls with a function and a site for each type.
func asFunctions(types *taskgraph.Types) taskgraph.CallTree {
	var calls taskgraph.CallTree
	for k := range types.Len() {
		function := types.Function(k)
		function.Name = types.Name(k)
		calls.Functions = append(calls.Functions, function)
		calls.Sites = append(calls.Sites, taskgraph.Site{Function: k, Caller: taskgraph.None})
	}
	return calls
}

// add makes a job the next task. It waits for some further jobs, and begins with some time of queueing.
func (b *builder) add(job int32, inTheWay []int32, queueing float64) {
	b.taskOf[job] = b.begin()
	for edge := range b.model.system.EdgesInto(job) {
		if from := b.taskOf[edge.From]; from != 0 {
			b.edges.AfterDelay(from, edge.Delay*b.stretch)
		}
	}
	for _, other := range inTheWay {
		b.edges.After(b.taskOf[other])
	}

	b.spend(b.queueing, queueing)
	for k, time := range b.model.heldWork(job) {
		b.spend(k, time)
	}
	b.work.EndTask()
}

// addLoad adds a task that waits for one job, or for queueing.None.
func (b *builder) addLoad(l load, after int32) int32 {
	task := b.begin()
	if after != queueing.None {
		b.edges.After(b.taskOf[after])
	}
	for _, k := range l.types() {
		b.spend(k, l[k])
	}
	b.work.EndTask()
	return task
}

func (b *builder) spend(k int, time float64) {
	if time > 0 {
		b.work.Spend(graph.KeyOf(k), time*b.stretch)
	}
}

func (b *builder) finish() *taskgraph.Types {
	b.edges.Finish()
	b.work.EndTask()
	g, err := graph.Assemble[taskgraph.Graph](b.calls, graph.Arrays{Edges: b.edges, Work: b.work})
	if err != nil {
		panic(err) // only for billions of tasks, and the run's own graph has about as many
	}
	return g.Types(taskgraph.ByFunction)
}
