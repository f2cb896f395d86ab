package taskgraph

import (
	"iter"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/graph"
)

// Task is the position of a task in its Graph's topological order.
// The real tasks are 1 to Graph.Len(); an artificial source comes before them and an artificial sink after.
type Task int32

const source Task = graph.Source

// Graph is a placed workload in the flat form that is swept.
// The tasks of one processor are chained by edges, and no delay counts between them.
type Graph struct {
	body //nolint:unused // package hidden reaches it through an interface
}

// body holds the arrays, where other packages of the module can reach them, and no other module can.
type body = hidden.Part[graph.Body[CallTree]] //nolint:unused // see Graph

func (g *Graph) edges() *graph.Edges { return hidden.Of(g).Edges }
func (g *Graph) work() *graph.Work   { return hidden.Of(g).Work }

// Edge is a dependency as seen from the task that waits.
type Edge struct {
	From  Task
	Delay float64
}

// Len returns the number of tasks, without the artificial source and sink.
func (g *Graph) Len() int { return len(g.edges().Processor) - 2 }

func (g *Graph) sink() Task { return Task(len(g.edges().Processor) - 1) }

// Tasks yields the tasks in topological order.
func (g *Graph) Tasks() iter.Seq[Task] {
	return func(yield func(Task) bool) {
		for t := source + 1; t < g.sink(); t++ {
			if !yield(t) {
				return
			}
		}
	}
}

// EdgeCount returns the number of dependencies, and of the edges that only keep each processor's order.
func (g *Graph) EdgeCount() (dependencies, order int) {
	return g.edges().Dependencies, g.edges().OrderEdges
}

// Calls returns the functions and sites. The caller must not change them.
func (g *Graph) Calls() CallTree { return hidden.Of(g).Calls }

// Processors returns the processors' names. The caller must not change them.
func (g *Graph) Processors() []string { return hidden.Of(g).Processors }

// Processor returns the index of the processor that runs t, or None if t has one to itself.
func (g *Graph) Processor(t Task) int { return int(g.edges().Processor[t]) }

// Job returns the index of t among the jobs that were compiled, or else among those of Decompile.
func (g *Graph) Job(t Task) int {
	if jobs := hidden.Of(g).Jobs; jobs != nil {
		return jobs[t-1]
	}
	return decompiledJob(t)
}

// ID returns the name of t. Where the input gave none, it is the processor and the position there, as in "rank2.17",
// or "sync.4" for a task on no processor.
func (g *Graph) ID(t Task) string {
	if ids := hidden.Of(g).IDs; ids != nil {
		return ids[t]
	}

	prefix := "sync"
	if processor := g.Processor(t); processor != None {
		prefix = g.Processors()[processor]
	}
	return prefix + "." + strconv.Itoa(hidden.Of(g).Position(int32(t)))
}

// Work yields what t spends its time on.
func (g *Graph) Work(t Task) iter.Seq[Work] {
	return func(yield func(Work) bool) {
		work := g.work()
		for entry, end := work.Entries(int32(t)); entry < end; entry++ {
			key := work.Key[entry]
			if !yield(Work{Site: key.Site(), Time: work.Time[entry], Resumed: key.IsResumed()}) {
				return
			}
		}
	}
}

// Edges yields the real tasks that t waits for, starting with the one before it on its processor.
func (g *Graph) Edges(t Task) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		edges := g.edges()
		for edge, end := edges.Into(int32(t)); edge < end; edge++ {
			from := Task(edges.From[edge])
			if from != source && !yield(Edge{From: from, Delay: edges.DelayOf(edge)}) {
				return
			}
		}
	}
}
