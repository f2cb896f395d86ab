package graph

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	sectionTasks  = 1 << 12 // at least; so many stay in the cache between a sweep and the walk back
	parallelTasks = 1 << 17 // below this, starting goroutines costs more than it saves
)

// section is the tasks after one barrier, up to and with a later one. A run's length is the sum of its sections'.
type section struct{ after, last int32 }

// sections depends on the graph alone, so that sums come out the same on any number of cores.
func (e *Edges) sections() (all []section) {
	after, rest := int32(0), e.barriers
	for e.Delay == nil && e.Sink()-after > sectionTasks { // an edge with a delay may outlast a barrier that it passes
		i, _ := slices.BinarySearch(rest, after+sectionTasks)
		if i == len(rest) || rest[i] == e.Sink() {
			break
		}
		all, after, rest = append(all, section{after, rest[i]}), rest[i], rest[i:]
	}
	return append(all, section{after, e.Sink()})
}

func (e *Edges) inParallel(count int, do func(i int)) {
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			do(i)
		}
	}
	var helpers sync.WaitGroup
	for i := 1; i < min(count, runtime.GOMAXPROCS(0)) && len(e.End) >= parallelTasks; i++ {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}
