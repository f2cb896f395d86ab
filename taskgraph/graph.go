package taskgraph

import (
	"errors"
	"iter"
	"math"
	"strconv"
	"sync"

	"github.com/pathtune/pathtune/internal/flat"
)

// Task is the position of a task in its Graph's topological order.
// The real tasks are 1 to Graph.Len(); an artificial source comes before them and an artificial sink after.
type Task int32

const source Task = 0

// Graph is a placed workload in the flat form that is swept.
// The tasks of one processor are chained by edges, and no delay counts between them.
type Graph struct {
	unchanged  func() *flat.Critical
	calls      CallTree
	processors []string

	edges *flat.Edges
	work  *flat.Work

	ids      []string // nil if tasks are named by processor and position
	jobs     []int    // by task, less 1; nil unless it was compiled
	position func() []int32
}

// Assemble is for this module, whose readers know a topological order. Other programs use Compile.
func Assemble(calls CallTree, processors []string, edges *flat.Edges, work *flat.Work) (*Graph, error) {
	if max(len(edges.Processor), len(edges.From), len(work.Key), 2*len(calls.Sites)) > math.MaxInt32 {
		return nil, errors.New("the graph is too large: the limit is 2,147,483,647 tasks, edges or pieces of work")
	}
	g := &Graph{calls: calls, processors: processors, edges: edges, work: work}
	g.position, g.unchanged = g.positionsOnce(), sync.OnceValue(g.sweepUnchanged)
	return g, nil
}

// Arrays is for this module. It returns what Assemble was given, which must not be changed.
func (g *Graph) Arrays() (*flat.Edges, *flat.Work) { return g.edges, g.work }

// Variant is for this module. It returns a graph of the same tasks with other calls, edges or work.
func (g *Graph) Variant(calls CallTree, edges *flat.Edges, work *flat.Work) *Graph {
	variant := *g
	variant.calls, variant.edges, variant.work = calls, edges, work
	variant.unchanged = sync.OnceValue(variant.sweepUnchanged)
	return &variant
}

// Edge is a dependency as seen from the task that waits.
type Edge struct {
	From  Task
	Delay float64
}

// Len returns the number of tasks, without the artificial source and sink.
func (g *Graph) Len() int { return len(g.edges.Processor) - 2 }

func (g *Graph) sink() Task { return Task(len(g.edges.Processor) - 1) }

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
	return g.edges.Dependencies, g.edges.OrderEdges
}

// Calls returns the functions and sites. The caller must not change them.
func (g *Graph) Calls() CallTree { return g.calls }

// Processors returns the processors' names. The caller must not change them.
func (g *Graph) Processors() []string { return g.processors }

// Processor returns the index of the processor that runs t, or None if t has one to itself.
func (g *Graph) Processor(t Task) int { return int(g.edges.Processor[t]) }

// Job returns the index of t among the jobs that were compiled, or else among those of Decompile.
func (g *Graph) Job(t Task) int {
	if g.jobs != nil {
		return g.jobs[t-1]
	}
	return int(t) - 1
}

// ID returns the name of t. Where the input gave none, it is the processor and the position there, as in "rank2.17",
// or "sync.4" for a task on no processor.
func (g *Graph) ID(t Task) string {
	if g.ids != nil {
		return g.ids[t]
	}
	prefix := "sync"
	if p := g.edges.Processor[t]; p != None {
		prefix = g.processors[p]
	}
	return prefix + "." + strconv.Itoa(int(g.position()[t]))
}

func (g *Graph) positionsOnce() func() []int32 {
	return sync.OnceValue(func() []int32 {
		positions := make([]int32, len(g.edges.Processor))
		counts := make([]int32, len(g.processors)+1)
		for t := range g.Tasks() {
			positions[t] = counts[g.edges.Processor[t]+1]
			counts[g.edges.Processor[t]+1]++
		}
		return positions
	})
}

// Work yields what t spends its time on.
func (g *Graph) Work(t Task) iter.Seq[Work] {
	return func(yield func(Work) bool) {
		for i := g.work.End[t-1]; i < g.work.End[t]; i++ {
			if !yield(Work{Site: flat.SiteOf(g.work.Key[i]), Time: g.work.Time[i], Resumed: isResumed(g.work.Key[i])}) {
				return
			}
		}
	}
}

// Edges yields the real tasks that t waits for, starting with the one before it on its processor.
func (g *Graph) Edges(t Task) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for i := g.edges.End[t-1]; i < g.edges.End[t]; i++ {
			if from := Task(g.edges.From[i]); from != source && !yield(Edge{From: from, Delay: g.edges.DelayOf(i)}) {
				return
			}
		}
	}
}
