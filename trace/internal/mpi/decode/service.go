package decode

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// After its last message a server goes on with other code, and no call lies between the two. That message may not be the last
// in a faster run, so the task is cut in two, by the call paths that have served earlier messages:
//
//	recorded:  Recv  merge  Recv  merge  solve  Bcast
//	decoded:   Recv  merge  Recv  merge | solve  Bcast

// shortestServiceSeconds spares a step where it would change nothing. It is a judgement: a few times what a message takes.
const shortestServiceSeconds = 20e-6

// serviceTracker learns which sites serve a message: those between one chosen receive and the next, unless the thread turns
// to another rank or to a collective in between.
type serviceTracker struct {
	shortestTicks int64

	isActive bool
	// isLeaving is set from the record that shows the service to be over, until the step that ends its last task.
	isLeaving bool
	// These are of the message in hand, as its record gives them.
	peer, tag uint32
	site      timeline.SiteID
	hasPosted bool

	familiar map[timeline.SiteID]bool
	// tried has the sites since the message in hand.
	tried map[timeline.SiteID]bool
}

// noteReceive is told of each that completes.
func (s *serviceTracker) noteReceive(event *otf2.Event, site timeline.SiteID, isChosen bool) {
	if !isChosen {
		s.isActive = s.isActive && event.Peer == s.peer
		return
	}
	s.end()
	if s.familiar == nil {
		s.familiar = map[timeline.SiteID]bool{}
		s.tried = map[timeline.SiteID]bool{}
	}
	clear(s.tried)
	s.isActive = true
	s.isLeaving = false
	s.hasPosted = false
	s.peer = event.Peer
	s.tag = event.Tag
	s.site = site
}

// notePosting lets a service post one receive, in place of the one that it has used up. Several begin another round.
func (s *serviceTracker) notePosting() {
	s.isActive = s.isActive && !s.hasPosted
	s.hasPosted = true
}

// end is for a message that has been served, with nothing else since.
func (s *serviceTracker) end() {
	if s.isActive {
		for site := range s.tried {
			s.familiar[site] = true
		}
	}
	s.isActive = false
}

// noteRecord is told of each but those of receives, before its call becomes a step.
func (s *serviceTracker) noteRecord(event *otf2.Event) {
	switch event.Kind {
	case otf2.Send, otf2.Isend:
		s.isLeaving = s.isLeaving || event.Peer != s.peer
	case otf2.CollectiveRequest, otf2.CollectiveEnd, otf2.CollectiveComplete:
		s.isLeaving = true
	}
}

// awaitTag is for a wildcard receive that takes only that tag. Another than before belongs to another part of the program.
func (s *serviceTracker) awaitTag(tag uint32) {
	s.isLeaving = s.isLeaving || tag != s.tag
}

func (s *serviceTracker) noteStep(work *timeline.SelfTimeByPath, call timeline.SiteID) {
	for _, entry := range work.Times {
		s.tried[timeline.SiteID(entry.Key.Site())] = true
	}
	s.tried[call] = true
	s.isActive = !s.isLeaving
}

// cutOffService gives the familiar work of the task in hand a step of its own, if the call that ends the task is not familiar.
func (b *taskBuilder) cutOffService(entry int64, call timeline.SiteID) {
	s := &b.service
	if s.familiar[call] && !s.isLeaving {
		return
	}
	var served, other []timeline.SelfTime
	for _, piece := range b.work.Times {
		if s.familiar[timeline.SiteID(piece.Key.Site())] {
			served = append(served, piece)
		} else {
			other = append(other, piece)
		}
	}
	if timeline.TicksOf(served) < s.shortestTicks {
		return
	}

	b.thread.Service.Ends = append(b.thread.Service.Ends, b.thread.Steps())
	b.work.Replace(served)
	b.addStep(&b.work, entry-timeline.TicksOf(other), s.site)
	b.work.Replace(other)
}
