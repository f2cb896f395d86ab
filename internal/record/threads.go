package record

import (
	"cmp"
	"errors"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/priority"
)

// process is one rank on its way into the archive. Its threads share requests, so their records are taken in order of time.
type process struct {
	*job
	namer
	objects
	meetings
	clock     clock
	rank      uint64
	calls     []string
	regionOf  map[uint64]uint32 // by call
	isSampled bool
}

// thread writes one location. In a sampled process every region is a calling context, since OTF2 does not mix the two.
type thread struct {
	*process
	*stream
	location uint64
	serial   uint64            // for a POSIX thread
	out      *otf2.EventWriter // from its first event on
	err      error
	now      uint64
	open     []frame
	// The context of the latest event, and that from which the latest call was made
	context, caller uint32

	// What a record says about the one that follows it.
	persists bool
	claimed  *comm
}

type frame struct {
	region, context uint32
	function        uint64 // its address, or 0 for a call
}

func (j *job) convert(s *spooled) (err error) {
	p := &process{job: j, clock: j.clockOf(s), rank: s.Rank, regionOf: map[uint64]uint32{}, isSampled: s.IsSampled != 0, objects: newObjects(s.World, j.world)}
	p.meetings = meetings{map[uint64]*team{}, map[uint64]uint64{}, map[uint64]*lockState{}}
	p.namer = namer{definitions: j.definitions, places: map[uint64]place{}}
	if p.calls, p.code, err = s.readNames(); err != nil {
		return err
	}
	var threads []*thread
	defer func() {
		for _, t := range threads {
			err = errors.Join(err, t.close())
		}
	}()
	queue, main := priority.NewQueue(func(a, b *thread) int { return cmp.Compare(a.time, b.time) }), 0
	for i, path := range s.threads {
		in, err := openStream(path)
		if err != nil {
			return err
		}
		threads = append(threads, &thread{process: p, stream: in, location: s.Rank | uint64(i)<<32, context: otf2.Undefined, caller: otf2.Undefined})
		if in.World != 0 {
			main = i
		}
		if in.next() {
			queue.Add(threads[i])
		}
	}
	threads[0].location, threads[main].location = threads[main].location, threads[0].location
	threads[main].lead(int64(s.Began))
	for queue.Len() > 0 {
		t := queue.Next()
		hasMore := true
		for ; hasMore && (queue.Len() == 0 || t.time <= queue.First().time); hasMore = t.next() {
			t.handle()
		}
		if hasMore {
			queue.Add(t)
		}
	}
	return nil
}

// lead accounts for the time before the first record, which sampling does not see.
func (t *thread) lead(began int64) {
	if t.isSampled {
		t.job.IsSampled = true
		t.enter(began, t.job.region(startRegion), otf2.Undefined, 0)
		t.leaveTo(t.time, 0)
	}
}

// write takes a time of the process, or 0 for that of the event before.
func (t *thread) write(time int64, e otf2.Event) {
	if t.out == nil && t.err == nil {
		if t.out, t.err = t.job.out.Location(t.location, otf2.LocalDefinitions{}); t.location != t.rank {
			t.job.Locations = append(t.job.Locations, otf2.Location{ID: t.location, Type: otf2.LocationThread, Process: uint32(t.rank)})
		}
	}
	if time != 0 {
		t.now = uint64(max(int64(t.now), t.clock.at(time)))
	}
	if e.Time = t.now; t.err == nil {
		t.out.Write(e)
	}
}

func (t *thread) close() error {
	if t.leaveTo(0, 0); t.out != nil && t.err == nil {
		t.err = t.out.Close()
	}
	return errors.Join(t.err, t.file.Close())
}

func (t *thread) handle() {
	v := t.values
	t.advance(t.time)
	switch t.kind {
	case enterCall:
		t.wake()
		t.enter(t.time, t.callRegion(v[0]), t.callerAt(v[1:]), 0)
	case leaveCall:
		t.wake()
	case enterFunction:
		t.enter(t.time, t.placeOf(v[0]).regions[0], t.callerAt(nil), v[0])
	case leaveFunction: // with any that an exception or a longjmp has left
		for depth, f := range slices.Backward(t.open) {
			if f.function == v[0] {
				t.leaveTo(t.time, depth)
				break
			}
		}
	case sample:
		if len(t.open) == 0 && t.isSampled {
			t.moveTo(t.time, otf2.ContextSample, t.pathOf(v, true))
		}
	case blocked:
		if len(t.open) == 0 && t.out != nil {
			t.enter(t.time-int64(v[0]), t.job.region(blockedRegion), t.caller, 0)
			t.leaveTo(t.time, 0)
		}
	case flush:
		t.write(t.time, otf2.Event{Kind: otf2.BufferFlush, Until: uint64(max(0, t.clock.at(int64(v[0]))))})
	case exit:
		if t.leaveTo(t.time, 0); t.serial != 0 {
			t.write(t.time, otf2.Event{Kind: otf2.ThreadEnd, Comm: t.teamComm(posixThreads), Serial: t.serial})
		}
	case fork, join, teamBegin, teamEnd, create, begin, await, acquire, release, raise, lower:
		t.meet()
	default:
		t.communicate()
	}
}

func (t *thread) callRegion(call uint64) uint32 {
	id, isKnown := t.regionOf[call]
	if !isKnown {
		name := "(unknown code)"
		if call < uint64(len(t.calls)) {
			name = t.calls[call]
		}
		id = t.job.region(regionOfCall(name))
		t.regionOf[call] = id
	}
	return id
}

// wake ends the call under way. Only one that is not MPI's can still be open when the next begins.
func (t *thread) wake() {
	if depth := len(t.open) - 1; depth >= 0 && t.open[depth].function == 0 {
		t.leaveTo(t.time, depth)
	}
}

func (t *thread) callerAt(addresses []uint64) uint32 {
	switch {
	case !t.isSampled:
		return otf2.Undefined
	case len(t.open) > 0:
		return t.open[len(t.open)-1].context
	}
	return t.pathOf(addresses, false)
}

func (t *thread) enter(time int64, region, caller uint32, function uint64) {
	f := frame{region: region, function: function}
	if t.isSampled {
		f.context = t.job.context(caller, region)
		t.moveTo(time, otf2.ContextEnter, f.context)
	} else {
		t.write(time, otf2.Event{Kind: otf2.Enter, Region: region})
	}
	t.open = append(t.open, f)
}

func (t *thread) leaveTo(time int64, depth int) {
	for _, f := range slices.Backward(t.open[depth:]) {
		if t.isSampled {
			t.write(time, otf2.Event{Kind: otf2.ContextLeave, Context: f.context})
			t.context = t.job.Contexts[f.context].Parent
			t.caller = t.context
		} else {
			t.write(time, otf2.Event{Kind: otf2.Leave, Region: f.region})
		}
	}
	t.open = t.open[:depth]
}

// moveTo writes an event with its unwind distance: one more than the regions that are new since the event before.
func (t *thread) moveTo(time int64, kind otf2.Kind, context uint32) {
	distance := uint32(1)
	for a, b := context, t.context; a != b; { // a parent has a lower number, and adding 1 makes Undefined the lowest
		if a+1 > b+1 {
			a, distance = t.job.Contexts[a].Parent, distance+1
		} else {
			b = t.job.Contexts[b].Parent
		}
	}
	t.write(time, otf2.Event{Kind: kind, Context: context, Unwound: distance})
	t.context = context
}
