package decode

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// collectiveLog writes a thread's part in collectives into its timeline.
type collectiveLog struct {
	thread     *timeline.Thread
	comms      commCache
	eagerLimit uint64
	started    uint32

	// openUnrecorded has the non-blocking collectives without records that are under way, as indices into Unrecorded.
	openUnrecorded []int

	lastRoute  timeline.Route
	lastVolume *timeline.Volume
}

func (c *collectiveLog) start(call uint32) request {
	c.started++
	return request{kind: collectiveRequest, call: call, order: c.started - 1}
}

func (c *collectiveLog) complete(event *otf2.Event, started request, call uint32) {
	comm := c.comms.find(event.Comm)
	if comm == nil || started.kind != collectiveRequest {
		c.thread.Counts.LostCollectives++
		return
	}
	if comm.IsSelf() {
		return
	}

	part := timeline.Participation{
		Order:   started.order,
		Start:   started.call,
		Done:    call,
		Root:    c.rootOf(event, comm),
		Op:      event.Op,
		IsEmpty: event.Bytes == 0,
		IsLarge: event.Bytes > c.eagerLimit,
	}
	c.thread.Collectives[comm] = append(c.thread.Collectives[comm], part)
	c.addVolume(timeline.Route{Comm: comm, Op: part.Op, Root: part.Root}, event.Bytes)
}

func (c *collectiveLog) rootOf(event *otf2.Event, comm *catalog.Communicator) int32 {
	switch {
	case comm.IsInter() && event.Peer == otf2.RootIsCaller:
		return c.thread.Rank
	case comm.IsInter() && event.Peer == otf2.RootInThisGroup:
		return timeline.Bystander
	}
	return comm.WorldRank(c.thread.Rank, event.Peer)
}

func (c *collectiveLog) addVolume(route timeline.Route, size uint64) {
	if c.lastVolume == nil || route != c.lastRoute {
		if c.thread.Volumes[route] == nil {
			c.thread.Volumes[route] = &timeline.Volume{}
		}
		c.lastRoute = route
		c.lastVolume = c.thread.Volumes[route]
	}
	c.lastVolume.Count++
	c.lastVolume.Bytes += float64(size)
}

// addUnrecorded notes a collective call that had only Enter and Leave.
func (c *collectiveLog) addUnrecorded(function *catalog.Function, call uint32) {
	unrecorded := timeline.UnrecordedCollective{Function: function, Start: call, Done: call}
	if function.Class == catalog.NonBlockingCollective {
		unrecorded.Done = timeline.NoCall
		c.openUnrecorded = append(c.openUnrecorded, len(c.thread.Unrecorded))
	}
	c.thread.Unrecorded = append(c.thread.Unrecorded, unrecorded)
}

// completeUnrecorded ends so many of the oldest that are open.
func (c *collectiveLog) completeUnrecorded(count int, call uint32) {
	for _, i := range c.openUnrecorded[:count] {
		c.thread.Unrecorded[i].Done = call
	}
	c.openUnrecorded = c.openUnrecorded[count:]
}
