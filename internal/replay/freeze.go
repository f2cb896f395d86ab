package replay

import (
	"iter"
	"maps"
	"slices"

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
		if m.system.taskOf[job] != noTask {
			b.add(job, inTheWay.Of(int(job)), idle[job])
		} else if m.system.RequestOf(job) != queueing.None {
			b.taskOf[job] = b.taskOf[table.Giver[job]] // a turn takes no time, so its giver stands for it
		}
	}
	return b.finish()
}

// Relax has two kinds of bound side by side. No order beats the jobs' own edges, with no waiting in any queue.
// And none beats the work on any host or pool, spread evenly over its units.
func (m *queued) Relax(limit Shares) *taskgraph.Types {
	g := m.types.Graph()
	b := m.newBuilder(m.leastUnexplained(), min(m.stretch, 1))
	loads := m.newLoads()
	atLimits := queueing.NewTimetable(m.system.Len())
	jobOf := m.system.byTask(g)
	for task := range g.Tasks() {
		job := jobOf[task]
		b.add(job, nil, m.launchDelayOf(job))

		atLimits.Finish[job] = m.system.ReadyTime(atLimits, job)
		for k, time := range m.heldWork(job) {
			atLimits.Finish[job] += time * (1 - limit[k])
			loads.add(job, k, time)
		}
		atLimits.Makespan = max(atLimits.Makespan, atLimits.Finish[job])
	}

	// A load that is shorter than the edges at their limits can never be the bound.
	for _, load := range loads.byStock {
		if load.total() > atLimits.Makespan {
			b.addBeside(load)
		}
	}
	return b.finish()
}

// leastUnexplained is the time that every prediction has on top of its order. A mean of several orders may have less.
func (m *queued) leastUnexplained() float64 {
	if m.chaos().Trials > 0 {
		return 0
	}
	return max(m.system.Unexplained, 0)
}

// launchDelayOf is 0 for a job that enters no queue.
func (m *queued) launchDelayOf(job int32) float64 {
	if m.system.DemandOf(job) == queueing.None {
		return 0
	}
	return m.system.Claims[job].LaunchDelay
}

// heldWork yields the time of each type in a job, without the fixed time that it does not spend on its cores.
func (m *queued) heldWork(job int32) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		unheld := queueing.UnheldTime(m.system.ClaimOf(job).Unheld)
		for _, piece := range m.workOf(job) {
			if !yield(piece.Type, unheld.TakeFrom(piece.Time, m.types.Function(piece.Type).Kind)) {
				return
			}
		}
	}
}

// load is the time of each type that falls to one unit of a host or pool. Few of the types occur in one.
type load map[int]float64

func (l load) types() []int { return slices.Sorted(maps.Keys(l)) }

func (l load) total() float64 {
	total := 0.0
	for _, k := range l.types() {
		total += l[k]
	}
	return total
}

// loads has one for each of a system's stocks, and then one for its workers.
type loads struct {
	system   *jobs
	graph    *taskgraph.Graph
	isWorker map[int]bool // by processor
	byStock  []load
}

func (m *queued) newLoads() *loads {
	l := &loads{system: m.system, graph: m.types.Graph(), isWorker: map[int]bool{}}
	for range len(m.system.Stocks) + 1 {
		l.byStock = append(l.byStock, load{})
	}
	for _, processor := range m.system.Workers {
		l.isWorker[int(processor)] = true
	}
	return l
}

func (l *loads) add(job int32, k int, time float64) {
	for _, need := range l.system.NeedsOf(job) {
		if need.Use == queueing.Holds {
			l.byStock[need.Pool][k] += time * float64(need.Amount) / float64(l.system.Stocks[need.Pool])
		}
	}
	if l.isWorker[l.graph.Processor(l.system.taskOf[job])] {
		l.byStock[len(l.system.Stocks)][k] += time / float64(len(l.isWorker))
	}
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

// addBeside adds a task that waits for no job.
func (b *builder) addBeside(l load) {
	b.begin()
	for _, k := range l.types() {
		b.spend(k, l[k])
	}
	b.work.EndTask()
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
