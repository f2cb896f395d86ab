package pools

import (
	"cmp"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// stint is the sections in which one worker asks for job after job. After the last it goes on with its own code.
type stint []*section

func (s stint) thread() int32  { return s[0].ask.Thread }
func (s stint) last() *section { return s[len(s)-1] }

// split cuts one thread's sections into stints.
func split(sections []*section, endsBetween func(last, next *section) bool) (stints []stint) {
	begin := 0
	for i := range sections {
		if i == len(sections)-1 || endsBetween(sections[i], sections[i+1]) {
			stints = append(stints, sections[begin:i+1])
			begin = i + 1
		}
	}
	return stints
}

// stintsByThread makes one stint of all sections of each thread.
func stintsByThread(sections []*section) (stints []stint) {
	for _, own := range byThread(sections) {
		slices.SortFunc(own, func(a, b *section) int { return byCall(a.ask, b.ask) })
		stints = append(stints, own)
	}
	return stints
}

func sectionsIn(stints []stint) []*section { return slices.Concat(stints...) }

func threadsOf(stints []stint) (threads []int32) {
	for _, s := range stints {
		threads = append(threads, s.thread())
	}
	slices.Sort(threads)
	return slices.Compact(threads)
}

// spans has some stretches of each thread, by their first and last call. They are in order, and do not overlap.
type spans map[int32][][2]uint32

func spansOf(stints []stint) spans {
	all := spans{}
	for _, s := range stints {
		all.add(s[0].ask, s.last().ask)
	}
	return all
}

func (s spans) add(first, last timeline.Point) {
	known := s[first.Thread]
	index, _ := slices.BinarySearchFunc(known, first.Call, func(span [2]uint32, call uint32) int { return cmp.Compare(span[0], call) })
	s[first.Thread] = slices.Insert(known, index, [2]uint32{first.Call, last.Call})
}

// overlap reports whether any of them has a call from first to last.
func (s spans) overlap(first, last timeline.Point) bool {
	known := s[first.Thread]
	index := sort.Search(len(known), func(i int) bool { return known[i][1] >= first.Call })
	return index < len(known) && known[index][0] <= last.Call
}

func (s spans) overlapAny(stints []stint) bool {
	return slices.ContainsFunc(stints, func(asks stint) bool { return s.overlap(asks[0].ask, asks.last().ask) })
}

// shortestJob is the time in seconds below which code before or after a loop tells nothing, since a thread takes as long
// to start or to end.
const shortestJob = 200e-6

// jobSizes is what the jobs of some stints are like.
type jobSizes struct {
	total int64
	// smallest is the least time that looks like one more job: half of the lower quartile. It is a judgement.
	smallest int64
	// areTiny is set if most are below shortestJob.
	areTiny bool
}

func (p *process) sizesOf(stints []stint) jobSizes {
	var sizes jobSizes
	var each []int64
	for _, asks := range stints {
		for i, next := range asks[1:] {
			ticks := p.run.Entry(next.ask) - p.run.Exit(asks[i].grant)
			sizes.total += ticks
			each = append(each, ticks/int64(max(asks[i].count, 1)))
		}
	}
	if len(each) == 0 {
		return sizes
	}
	slices.Sort(each)
	shortest := p.run.Catalog.Clock.Ticks(shortestJob)
	sizes.smallest = max(each[len(each)/4]/2, shortest)
	sizes.areTiny = each[len(each)/2] < shortest
	return sizes
}

// pauses has the calls of each thread at which a loop may begin or end, in order.
type pauses map[int32][]uint32

// pausesOf returns the barriers, and the calls that start or join threads.
func pausesOf(threads []*timeline.Thread) pauses {
	all := pauses{}
	for _, thread := range threads {
		meetings := &thread.Meetings
		var calls []uint32
		for _, barriers := range meetings.Barriers {
			calls = append(calls, barriers...)
		}
		for _, team := range slices.Concat(meetings.Forks, meetings.Memberships) {
			calls = append(calls, team.First, team.Last)
		}
		for _, life := range slices.Concat(meetings.Creates, meetings.Begins, meetings.Ends, meetings.Joins) {
			calls = append(calls, life.Call)
		}
		all[thread.Index] = calls
	}
	for _, wake := range timeline.WakesOf(threads) {
		for _, call := range append(wake.Woken, wake.Call) {
			if wake.IsBarrier {
				all[call.Thread] = append(all[call.Thread], call.Call)
			}
		}
	}
	all.sort()
	return all
}

func (p pauses) sort() {
	for _, calls := range p {
		slices.Sort(calls)
	}
}

// around returns the nearest of a thread's pauses before a call and after it. Either may be timeline.NoCall.
func (p pauses) around(call timeline.Point) (before, after uint32) {
	calls := p[call.Thread]
	index, _ := slices.BinarySearch(calls, call.Call)
	before, after = timeline.NoCall, timeline.NoCall
	if index > 0 {
		before = calls[index-1]
	}
	if index < len(calls) {
		after = calls[index]
	}
	return before, after
}

func (p pauses) lieBetween(last, next *section) bool {
	_, after := p.around(last.leave)
	return after < next.ask.Call
}

// ticksAfter returns how long a thread went on after a section, for each section that this stands for.
func (p *process) ticksAfter(s *section, known pauses) int64 {
	if s.isEndless {
		return 0
	}
	thread := p.run.Threads[s.ask.Thread]
	until := thread.End()
	if _, after := known.around(s.leave); after != timeline.NoCall {
		until = thread.Entry(after)
	}
	return (until - p.run.Exit(s.leave)) / int64(max(s.count, 1))
}
