package taskgraph

import (
	"iter"
	"strconv"
	"sync"

	"github.com/pathtune/pathtune/internal/graph"
)

// By says what one code change speeds up.
type By uint8

// The ways to divide work into types.
const (
	ByFunction   By = iota // a function, wherever it is called
	BySegment              // a function's i-th stretch between communication calls, named "f#i" from 1
	ByTask                 // the code of one task
	ByLine                 // a line of source with the library calls in it, named "file.c:12"
	ByLoop                 // an innermost loop, named "loop at file.c:10"; a function without any stays whole
	ByKernel               // a GPU's kernel or copy; all code on the host is fixed
	ByOperator             // PyTorch's innermost operator, with the kernels that it launches; other code on the host is fixed
	ByAnnotation           // the innermost stretch that the user has labelled, or a data loader, with all within it; the rest is fixed
)

// Types divides a graph's work into types, which are numbered from 0. Time that is not Code goes by function.
type Types struct {
	graph   *Graph
	by      By
	origins []typeOrigin // by type
	total   []float64    // by type
	lines   []linesType  // by type; nil except under ByLine and ByLoop

	// A sweep looks up each piece of work's scale by its key. BySegment and ByTask have keys of their own, which are the types,
	// and no typeOfKey. The others use the graph's own keys, so as not to copy an array as long as the trace,
	// and typeOfKey has their types.
	keys      []graph.Key // by work entry
	typeOfKey []int32

	merged func() mergedGraph // made at its first use
}

// typeOrigin says what a type is.
type typeOrigin struct {
	function int32 // for a task, the one with most of its time
	segment  int32 // from 1, or 0 if the type is no segment
	task     Task  // source if the type is no task
	isFixed  bool  // although its function is Code
}

// Types divides the graph's work.
func (g *Graph) Types(by By) *Types {
	ts := &Types{graph: g, by: by}
	ts.merged = sync.OnceValue(ts.merge)

	switch by {
	case BySegment:
		ts.divideBySegment()
	case ByTask:
		ts.divideByTask()
	case ByLine, ByLoop:
		ts.divideByLines(by)
	case ByKernel, ByOperator, ByAnnotation:
		ts.divideByRole(by)
	default:
		ts.divideByFunction()
	}
	ts.sumTotals()
	return ts
}

func (ts *Types) sumTotals() {
	work := ts.graph.work()
	ts.total = make([]float64, ts.Len())

	if ts.keysAreTypes() {
		for entry, time := range work.Time {
			ts.total[ts.keys[entry]] += time
		}
		return
	}
	for key, k := range ts.typeOfKey {
		ts.total[k] += work.Total[key]
	}
}

func (ts *Types) keysAreTypes() bool { return ts.typeOfKey == nil }

func (ts *Types) typeOfEntry(entry uint32) int {
	if ts.keysAreTypes() {
		return int(ts.keys[entry])
	}
	return int(ts.typeOfKey[ts.keys[entry]])
}

// work returns the graph's work with the keys of this division.
func (ts *Types) work() *graph.Work {
	work := *ts.graph.work()
	work.Key = ts.keys
	return &work
}

// Graph returns the graph whose work is divided.
func (ts *Types) Graph() *Graph { return ts.graph }

// By returns how it is divided.
func (ts *Types) By() By { return ts.by }

// Len returns the number of types, of every kind.
func (ts *Types) Len() int { return len(ts.origins) }

// Name returns the name of type k.
func (ts *Types) Name(k int) string {
	origin := ts.origins[k]
	switch {
	case origin.task != source:
		return ts.graph.ID(origin.task)
	case ts.lines != nil && ts.lines[k].name != "":
		return ts.lines[k].name
	case origin.segment > 0:
		return ts.Function(k).Name + "#" + strconv.Itoa(int(origin.segment))
	}
	return ts.Function(k).Name
}

// Function returns the function that type k is, or is part of. For a task it is the one with most of its time.
// For a line or a loop, its File and lines are narrowed to those. Code that the division leaves fixed has the kind Overhead.
func (ts *Types) Function(k int) Function {
	function := ts.graph.Calls().Functions[ts.origins[k].function]
	if ts.origins[k].isFixed {
		function.Kind = Overhead
	}
	if ts.lines != nil && ts.lines[k].first.IsKnown() {
		function.File = ts.lines[k].first.File
		function.Line = ts.lines[k].first.Number
		function.LastLine = ts.lines[k].last
	}
	return function
}

// Total returns the time of type k over all tasks.
func (ts *Types) Total(k int) float64 { return ts.total[k] }

// Work yields the type of each piece of t's work, with that work.
func (ts *Types) Work(t Task) iter.Seq2[int, Work] {
	return func(yield func(int, Work) bool) {
		entry, _ := ts.graph.work().Entries(int32(t))
		for work := range ts.graph.Work(t) {
			if !yield(ts.typeOfEntry(entry), work) {
				return
			}
			entry++
		}
	}
}
