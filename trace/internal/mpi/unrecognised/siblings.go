package unrecognised

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/stretch"
	"github.com/pathtune/pathtune/taskgraph"
)

// load is what one thread does in a stretch.
type load struct {
	thread     int32
	total      float64
	byFunction map[int]float64
	byRoot     map[int]float64
}

// root returns the one with most of the thread's time.
func (l *load) root() int {
	roots := slices.Sorted(maps.Keys(l.byRoot))
	return slices.MaxFunc(roots, func(a, b int) int { return cmp.Compare(l.byRoot[a], l.byRoot[b]) })
}

// rootsBySite takes the first function on each path that a thread runs itself. Without call paths, the outermost one is
// all that is known.
func (s *search) rootsBySite() []int {
	roots := slices.Repeat([]int{taskgraph.None}, len(s.calls.Sites))
	for index, site := range s.calls.Sites {
		switch {
		case site.Caller != taskgraph.None && roots[site.Caller] != taskgraph.None:
			roots[index] = roots[site.Caller]
		case s.run.LacksCallPaths || s.Paths().IsThreadsOwn[index]:
			roots[index] = s.Paths().First[index]
		}
	}
	return roots
}

// endingTogether returns each set of siblings that has evened out its work, in enough of the run.
func (s *search) endingTogether(threads []int32) (groups []rundata.Unrecognised) {
	serial := s.SerialAmong(threads)
	timeByRoot := map[int]float64{}
	threadsByRoot := map[int][]int32{}
	for standsFor, found := range sampleOf(s.Among(threads), s.run.Graph.Makespan()) {
		for root, siblings := range s.siblingsIn(found, serial) {
			if !s.haveEvenedOut(siblings) || s.leavesOneAtWork(found, siblings) {
				continue
			}
			timeByRoot[root] += standsFor * siblings[0].total
			for _, sibling := range siblings {
				threadsByRoot[root] = append(threadsByRoot[root], sibling.thread)
			}
		}
	}

	for _, root := range slices.Sorted(maps.Keys(timeByRoot)) {
		if timeByRoot[root] >= noteworthyShare*s.run.Graph.Makespan() {
			const reason = "they end together although their mixes of functions differ"
			groups = append(groups, rundata.Unrecognised{Processors: append(threadsByRoot[root], threads[0]), Reason: reason})
		}
	}
	return groups
}

// leavesOneAtWork reports whether some threads end with a stretch while another goes on for long. The stretch is then only
// over because that one meets the first thread after each job, as when it reports its progress.
func (s *search) leavesOneAtWork(found stretch.Stretch, siblings []*load) bool {
	var ends []float64
	for _, own := range siblings {
		if graph.Of(s.run.Graph).Locations[own.thread].Kind != graph.Rank {
			ends = append(ends, s.EndOf(own.thread))
		}
	}
	margin := mostUnevenness * siblings[0].total
	return slices.Min(ends) < found.End+margin && slices.Max(ends) > found.End+2*margin
}

// mostExamined is about how many stretches of a rank are looked into. So many tell a share of its time to two points.
const mostExamined = 500

// sampleOf yields the stretches that lie at even steps of their time, each with how many like it it stands for.
func sampleOf(stretches []stretch.Stretch, makespan float64) iter.Seq2[float64, stretch.Stretch] {
	step := makespan / mostExamined
	return func(yield func(float64, stretch.Stretch) bool) {
		passed := 0.0
		for _, found := range stretches {
			passed += found.Length()
			if passed < step {
				continue
			}
			if !yield(passed/found.Length(), found) {
				return
			}
			passed = 0
		}
	}
}

// leastHelp is the share of a worker's load that a first thread must have, to be one of them. It is a judgement.
const leastHelp = 0.5

// siblingsIn returns the loads of the threads that run one function, by that function's site. The first thread has other
// callers, so it is a sibling of all if it does enough dealt work.
func (s *search) siblingsIn(found stretch.Stretch, serial stretch.Serial) map[int][]*load {
	siblings := map[int][]*load{}
	var first *load
	for _, own := range s.loadsIn(found, serial) {
		if graph.Of(s.run.Graph).Locations[own.thread].Kind == graph.Rank {
			first = own
		} else if root := own.root(); root != taskgraph.None {
			siblings[root] = append(siblings[root], own)
		}
	}
	for root, loads := range siblings {
		if first != nil && first.total >= leastHelp*loads[0].total {
			siblings[root] = append(loads, first)
		}
	}
	return siblings
}

// loadsIn has them in the order of the threads, without serial work.
func (s *search) loadsIn(found stretch.Stretch, serial stretch.Serial) []*load {
	byThread := map[int32]*load{}
	for _, task := range found.Tasks {
		thread := int32(s.run.Graph.Processor(task))
		for work := range s.run.Graph.Work(task) {
			if s.Paths().Activity[work.Site] != stretch.Working || serial.Has(task, work.Site) {
				continue
			}
			own := byThread[thread]
			if own == nil {
				own = &load{thread: thread, byFunction: map[int]float64{}, byRoot: map[int]float64{}}
				byThread[thread] = own
			}
			own.total += work.Time
			own.byRoot[s.rootOf[work.Site]] += work.Time
			if function := s.calls.Sites[work.Site].Function; s.calls.Functions[function].Kind == taskgraph.Code {
				own.byFunction[function] += work.Time
			}
		}
	}
	return slices.SortedFunc(maps.Values(byThread), func(a, b *load) int { return cmp.Compare(a.thread, b.thread) })
}
