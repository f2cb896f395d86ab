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
	calls      CallTree
	processors []string

	// Task t has the work entries from workEnd[t-1] up to workEnd[t], and its edges likewise.
	workEnd  []uint32
	workKey  []uint32
	workTime []float64
	keyTotal []float64
	edgeEnd  []uint32
	edgeFrom []int32
	delay    []float64 // by edge; nil if all are zero

	processor  []int32
	orderEdges int
	edges      int

	ids      []string // nil if tasks are named by processor and position
	position func() []int32
}

// Assemble is for this module's readers, which know a topological order. Other programs use Compile.
func Assemble(calls CallTree, processors []string, edges *flat.Edges, work *flat.Work) (*Graph, error) {
	edges.Finish()
	work.EndTask()
	if max(len(edges.Processor), len(edges.From), len(work.Key), 2*len(calls.Sites)) > math.MaxInt32 {
		return nil, errors.New("the graph is too large: the limit is 2,147,483,647 tasks, edges or pieces of work")
	}
	g := &Graph{
		calls: calls, processors: processors, workEnd: work.End, workKey: work.Key, workTime: work.Time, keyTotal: work.Total,
		edgeEnd: edges.End, edgeFrom: edges.From, delay: edges.Delay, processor: edges.Processor, orderEdges: edges.OrderEdges, edges: edges.Dependencies,
	}
	g.position = g.positionsOnce()
	return g, nil
}

// Edge is a dependency as seen from the task that waits.
type Edge struct {
	From  Task
	Delay float64
}

// Len returns the number of tasks, without the artificial source and sink.
func (g *Graph) Len() int { return len(g.processor) - 2 }

func (g *Graph) sink() Task { return Task(len(g.processor) - 1) }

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
func (g *Graph) EdgeCount() (dependencies, order int) { return g.edges, g.orderEdges }

// Calls returns the functions and sites. The caller must not change them.
func (g *Graph) Calls() CallTree { return g.calls }

// Processors returns the processors' names. The caller must not change them.
func (g *Graph) Processors() []string { return g.processors }

// Processor returns the index of the processor that runs t, or None if t has one to itself.
func (g *Graph) Processor(t Task) int { return int(g.processor[t]) }

// ID returns the name of t. Where the input gave none, it is the processor and the position there, as in "rank2.17",
// or "sync.4" for a task on no processor.
func (g *Graph) ID(t Task) string {
	if g.ids != nil {
		return g.ids[t]
	}
	prefix := "sync"
	if p := g.processor[t]; p != None {
		prefix = g.processors[p]
	}
	return prefix + "." + strconv.Itoa(int(g.position()[t]))
}

func (g *Graph) positionsOnce() func() []int32 {
	return sync.OnceValue(func() []int32 {
		positions := make([]int32, len(g.processor))
		counts := make([]int32, len(g.processors)+1)
		for t := range g.Tasks() {
			positions[t] = counts[g.processor[t]+1]
			counts[g.processor[t]+1]++
		}
		return positions
	})
}

// Work yields what t spends its time on.
func (g *Graph) Work(t Task) iter.Seq[Work] {
	return func(yield func(Work) bool) {
		for i := g.workEnd[t-1]; i < g.workEnd[t]; i++ {
			if !yield(Work{Site: siteOf(g.workKey[i]), Time: g.workTime[i], Resumed: isResumed(g.workKey[i])}) {
				return
			}
		}
	}
}

// Edges yields the real tasks that t waits for, starting with the one before it on its processor.
func (g *Graph) Edges(t Task) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for i := g.edgeEnd[t-1]; i < g.edgeEnd[t]; i++ {
			if from := Task(g.edgeFrom[i]); from != source && !yield(Edge{From: from, Delay: g.delayOf(i)}) {
				return
			}
		}
	}
}

func (g *Graph) delayOf(edge uint32) float64 {
	if g.delay == nil {
		return 0
	}
	return g.delay[edge]
}
