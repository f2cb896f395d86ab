package graph

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// Both sizes are judgements. They change the speed of a sweep, and the first also how its sums are rounded.
const (
	// sectionTasks is the least size of a section. So many tasks stay in the cache between a sweep and the walk back.
	sectionTasks = 1 << 12
	// parallelTasks is the size of graph below which starting goroutines costs more than it saves.
	parallelTasks = 1 << 17
)

// section is the tasks after one barrier, up to and including a later one. The makespan is the sum of the sections' lengths.
type section struct {
	after int32
	last  int32
}

func (s section) size() int { return int(s.last - s.after) }

// sections divides the graph. That depends on the graph alone, so that sums come out the same on any number of cores.
func (e *Edges) sections() []section {
	sink := e.Sink()

	// An edge with a delay may outlast a barrier that it bypasses, so such a graph stays whole.
	if e.Delay != nil {
		return []section{{after: Source, last: sink}}
	}

	var sections []section
	after := int32(Source)
	barriers := e.barriers
	for sink-after > sectionTasks {
		next, _ := slices.BinarySearch(barriers, after+sectionTasks)
		barriers = barriers[next:]
		if len(barriers) == 0 || barriers[0] == sink {
			break
		}
		sections = append(sections, section{after: after, last: barriers[0]})
		after = barriers[0]
	}
	return append(sections, section{after: after, last: sink})
}

// inParallel calls do for each index below count, on all cores if the graph is large.
// Unlike parallel.ForEach it starts no goroutine for each index, and none at all for a small graph.
func (e *Edges) inParallel(count int, do func(i int)) {
	var taken atomic.Int64
	takeUntilDone := func() {
		for {
			i := int(taken.Add(1)) - 1
			if i >= count {
				return
			}
			do(i)
		}
	}

	var others sync.WaitGroup
	if len(e.End) >= parallelTasks {
		for range min(count, runtime.GOMAXPROCS(0)) - 1 {
			others.Go(takeUntilDone)
		}
	}
	takeUntilDone()
	others.Wait()
}
