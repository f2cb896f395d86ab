package mpi

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
)

// channelKey is the envelope of a message, as seen from one of its ends.
type channelKey struct {
	peer int32
	comm uint32
	tag  uint32
}

// channel holds the sends in the order of their start, and the receives in the order of their posting.
type channel struct {
	key                    channelKey
	sends                  paged[send]
	receives               paged[receive]
	unsorted, hasCancelled bool
	bytes                  uint64 // sent
}

type send struct {
	start, done uint32
	mode        sendMode
}

type sendMode uint8

const (
	eager      sendMode = iota // waits for the receiver only if it is seen to
	rendezvous                 // synchronous, or too large to be eager
	buffered
	cancelled
)

type receive struct {
	order        uint32
	posted, done uint32
}

// communication is the decoder's state for messages and collectives.
type communication struct {
	requests       requestTable
	nextOrder      uint32
	firstOrder     uint32 // once it is merged with other threads
	orphans        []orphan
	lastComm       *communicator
	lastCollective collectiveKey
	lastVolume     *volume
	recent         [32]recentChannel // direct-mapped, in front of timeline.channels
	openProbes     []uint32
	probesUsed     int
	openUnrecorded []int // non-blocking collectives without records, by index into timeline.unrecorded
}

func (d *decoder) startCommunication() {
	d.channels, d.probes, d.collectives = map[channelKey]*channel{}, map[uint32]uint32{}, map[*communicator][]participation{}
	d.lostPosting = noCall
	d.requests.older, d.collectiveVolumes = map[uint64]request{}, map[collectiveKey]*volume{}
}

func (d *decoder) communicate(e *otf2.Event) {
	switch e.Kind {
	case otf2.Send, otf2.Isend:
		d.startSend(e)
	case otf2.IrecvRequest:
		r := d.postReceive()
		if d.requests.put(e.Request, r); d.run.isEZTrace {
			d.lostPosting = min(d.lostPosting, r.order)
		}
	case otf2.Recv:
		r := d.postReceive()
		d.completeReceive(e, r, r.call)
	case otf2.IsendComplete, otf2.Irecv, otf2.RequestCancelled, otf2.CollectiveComplete:
		call := d.step(false)
		if e.Kind == otf2.Irecv && d.run.isEZTrace { // which fills in garbage, and that may look valid
			d.unmatched++
		} else if r := d.requests.take(e.Request); r.kind != 0 || !d.hasThreads {
			d.complete(e, r, call)
		} else {
			d.orphans = append(d.orphans, orphan{*e, call})
		}
	case otf2.CollectiveRequest:
		d.requests.put(e.Request, d.startCollective())
	case otf2.CollectiveEnd:
		// Only some tracers write records for these two, so they are always matched by name.
		if class := d.call.function.class; class != classInit && class != classFinalize {
			r := d.startCollective()
			d.completeCollective(e, r, r.call)
		}
	}
}

// complete ends a request, whose kind is 0 if it is not known.
func (d *decoder) complete(e *otf2.Event, r request, call uint32) {
	switch {
	case e.Kind == otf2.Irecv && r.kind == otf2.IrecvRequest:
		d.completeReceive(e, r, call)
	case e.Kind == otf2.Irecv: // its place among the receives is unknown
		d.unmatched++
	case e.Kind == otf2.CollectiveComplete:
		d.completeCollective(e, r, call)
	case r.channel == nil:
	case e.Kind == otf2.IsendComplete:
		r.channel.sends.at(r.order).done = call
	default:
		r.channel.sends.at(r.order).mode, r.channel.hasCancelled = cancelled, true
	}
}

func (d *decoder) comm(id uint32) *communicator {
	if d.lastComm == nil || d.lastComm.id != id {
		d.lastComm = d.run.comms[id]
	}
	return d.lastComm
}

// recentChannel has a channel with its envelope as the records give it.
type recentChannel struct {
	*channel
	peer, comm, tag uint32
}

// channel returns nil for a message that can have no other end.
func (d *decoder) channel(e *otf2.Event) *channel {
	recent := &d.recent[(e.Peer+5*e.Tag)%uint32(len(d.recent))]
	if recent.channel == nil || recent.peer != e.Peer || recent.comm != e.Comm || recent.tag != e.Tag {
		*recent = recentChannel{d.findChannel(e), e.Peer, e.Comm, e.Tag}
	}
	return recent.channel
}

func (d *decoder) findChannel(e *otf2.Event) *channel {
	const procNull = otf2.RootIsCaller
	key := channelKey{peer: d.comm(e.Comm).worldRank(d.rank, e.Peer), comm: e.Comm, tag: e.Tag}
	if key.peer == noRank {
		if e.Peer != procNull {
			d.unmatched++
		}
		return nil
	}
	if d.channels[key] == nil {
		d.channels[key] = &channel{key: key}
	}
	return d.channels[key]
}

func (d *decoder) startSend(e *otf2.Event) {
	call := d.step(false)
	s := send{start: call, done: call}
	switch class := d.call.function.class; {
	case class == classBufferedSend:
		s.mode = buffered
	case class == classSynchronousSend || e.Bytes > d.run.EagerLimit:
		s.mode = rendezvous
	}
	c := d.channel(e)
	if c == nil {
		return
	}
	if e.Kind == otf2.Isend {
		s.done = noCall
		d.requests.put(e.Request, request{kind: otf2.Isend, order: c.sends.size, channel: c})
	}
	*c.sends.push() = s
	c.bytes += e.Bytes
}

// addProbe notes a probe that succeeded. The next receive is taken to be for the message that it found.
func (d *decoder) addProbe(call uint32) {
	if d.probesUsed > 0 {
		d.openProbes, d.probesUsed = d.openProbes[:0], 0
	}
	d.openProbes = append(d.openProbes, call)
}

func (d *decoder) postReceive() request {
	r := request{kind: otf2.IrecvRequest, call: d.step(true), order: d.nextOrder}
	d.nextOrder++
	if d.probesUsed < len(d.openProbes) {
		d.probes[r.order] = d.openProbes[d.probesUsed]
		d.probesUsed++
	}
	return r
}

func (d *decoder) completeReceive(e *otf2.Event, r request, call uint32) {
	if c := d.channel(e); c != nil {
		c.unsorted = c.unsorted || c.receives.size > 0 && c.receives.last().order > r.order
		v := c.receives.push()
		v.order, v.posted, v.done = r.order, r.call, call
	}
}

func (d *decoder) startCollective() request {
	d.call.hasCollective = true
	d.nextOrder++
	return request{kind: otf2.CollectiveRequest, call: d.step(false), order: d.nextOrder - 1}
}

func (d *decoder) completeCollective(e *otf2.Event, r request, call uint32) {
	p := participation{order: r.order, start: r.call, done: call, op: e.Op, empty: e.Bytes == 0, large: e.Bytes > d.run.EagerLimit}
	comm := d.comm(e.Comm)
	switch {
	case comm == nil || r.kind != otf2.CollectiveRequest:
		d.lostCollectives++
		return
	case comm.groups[0].self:
		return
	case comm.isInter() && e.Peer == otf2.RootIsCaller:
		p.root = d.rank
	case comm.isInter() && e.Peer == otf2.RootInThisGroup:
		p.root = bystander
	default:
		p.root = comm.worldRank(d.rank, e.Peer)
	}
	d.collectives[comm] = append(d.collectives[comm], p)
	d.countCollective(comm, e, p.root)
}

// orderCommunication sorts by start what was noted at its completion.
func (d *decoder) orderCommunication() {
	for _, c := range d.channels {
		if c.unsorted {
			c.receives.sort(func(a, b receive) int { return cmp.Compare(a.order, b.order) })
		}
	}
	for _, r := range append(slices.Collect(maps.Values(d.requests.older)), d.requests.newest) {
		if r.kind == otf2.IrecvRequest {
			d.lostPosting = min(d.lostPosting, r.order)
		}
	}
	for _, list := range d.collectives {
		slices.SortFunc(list, func(a, b participation) int { return cmp.Compare(a.order, b.order) })
	}
}
