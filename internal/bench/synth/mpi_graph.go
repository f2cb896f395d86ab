package synth

import (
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
	calls := flatCalls(append(p.functions(),
		taskgraph.Function{Name: "MPI_Sendrecv", Kind: taskgraph.MPI},
		taskgraph.Function{Name: "MPI_Barrier", Kind: taskgraph.MPI},
	))

	tasks := m.Ranks*(m.Steps+1) + m.Steps/m.Barrier
	builder := &graphBuilder{
		program:  p,
		edges:    graph.NewEdges(m.Ranks, tasks, 2*tasks),
		work:     graph.NewWork(len(calls.Sites), tasks, (callsPerStep+1)*tasks),
		sendrecv: graph.KeyOf(m.Functions),
		barrier:  graph.KeyOf(m.Functions + 1),
		previous: make([]int32, m.Ranks),
		current:  make([]int32, m.Ranks),
	}
	for step := range m.Steps + 1 {
		builder.addStep(step)
	}
	builder.edges.Finish()
	builder.work.EndTask()

	return graph.Assemble[taskgraph.Graph](calls, graph.Arrays{
		Edges:      builder.edges,
		Work:       builder.work,
		Processors: numbered("rank", m.Ranks),
		Locations:  slices.Repeat([]graph.Location{{Kind: graph.Rank}}, m.Ranks),
	})
}

// graphBuilder makes a task for each rank and step. A task begins with the end of the previous step's MPI call.
type graphBuilder struct {
	program  *program
	edges    *graph.Edges
	work     *graph.Work
	sendrecv graph.Key
	barrier  graph.Key
	// The tasks of two steps, by rank
	previous []int32
	current  []int32
}

func (b *graphBuilder) addStep(step int) {
	followsBarrier := step > 0 && b.program.isBarrier(step-1)
	var barrierTask int32
	if followsBarrier {
		barrierTask = b.addBarrier()
	}

	for rank := range b.current {
		b.current[rank] = b.edges.Begin(int32(rank))
		switch {
		case followsBarrier:
			b.edges.After(barrierTask)
			b.work.Spend(b.barrier, latency/ticksPerSecond)
		case step > 0:
			if _, from := b.program.neighbours(rank, step-1); from != rank {
				b.edges.After(b.previous[from])
			}
			b.work.Spend(b.sendrecv, latency/ticksPerSecond)
		}

		for _, c := range b.program.calls(rank, step) {
			b.work.Spend(graph.KeyOf(c.function), float64(c.ticks)/ticksPerSecond)
		}
		b.work.EndTask()
	}
	b.previous, b.current = b.current, b.previous
}

// addBarrier adds a task without work that follows all ranks, so that a barrier needs edges in proportion to their number.
func (b *graphBuilder) addBarrier() int32 {
	task := b.edges.Begin(graph.NoProcessor)
	for _, arriving := range b.previous {
		b.edges.After(arriving)
	}
	b.work.EndTask()
	return task
}
