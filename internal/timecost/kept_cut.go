package timecost

import "github.com/pathtune/pathtune/internal/base/meter"

// In a wide strand every cut reaches nearly everywhere, but differs little from the one before. There it is cheaper to keep the cut,
// and move only the nodes that change sides: those between the branch that entered last and the one that leaves now.
// In a long strand those are most, so each strand begins with searches. Both numbers are judgements, and change only the speed.
const (
	// trialSearches is how many searches a strand is judged by.
	trialSearches = 32
	// wideShare is the part of its branches, as a divisor, that a strand's searches must look at on average.
	wideShare = 4
)

// keptCut is the cut of a wide strand. The visits of all its nodes stay valid, as if searched from its first and last node.
type keptCut struct {
	// shrunk is the sum of all steps. It is yet to be taken off the times on the side of the last node.
	shrunk ticks
	// rooms has, by branch from the strand's first, what shrunk is when that is tight.
	rooms tournament[ticks]
}

// isWide judges a strand by its latest searches.
func (t *strand) isWide() bool {
	if t.searches < trialSearches {
		return false
	}
	isWide := t.searchWork/t.searches >= int(t.end-t.first)/wideShare
	t.searches = 0
	t.searchWork = 0
	return isWide
}

// keepCut begins to keep a strand's cut, whose branch has just left the tree.
func (s *simplex) keepCut(t *strand) {
	t.kept = &keptCut{rooms: newTournament(int(t.end-t.first), endless)}
	first := s.branches[t.first].from
	last := s.branches[t.end-1].to
	s.visits[first] = visit{via: noBranch}
	s.visits[last] = visit{via: noBranch, side: 1}
	s.queue = append(s.queue[:0], first, last)
	s.spread()

	// So far the two sides have each their own zero.
	b := &s.branches[t.leaving.branch]
	length := ticks(t.leaving.direction) * (t.leaving.length - (s.visits[b.to].time - s.visits[b.from].time))
	for node := first; node <= last; node++ {
		s.visits[node].time += length * ticks(s.visits[node].side)
	}
	s.noteRooms(t)
}

// moveCut takes a kept cut from the branch that entered last to the one that has just left.
func (s *simplex) moveCut(t *strand) {
	t.kept.shrunk += t.entering.room
	entered := &s.branches[t.entering.branch]
	if t.leaving.branch == t.entering.branch {
		s.noteRoom(t, t.entering.branch)
		return
	}

	moved, other := entered.from, entered.to
	if s.visits[moved].side != s.visits[s.branches[t.leaving.branch].from].side {
		moved, other = other, moved
	}
	t.kept.rooms.set(t.entering.branch-t.first, endless)
	s.queue = s.queue[:0]
	s.reach(neighbour{node: moved, branch: t.entering.branch}, other)
	s.spread()
	s.noteRooms(t)
}

// noteRooms brings the branches of the nodes in the queue up to date.
func (s *simplex) noteRooms(t *strand) {
	for _, node := range s.queue {
		neighbours := s.neighboursOf(node)
		s.work += len(neighbours)
		for _, n := range neighbours {
			if !s.isInTree[n.branch] {
				s.noteRoom(t, n.branch)
			}
		}
	}
	meter.Add(len(s.queue))
}

func (s *simplex) noteRoom(t *strand, i int32) {
	room := endless
	b := &s.branches[i]
	if s.visits[b.from].side != s.visits[b.to].side {
		room = s.crossingOf(i).room
	}
	t.kept.rooms.set(i-t.first, room)
}

// tightestKept returns the branch with the least room in a kept cut.
func (s *simplex) tightestKept(t *strand) crossing {
	offset, _ := t.kept.rooms.least()
	c := s.crossingOf(t.first + offset)
	c.room -= t.kept.shrunk
	return c
}
