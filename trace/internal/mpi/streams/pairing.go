package streams

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// pair gives each operation its launch.
func (p *process) pair(hasCorrelations bool) {
	if hasCorrelations {
		p.pairByTag()
	} else {
		p.pairByOrder()
	}
	for _, s := range p.streams {
		for _, op := range s.Operations {
			if op.Launch == timeline.NoLaunch {
				p.counts.WithoutLaunch++
			}
		}
	}
	if !hasCorrelations {
		p.dropUnlaunchedCopies()
	}
}

func (p *process) pairByTag() {
	byTag := make([]int32, 0, len(p.calls))
	for i, call := range p.calls {
		if call.Step != timeline.NoCall && call.Tag != 0 {
			byTag = append(byTag, int32(i))
		}
	}
	slices.SortFunc(byTag, func(a, b int32) int { return cmp.Compare(p.calls[a].Tag, p.calls[b].Tag) })

	hasTag := func(call int32, tag uint32) int { return cmp.Compare(p.calls[call].Tag, tag) }
	for _, s := range p.streams {
		for i := range s.Operations {
			op := &s.Operations[i]
			op.Launch = timeline.NoLaunch
			if at, isFound := slices.BinarySearchFunc(byTag, op.Tag, hasTag); isFound {
				op.Launch = byTag[at]
			}
		}
	}
}

// earlinessSeconds has by how much the GPU's clock is tried to be early. Up to 81 µs have been seen.
var earlinessSeconds = []float64{0, 20e-6, 50e-6, 100e-6, 200e-6, 500e-6, 2e-3, 10e-3}

// pairByOrder is for a trace without correlations. On one stream the k-th launch is the k-th kernel, unless records are lost.
// So it goes back from the end, and gives each operation the latest launch that fits and came before it. What "before" means
// depends on the GPU's clock, so it takes the least earliness with which the pairs make most sense.
func (p *process) pairByOrder() {
	var operations []operation
	for _, s := range p.streams {
		for i := range s.Operations {
			operations = append(operations, operation{s, i})
		}
	}
	slices.SortStableFunc(operations, func(a, b operation) int { return cmp.Compare(a.get().Start, b.get().Start) })

	var best int64
	fewestFaults := math.MaxInt
	for _, seconds := range earlinessSeconds {
		earliness := p.run.Catalog.Clock.Ticks(seconds)
		if faults := p.pairAssuming(earliness, operations); faults < fewestFaults {
			best = earliness
			fewestFaults = faults
		}
		if fewestFaults == 0 {
			break
		}
	}
	p.pairAssuming(best, operations)

	for _, call := range p.calls {
		if call.Kind == catalog.Launch {
			p.counts.LostKernels++
		}
	}
	for _, o := range operations {
		if o.get().Launch != timeline.NoLaunch && p.calls[o.get().Launch].Kind == catalog.Launch {
			p.counts.LostKernels--
		}
	}
}

// launchClass is equal for launches that could stand in each other's place.
type launchClass struct {
	isCopy    bool
	direction catalog.Direction
	stream    int32
	tag       uint32
}

// launches has the calls of one class, in their order.
type launches struct {
	calls []int32
	// skipTo leads from each position that is taken toward an earlier one that is free. It is -1 before the first.
	skipTo []int
}

// latestFree returns the position of the last call that is free and comes before another, or -1.
func (l *launches) latestFree(before int) int {
	first := sort.Search(len(l.calls), func(i int) bool { return int(l.calls[i]) >= before }) - 1
	free := first
	for free >= 0 && l.skipTo[free] != free {
		free = l.skipTo[free]
	}
	for at := first; at > free; {
		next := l.skipTo[at]
		l.skipTo[at] = free
		at = next
	}
	return free
}

func (p *process) launchesByClass() map[launchClass]*launches {
	byClass := map[launchClass]*launches{}
	for i, call := range p.calls {
		if !call.Kind.Launches() || call.Kind == catalog.Fill {
			continue
		}
		class := launchClass{isCopy: call.Kind != catalog.Launch, direction: call.Direction, stream: call.Stream, tag: call.Tag}
		if class.direction == catalog.WithinDevices || !class.isCopy {
			class.direction = catalog.AnyDirection
		}
		if byClass[class] == nil {
			byClass[class] = &launches{}
		}
		like := byClass[class]
		like.skipTo = append(like.skipTo, len(like.calls))
		like.calls = append(like.calls, int32(i))
	}
	return byClass
}

// classesOf returns those of the calls that may have launched an operation.
func classesOf(o operation) (classes []launchClass) {
	op := o.get()
	for _, direction := range slices.Compact([]catalog.Direction{op.Direction, catalog.AnyDirection}) {
		for _, tag := range slices.Compact([]uint32{op.Tag, 0}) {
			for _, stream := range []int32{o.stream.index, timeline.UnknownStream} {
				classes = append(classes, launchClass{op.Function.Role == graph.GPUCopy, direction, stream, tag})
			}
		}
	}
	return classes
}

// pairAssuming takes the operations in order of their start, and returns how many get no launch or one that makes no sense.
func (p *process) pairAssuming(earliness int64, operations []operation) (faults int) {
	byClass := p.launchesByClass()
	nextLaunch := slices.Repeat([]int{len(p.calls)}, len(p.streams)) // by stream

	for _, o := range slices.Backward(operations) {
		op := o.get()
		inTime := sort.Search(len(p.calls), func(i int) bool { return p.calls[i].Entry > op.Start+earliness })
		var chosen *launches
		position := -1
		for _, class := range classesOf(o) {
			if like := byClass[class]; like != nil {
				at := like.latestFree(min(inTime, nextLaunch[o.stream.index]))
				if at >= 0 && (chosen == nil || like.calls[at] > chosen.calls[position]) {
					chosen = like
					position = at
				}
			}
		}

		op.Launch = timeline.NoLaunch
		if chosen == nil || p.isTooLateFor(op, &p.calls[chosen.calls[position]]) {
			faults++
			continue
		}
		op.Launch = chosen.calls[position]
		chosen.skipTo[position] = position - 1
		nextLaunch[o.stream.index] = int(op.Launch)
	}
	for range p.outlastings() {
		faults++
	}
	return faults
}

// isTooLateFor reports whether a call had returned long before a copy, although it returns only with its data.
func (p *process) isTooLateFor(op *timeline.Operation, call *timeline.GPUCall) bool {
	return call.Kind == catalog.BlockingCopy && op.Direction == catalog.ToHost && op.End > call.Exit+p.mostSkew
}

// outlastings yields by how much each operation ends after a call that surely waited for it, where that is long.
func (p *process) outlastings() iter.Seq[int64] {
	hasOneStream := len(p.streams) == 1
	return func(yield func(int64) bool) {
		for _, s := range p.streams {
			wait := 0
			for _, op := range s.Operations {
				wait = max(wait, int(op.Launch))
				for wait < len(p.calls) && !p.calls[wait].Drains(s.index, hasOneStream) {
					wait++
				}
				isOutlasting := op.Launch != timeline.NoLaunch && wait < len(p.calls) && op.End > p.calls[wait].Exit+p.mostSkew
				if isOutlasting && !yield(op.End-p.calls[wait].Exit) {
					return
				}
			}
		}
	}
}

// dropUnlaunchedCopies leaves out those that a library made within its own call, as MPI does. Their time is that call's,
// and on their stream they would stay at their recorded time, whatever gets faster.
func (p *process) dropUnlaunchedCopies() {
	for _, s := range p.streams {
		s.Operations = slices.DeleteFunc(s.Operations, func(op timeline.Operation) bool {
			return op.Launch == timeline.NoLaunch && op.Function.Role == graph.GPUCopy
		})
	}
}
