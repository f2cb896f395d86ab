package pools

import (
	"maps"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
)

// doubtSharedWait notes threads that wait at one place and then work, some more often than others.
func (p *process) doubtSharedWait(_ *mutex, o *operation) {
	p.doubtUneven(o.sections, "they take turns at a condition variable in no known pattern")
}

// doubtMailboxes notes threads that run the same code on a queue each, where one thread gives some of them more than others.
// It may be picking whichever is idle.
func (p *process) doubtMailboxes() {
	byPlace := map[uint32][]*operation{}
	var places []uint32
	for _, m := range p.mutexes {
		for _, o := range m.operations {
			if !o.mayWait || len(countsOf(o.sections)) > 1 {
				continue
			}
			if byPlace[o.place] == nil {
				places = append(places, o.place)
			}
			byPlace[o.place] = append(byPlace[o.place], o)
		}
	}
	for _, place := range places {
		var waits []*section
		for _, o := range byPlace[place] {
			waits = append(waits, o.sections...)
		}
		if haveOneGiver(byPlace[place]) {
			p.doubtUneven(waits, "one thread hands each its own jobs, and perhaps to whichever is idle")
		}
	}
}

// haveOneGiver reports whether the same code wakes all of some operations.
func haveOneGiver(waiters []*operation) bool {
	woken := map[uint32]int{} // by place
	for _, waiter := range waiters {
		for _, o := range waiter.mutex.operations {
			if o.isPerObject && o.mayWake(waiter) && len(o.sections) >= fewestTakes {
				woken[o.place]++
			}
		}
	}
	return slices.Contains(slices.Collect(maps.Values(woken)), len(waiters))
}

func (p *process) doubtUneven(waits []*section, reason string) {
	stints := stintsByThread(waits)
	if len(stints) < 2 || isEven(waits) || p.dealt.overlapAny(stints) || !p.plan.IsNoteworthy(p.sizesOf(stints).total) {
		return
	}
	isSame := func(doubt dealing.Doubt) bool { return slices.Equal(doubt.Threads, threadsOf(stints)) }
	if !slices.ContainsFunc(p.plan.Doubts, isSame) && p.worksLike(stints[0], sectionsIn(stints[1:])) {
		p.plan.Unrecognised(threadsOf(stints), reason)
	}
}
