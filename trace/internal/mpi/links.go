package mpi

import "github.com/pathtune/pathtune/internal/flat"

// shortestWaitSeconds keeps chance from making a link: a call that waits for nobody takes a few microseconds,
// and what happens elsewhere within them is no cause of its return.
const shortestWaitSeconds = 10e-6

// link makes the return of a call depend on a point of another rank.
type link struct {
	call     uint32
	from     point
	evidence evidence
}

// evidence is what the measured times must show for a link to hold.
type evidence uint8

const (
	certain        evidence = iota // MPI's rules demand it; times that disagree are a clock violation
	ifNearlyInTime                 // the call did not return before the point, or by so little that the clocks may be to blame
	ifInTime                       // the call did not return before the point
	ifWaited                       // and the point came clearly later than all else that the call depends on
	ifMainWait                     // and it explains most of the time that is otherwise unexplained
)

func (r *run) link(rank int32, call uint32, from point, evidence evidence) {
	timeline := r.ranks[rank]
	if call >= timeline.steps.size {
		at := r.locate(point{rank, call})
		timeline, call = r.ranks[at.rank], at.call
	}
	var time int64
	if from.rank != hubRank && from.call < r.ranks[from.rank].steps.size {
		time = r.ranks[from.rank].steps.at(from.call).entry
	} else {
		from = r.locate(from)
		time = r.timeOf(from)
	}
	if from.rank == timeline.index { // the thread's own order covers it
		return
	}
	s := timeline.steps.at(call)
	switch {
	case time > s.exit && (evidence == certain || evidence == ifNearlyInTime && r.mayBeSkew(*s, time)):
		timeline.violation(time - s.exit)
	case time > s.exit, !r.holds(evidence, s.entry, time, s.exit):
		return
	}
	l := timeline.links.push()
	l.call, l.from.rank, l.from.call, l.evidence = call, from.rank, from.call, evidence
}

// mayBeSkew reports whether a call returned so shortly before the given time, and after so long, that it still waited for it.
func (r *run) mayBeSkew(call step, time int64) bool {
	const skewSeconds, lengthPerSkew = 100e-6, 10
	return time-call.exit <= min(r.ticks(skewSeconds), (call.exit-call.entry)/lengthPerSkew)
}

// holds judges a point at the given time, for a call that could have gone on at ready.
func (r *run) holds(evidence evidence, ready, time, exit int64) bool {
	return evidence < ifWaited || time-ready > r.ticks(shortestWaitSeconds) && (evidence == ifWaited || time-ready >= exit-time)
}

// settleRank completes one rank's links and finds its residuals. Of other ranks it reads only entries and channels.
func (r *run) settleRank(index int) {
	rank := r.ranks[index]
	links := <-r.spareLinks // the ranks take turns at a few lists, which stay in the cache
	links.addAll(&rank.links)
	rank.links = *links
	r.linkMessages(index)
	evidences := rank.groupLinksByCall()
	*links, rank.links = paged[link]{pages: rank.links.pages}, paged[link]{}
	r.spareLinks <- links
	r.findResiduals(rank, evidences)
	for _, thread := range rank.threads {
		r.findResiduals(thread, thread.groupLinksByCall())
		thread.links = paged[link]{}
	}
}

// findResiduals drops the links that do not hold, and replaces each call's exit with the time that the rest leave unexplained.
func (r *run) findResiduals(rank *timeline, evidences []evidence) {
	next, kept, nextRun := uint32(0), uint32(0), 0
	for call := range rank.steps.size {
		s, end := rank.steps.at(call), rank.linkEnd[call]
		ready := s.entry
		for i := next; i < end; i++ {
			if evidences[i] < ifWaited {
				ready = max(ready, r.timeOf(rank.sources[i]))
			}
		}
		latest := ready
		for ; next < end; next++ {
			from := rank.sources[next]
			if evidences[next] >= ifWaited {
				if !r.holds(evidences[next], ready, r.timeOf(from), s.exit) {
					continue
				}
				latest = max(latest, r.timeOf(from))
			}
			rank.sources[kept] = from
			kept++
		}
		if len(rank.pollRuns) > nextRun && rank.pollRuns[nextRun].call == call {
			rank.judgePollRun(&rank.pollRuns[nextRun], latest > s.entry)
			nextRun++
		}
		rank.linkEnd[call], s.exit = kept, max(0, s.exit-latest)
	}
	rank.sources = rank.sources[:kept]
}

// groupLinksByCall moves the links into sources and linkEnd by a counting sort, and returns the evidence for each.
func (t *timeline) groupLinksByCall() []evidence {
	t.linkEnd = flat.Large[uint32](int(t.steps.size))
	for i := range t.links.size {
		t.linkEnd[t.links.at(i).call]++
	}
	total := uint32(0)
	for call, count := range t.linkEnd {
		t.linkEnd[call] = total
		total += count
	}
	t.sources = flat.Large[point](int(total))
	evidences := make([]evidence, total)
	for i := range t.links.size {
		l := t.links.at(i)
		t.sources[t.linkEnd[l.call]], evidences[t.linkEnd[l.call]] = l.from, l.evidence
		t.linkEnd[l.call]++
	}
	return evidences
}
