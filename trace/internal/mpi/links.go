package mpi

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

// shortestWaitSeconds keeps chance from making a link: a call that waits for nobody takes a few microseconds,
// and what happens elsewhere within them is no cause of its return.
const shortestWaitSeconds = 10e-6

// link makes the return of a call depend on a point of another rank.
type link struct {
	call     uint32
	from     point
	evidence evidence
	time     int64 // of the point, which is far away in memory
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
	l.call, l.from.rank, l.from.call, l.evidence, l.time = call, from.rank, from.call, evidence, time
}

// mayBeSkew reports whether a call returned so shortly before the given time, and after so long, that it still waited for it.
func (r *run) mayBeSkew(call step, time int64) bool {
	const skewSeconds, lengthPerSkew = 100e-6, 10
	return time-call.exit <= min(r.ticks(skewSeconds), (call.exit-call.entry)/lengthPerSkew)
}

// holds judges a point at the given time, for a call that could have gone on at ready.
func (r *run) holds(evidence evidence, ready, time, exit int64) bool {
	return evidence < ifWaited || time-ready > r.shortestWait && (evidence == ifWaited || time-ready >= exit-time)
}

// settleRank completes one rank's links and finds its residuals. Of other ranks it reads only entries and channels.
func (r *run) settleRank(index int) {
	rank := r.ranks[index]
	room := <-r.spareRooms
	room.links.addAll(&rank.links)
	rank.links = room.links
	r.linkMessages(index)
	room.links.pages = rank.links.pages
	for _, t := range rank.withThreads() {
		room.byCall = t.groupLinksByCall(room.byCall)
		r.findResiduals(t, room.byCall)
		t.links = paged[link]{}
	}
	room.links.truncate(0)
	r.spareRooms <- room
}

// linkRoom is memory that the ranks take turns at.
type linkRoom struct {
	links  paged[link]
	byCall []uint32
}

// findResiduals drops the links that do not hold, and replaces each call's exit with the time that the rest leave unexplained.
func (r *run) findResiduals(rank *timeline, byCall []uint32) {
	sources := graph.Large[point](len(byCall))[:0]
	next, nextRun := uint32(0), 0
	for call, end := range rank.linkEnd {
		s := rank.steps.at(uint32(call))
		ready := s.entry
		for _, i := range byCall[next:end] {
			if l := rank.links.at(i); l.evidence < ifWaited {
				ready = max(ready, l.time)
			}
		}
		latest := ready
		for _, i := range byCall[next:end] {
			if l := rank.links.at(i); r.holds(l.evidence, ready, l.time, s.exit) {
				latest, sources = max(latest, l.time), append(sources, l.from)
			}
		}
		if len(rank.pollRuns) > nextRun && int(rank.pollRuns[nextRun].call) == call {
			rank.judgePollRun(&rank.pollRuns[nextRun], latest > s.entry)
			nextRun++
		}
		next, rank.linkEnd[call], s.exit = end, uint32(len(sources)), max(0, s.exit-latest)
	}
	rank.sources = sources
}

// groupLinksByCall orders the links' numbers by a counting sort, and sets linkEnd to match.
func (t *timeline) groupLinksByCall(room []uint32) []uint32 {
	ends := graph.Large[uint32](int(t.steps.size))
	for i := range t.links.size {
		ends[t.links.at(i).call]++
	}
	total := uint32(0)
	for call, count := range ends {
		ends[call] = total
		total += count
	}
	byCall := slices.Grow(room[:0], int(total))[:total]
	for i := range t.links.size {
		end := &ends[t.links.at(i).call]
		byCall[*end] = i
		*end++
	}
	t.linkEnd = ends
	return byCall
}
