package verify

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/taskgraph"
)

// notCode is the number of every function that is not code.
const notCode = 0

// functionNumbers gives functions of code the same numbers in two runs, from 1 on.
type functionNumbers map[string]int

func (numbers functionNumbers) bySite(calls taskgraph.CallTree) []int {
	bySite := make([]int, len(calls.Sites))
	for site := range calls.Sites {
		if f := calls.FunctionAt(site); f.Kind == taskgraph.Code {
			name := naming.WithoutLine(f.Name)
			numbers[name] = cmp.Or(numbers[name], len(numbers)+1)
			bySite[site] = numbers[name]
		}
	}
	return bySite
}

// cell is one function on one processor.
type cell struct{ processor, function int }

func compareCells(a, b cell) int { return cmp.Or(a.processor-b.processor, a.function-b.function) }

func timesByCell(g *taskgraph.Graph, functionAt []int) map[cell]float64 {
	times := map[cell]float64{}
	for task := range g.Tasks() {
		for work := range g.Work(task) {
			if function := functionAt[work.Site]; function != notCode && work.Time > 0 {
				times[cell{processor: g.Processor(task), function: function}] += work.Time
			}
		}
	}
	return times
}

// replayByProcessor returns the makespan of the run before, with each function on each processor given the time that it
// has there after. A processor's new functions stretch all its others.
func replayByProcessor(graphBefore, graphAfter *taskgraph.Graph) float64 {
	numbers := functionNumbers{}
	functionAt := numbers.bySite(graphBefore.Calls())
	before := timesByCell(graphBefore, functionAt)
	after := timesByCell(graphAfter, numbers.bySite(graphAfter.Calls()))

	inAll := map[int]float64{} // by processor
	inOldFunctions := map[int]float64{}
	for _, c := range slices.SortedFunc(maps.Keys(after), compareCells) {
		inAll[c.processor] += after[c]
		if before[c] > 0 {
			inOldFunctions[c.processor] += after[c]
		}
	}

	work := graph.Of(graphBefore).Work
	times := slices.Clone(work.Time)
	for task := range graphBefore.Tasks() {
		p := graphBefore.Processor(task)
		stretch := numeric.Ratio(inAll[p], inOldFunctions[p])
		for entry := work.End[task-1]; entry < work.End[task]; entry++ {
			c := cell{processor: p, function: functionAt[work.Key[entry].Site()]}
			if c.function != notCode {
				times[entry] *= numeric.Ratio(after[c], before[c]) * stretch
			}
		}
	}
	return transform.WithTimes(graphBefore, graph.Of(graphBefore).Edges, times).Makespan()
}
