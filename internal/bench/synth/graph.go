package synth

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// flatCalls makes a call tree in which function i is called at site i, by nobody.
func flatCalls(functions []taskgraph.Function) taskgraph.CallTree {
	calls := taskgraph.CallTree{Functions: functions}
	for f := range functions {
		calls.Sites = append(calls.Sites, taskgraph.Site{Function: f, Caller: taskgraph.None})
	}
	return calls
}

func numbered(prefix string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = prefix + strconv.Itoa(i)
	}
	return names
}

// Graph returns, in seconds, the graph that reading the run's archive gives, without its call paths.
func (m MPI) Graph() (*taskgraph.Graph, error) {
	if err := m.Check(); err != nil {
		return nil, err
	}
	p := newProgram(m)
	sendrecv, barrier := m.Functions, m.Functions+1
	calls := flatCalls(append(p.functions(), taskgraph.Function{Name: "MPI_Sendrecv", Kind: taskgraph.MPI}, taskgraph.Function{Name: "MPI_Barrier", Kind: taskgraph.MPI}))
	tasks := m.Ranks*(m.Steps+1) + m.Steps/m.Barrier
	edges, work := graph.NewEdges(m.Ranks, tasks, 2*tasks), graph.NewWork(len(calls.Sites), tasks, (callsPerStep+1)*tasks)
	before, now := make([]int32, m.Ranks), make([]int32, m.Ranks)
	for step := range m.Steps + 1 {
		hub, call := int32(0), sendrecv
		if step > 0 && p.isBarrier(step-1) {
			hub, call = edges.Begin(graph.NoProcessor), barrier
			for _, task := range before {
				edges.After(task)
			}
			work.EndTask()
		}
		for rank := range now {
			if now[rank] = edges.Begin(int32(rank)); step > 0 {
				if _, from := p.neighbours(rank, step-1); hub != 0 {
					edges.After(hub)
				} else if from != rank {
					edges.After(before[from])
				}
				work.Spend(graph.KeyOf(call), latency/ticksPerSecond)
			}
			for _, c := range p.calls(rank, step) {
				work.Spend(graph.KeyOf(c.function), float64(c.ticks)/ticksPerSecond)
			}
			work.EndTask()
		}
		before, now = now, before
	}
	edges.Finish()
	work.EndTask()
	locations := slices.Repeat([]graph.Location{{Kind: graph.Rank}}, m.Ranks)
	return graph.Assemble[taskgraph.Graph](calls, graph.Arrays{Edges: edges, Work: work, Processors: numbered("rank", m.Ranks), Locations: locations})
}

// Workflow makes a random workflow of 6 to 15 stages with one to three types each. A task needs up to three of the two stages
// before its own, and runs on the one of 4 to 16 processors that is free first.
func Workflow(seed uint64) (*taskgraph.Graph, error) {
	random := rand.New(rand.NewPCG(seed, 2))
	var w taskgraph.Workload
	var functions []taskgraph.Function
	var placement taskgraph.Placement
	for _, name := range numbered("p", 4+random.IntN(13)) {
		placement.Processors = append(placement.Processors, taskgraph.Processor{Name: name})
	}
	free := make([]float64, len(placement.Processors))
	var finish []float64
	twoBack, oneBack := 0, 0
	for range 6 + random.IntN(10) {
		first := len(w.Jobs)
		for range 1 + random.IntN(3) {
			site, cost := len(functions), math.Exp(random.NormFloat64()/2)
			functions = append(functions, taskgraph.Function{Name: FunctionName(site)})
			for range 1 << random.IntN(5) {
				job, time, p := len(w.Jobs), cost*(0.8+0.4*random.Float64()), slices.Index(free, slices.Min(free))
				for range min(first-twoBack, 1+random.IntN(3)) {
					from := twoBack + random.IntN(first-twoBack)
					w.Dependencies, free[p] = append(w.Dependencies, taskgraph.Dependency{From: from, To: job}), max(free[p], finish[from])
				}
				free[p] += time
				w.Jobs = append(w.Jobs, taskgraph.Job{ID: "t" + strconv.Itoa(job), Work: []taskgraph.Work{{Site: site, Time: time}}})
				finish, placement.Processors[p].Jobs = append(finish, free[p]), append(placement.Processors[p].Jobs, job)
			}
		}
		twoBack, oneBack = oneBack, first
	}
	w.Calls = flatCalls(functions)
	return taskgraph.Compile(&w, placement)
}
