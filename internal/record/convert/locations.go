package convert

import (
	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/otf2"
)

// location is one location of the archive, which one thread after another may use.
//
// A program that starts a thread or process for each job would else have thousands of locations, each with too few samples.
// What shares a location is taken to run in order. So a new thread gets the location of one that its creator has waited for,
// which it follows in any case. Only where that leaves too many locations does it get any that is idle.
type location struct {
	id      uint64
	out     *otf2.EventWriter // nil if its file could not be made
	isTaken bool
	usage   accounting.Time

	now        uint64 // the time of the latest event
	context    uint32 // the context of the latest event
	lastCaller uint32 // the context from which the latest call was made
}

// mostLocations is how many a rank gets before unrelated threads share one. It is a judgement: past the threads that a node
// runs at once, and within the files that can be open.
const mostLocations = 512

func (r *rank) mainLocation() *location { return r.locations[0] }

// newLocation puts the rank into the low half of the id, so that the first location's id is the rank.
func (r *rank) newLocation() *location {
	id := r.number | uint64(len(r.locations))<<32
	out, err := r.out.Events(id)
	r.fail(err)

	added := &location{id: id, out: out, isTaken: true, context: otf2.Undefined, lastCaller: otf2.Undefined}
	r.locations = append(r.locations, added)
	return added
}

// anyLocation returns one for a thread that follows no other.
func (r *rank) anyLocation() *location {
	if len(r.locations) >= mostLocations {
		if idle := takeIdle(&r.idleLocations); idle != nil {
			return idle
		}
	}
	return r.newLocation()
}

// takeIdle takes the first location of a list that is not in use, or returns nil. It drops those that it passes.
func takeIdle(list *[]*location) *location {
	for len(*list) > 0 {
		first := (*list)[0]
		*list = (*list)[1:]
		if !first.isTaken {
			first.isTaken = true
			return first
		}
	}
	return nil
}
