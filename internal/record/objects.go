package record

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
)

// comm is a communicator. It gets a number once an event needs one.
type comm struct {
	partComm
	id        uint32
	isDefined bool
}

// request is what the completion of one must say.
type request struct {
	otf2.Event
	owner        *thread
	wasCancelled bool
}

// objects follows what a process's handles stand for.
type objects struct {
	commOf     map[uint64]*comm
	turns      map[string]int // how many communicators have been made with one parent and the same members
	messages   map[uint64]*comm
	persistent map[uint64]otf2.Event
	// pending may have several for a handle: MPI gives the same to all sends that are complete at once.
	pending  map[uint64][]request
	requests uint64
}

func newObjects(handle uint64) objects {
	world := &comm{partComm: partComm{Paradigm: otf2.ParadigmMPI}}
	return objects{
		commOf: map[uint64]*comm{handle: world}, turns: map[string]int{}, messages: map[uint64]*comm{},
		persistent: map[uint64]otf2.Event{}, pending: map[uint64][]request{},
	}
}

func (t *thread) communicate() {
	v := t.values
	switch t.kind {
	case send:
		e := otf2.Event{Kind: otf2.Send, Comm: t.commID(v[0]), Peer: uint32(v[1]), Tag: uint32(v[2]), Bytes: v[3]}
		if len(v) > leastValues[send] {
			e.Kind = otf2.Isend
			t.request(v[4], e)
		} else {
			t.write(0, e)
		}
	case receive:
		t.write(t.time, otf2.Event{Kind: otf2.Recv, Comm: t.commID(v[0]), Peer: uint32(v[1]), Tag: uint32(v[2]), Bytes: v[3]})
	case post:
		t.request(v[1], otf2.Event{Kind: otf2.IrecvRequest, Comm: t.commID(v[0])})
	case collective:
		e := otf2.Event{Kind: otf2.CollectiveEnd, Comm: t.commID(v[0]), Op: otf2.Op(v[1]), Peer: uint32(v[2]), Bytes: v[3] + v[4], Received: v[4]}
		if len(v) > leastValues[collective] {
			e.Kind = otf2.CollectiveRequest
			t.request(v[5], e)
		} else {
			t.write(0, otf2.Event{Kind: otf2.CollectiveBegin})
			t.write(t.time, e)
		}
	case persist:
		t.persists = true
	case start:
		t.startPersistent(v[0], cmp.Or(t.value(1), v[0]))
	case complete:
		t.complete(v[0], uint32(v[1]), uint32(v[2]), v[3], v[4] != 0)
	case cancel:
		if list := t.pending[v[0]]; len(list) > 0 {
			list[0].wasCancelled = true
		}
	case free:
		delete(t.persistent, v[0])
		t.take(v[0])
	case match:
		t.messages[v[1]] = t.commOf[v[0]]
	case claim:
		t.claimed = t.messages[v[0]]
		delete(t.messages, v[0])
	case communicator, duplicate, discard:
		t.commOf[v[0]] = t.created()
	}
}

// startPersistent follows a request to the handle that starting it has given it.
func (t *thread) startPersistent(before, after uint64) {
	if e, isKnown := t.persistent[before]; isKnown {
		delete(t.persistent, before)
		t.persistent[after] = e
		t.request(after, e)
	}
}

func (t *thread) request(handle uint64, e otf2.Event) {
	if t.persists {
		t.persistent[handle], t.persists = e, false
		return
	}
	t.requests++
	e.Request = t.requests
	t.write(0, e)
	// A receive never shares its handle, so an earlier use of it has ended unseen, as by an error.
	list := t.pending[handle]
	if len(list) > 0 && (e.Kind == otf2.IrecvRequest || list[0].Kind == otf2.IrecvRequest) {
		list = slices.DeleteFunc(list, func(r request) bool { return r.owner == t })
	}
	t.pending[handle] = append(list, request{Event: e, owner: t})
}

// take returns the oldest request of a handle. Its Kind is 0 if there is none.
func (t *thread) take(handle uint64) request {
	list := t.pending[handle]
	if len(list) == 0 {
		return request{}
	}
	if t.pending[handle] = list[1:]; len(list) == 1 {
		delete(t.pending, handle)
	}
	return list[0]
}

// complete believes only as much of a status as MPI defines for the kind of request.
func (t *thread) complete(handle uint64, peer, tag uint32, bytes uint64, isCancelled bool) {
	r := t.take(handle)
	switch {
	case r.Kind == 0:
		return
	case r.wasCancelled && isCancelled:
		r.Kind = otf2.RequestCancelled
	case r.Kind == otf2.IrecvRequest:
		r.Kind, r.Peer, r.Tag, r.Bytes = otf2.Irecv, peer, tag, bytes
	case r.Kind == otf2.Isend:
		r.Kind = otf2.IsendComplete
	default:
		r.Kind = otf2.CollectiveComplete
	}
	t.write(t.time, r.Event)
}

// created returns the communicator that the record in hand defines, or nil if it has members of another job.
// Its key is the same on all members without their agreeing on it, since they make those of one parent in one order.
func (t *thread) created() *comm {
	if t.kind == discard {
		return nil
	}
	made := &comm{partComm: partComm{Paradigm: otf2.ParadigmMPI}}
	parent := t.commOf[t.values[1]]
	origin := "none"
	if parent != nil {
		origin = parent.Key
	}
	switch members := t.values[2:]; {
	case t.kind == duplicate && parent != nil:
		made.Groups = parent.Groups
	case t.kind == duplicate || members[0] >= uint64(len(members)) || slices.Max(members[1:]) >= t.ranks:
		return nil
	default:
		own, remote := slices.Clone(members[1:][:members[0]]), slices.Clone(members[1:][members[0]:])
		made.Groups = [2][]uint64{own, remote}
		if len(remote) > 0 && slices.Compare(remote, own) < 0 {
			made.Groups = [2][]uint64{remote, own}
		}
		origin = digestOf(fmt.Sprint(origin, made.Groups))
	}
	t.turns[origin]++
	made.Key = digestOf(fmt.Sprint(origin, " ", t.turns[origin]))
	return made
}

func digestOf(text string) string {
	const bytesKept = 16
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:bytesKept])
}

func (t *thread) commID(handle uint64) uint32 {
	c := t.commOf[handle]
	if t.claimed != nil {
		c = t.claimed
		t.claimed = nil
	}
	if c == nil {
		return otf2.Undefined
	}
	if !c.isDefined {
		c.id = uint32(len(t.comms))
		c.isDefined = true
		t.comms = append(t.comms, c.partComm)
	}
	return c.id
}
