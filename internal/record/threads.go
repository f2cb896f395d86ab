package record

import (
	"bytes"
	"math"
	"slices"
	"syscall"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/otf2"
)

// thread turns the records of one file into events, for each of the lives in that file.
type thread struct {
	*process
	*stream
	collected  *collected // nil where a timer took the samples
	life       *life      // nil between two
	endedLives uint64
	open       []frame
	teams      []membership
	isIdle     bool // in the OpenMP runtime, outside any team
	burst      burst
	spent      accounting.Time // in all its lives
	path       []uint32        // scratch

	// What a record says about the one that follows it.
	persists bool
	claimed  *comm
}

func (p *process) openThread(path string) (*thread, error) {
	pieces, err := p.spooled.pack(path)
	if err != nil {
		return nil, err
	}
	t := &thread{process: p}
	if t.stream, err = openStream(path, pieces, p.progress); err != nil {
		return nil, err
	}
	if slices.Contains(p.spooled.files, path+samplesSuffix) {
		if t.collected, err = openCollected(path + samplesSuffix); err != nil {
			t.closeFiles()
			return nil, err
		}
	}
	return t, nil
}

func (t *thread) closeFiles() {
	t.file.Close()
	if t.collected != nil {
		t.collected.file.Close()
	}
}

// close ends a life that has no last record, at its last sample.
func (t *thread) close() {
	t.catchUp(math.MaxInt64)
	successor := t.spooled.successor
	if t.life != nil {
		t.addUsage(t.Usage)
		if t == t.threads[0] && successor != nil {
			t.handOver(t.processOf(successor))
		} else {
			t.noteEnd(0)
		}
	}
	if t.Fault != 0 {
		t.fault = t.Fault
		t.losses[accounting.StoppedThreads]++
	}
	t.countMissingSamples()
	t.closeFiles()
}

// write takes a time of the process, or 0 for that of the event before.
func (t *thread) write(time int64, e otf2.Event) {
	l := t.life.lane
	if time != 0 {
		l.now = uint64(max(int64(l.now), t.clock.at(time)))
	}
	e.Time = l.now
	if l.out != nil {
		l.out.Write(e)
	}
}

func (t *thread) handle() {
	v := t.values
	if t.kind == blocked {
		t.noteBlocked(int64(v[0]))
		return
	}
	t.catchUp(t.time)
	if t.life == nil || t.kind == begin {
		t.beginThread()
	}
	if t.isVersion1() && t.life.lane.now == 0 {
		t.noteUnsampledStart()
	}
	switch t.kind {
	case enterCall:
		t.enterCall(t.time, v[0], v[1:])
	case leaveCall:
		t.endCall(t.time)
	case quietCalls:
		t.noteQuietCalls()
	case enterFunction:
		t.enter(t.time, frame{kind: hookedFrame, region: t.placeOf(v[0], t.time).regions[0], function: v[0]}, t.callerAt(nil))
	case leaveFunction:
		t.leaveInnermost(func(f frame) bool { return f.function == v[0] }) // with any that an exception or a longjmp has left
	case sample:
		t.noteSample(t.time, t.time, v)
	case flush:
		t.write(t.time, otf2.Event{Kind: otf2.BufferFlush, Until: uint64(max(0, t.clock.at(int64(v[0]))))})
	case usage:
		t.addUsage(accounting.Time{Wall: v[0], CPU: v[1], Code: v[2], Queued: v[3], Blocked: v[4]})
	case exit:
		t.exit(t.value(0) != 0)
	case spawn:
		t.noteSpawn(v[0])
	case reap:
		t.noteReaping(v[0], syscall.WaitStatus(v[1]))
	case fork, join, teamBegin, teamEnd, teamDone, taskBegin, taskEnd, create, begin, await, acquire, release, raise, lower:
		t.meet()
	default:
		t.communicate()
	}
}

// beginThread begins a life at its first record.
func (t *thread) beginThread() {
	if t.life != nil {
		t.noteEnd(0)
	}
	if t.kind != begin {
		t.beginLife(&life{})
		return
	}
	t.beginLife(t.lifeOf(t.values[0]))
	t.noteBeginning(t.time)
	function := t.value(1)
	if function == 0 {
		return
	}
	if t.placeOf(function, t.time).regions[0] == t.region(openMPRegion) {
		t.hasOpenMPThreads = true
	}
	if t.isSampled { // With hooks, the function has a record of its own.
		t.enterScope(function, otf2.Undefined)
	}
}

// noteUnsampledStart accounts for the time before a rank's first record, which version 1 did not sample.
func (t *thread) noteUnsampledStart() {
	if t.isSampled && t.life.lane == t.lanes[0] {
		t.enter(t.spooled.Began, frame{region: t.region(startRegion)}, otf2.Undefined)
		t.leaveTo(t.time, 0)
	}
}

func (t *thread) addUsage(more accounting.Time) {
	t.life.lane.usage.Add(more)
	t.spent.Add(more)
}

// noteBlocked puts the blocked time at the end of its stretch, and so all the stretch's samples before it.
func (t *thread) noteBlocked(length int64) {
	t.noteSamples(t.time, t.time-length)
	if t.life != nil && t.runsUnhookedCode() {
		caller := t.life.lane.caller
		depth := len(t.open)
		if depth > 0 {
			caller = t.open[depth-1].context
		}
		t.enter(t.time-length, frame{region: t.region(blockedRegion)}, caller)
		t.leaveTo(t.time, depth)
	}
}

// knownCall is a call that the process has made before.
type knownCall struct {
	region       uint32
	isUnfollowed bool
}

func (t *thread) callName(number uint64) string {
	if t.isVersion1() && number < uint64(len(t.names.calls)) {
		return t.names.calls[number]
	}
	if all := t.conversion.calls; !t.isVersion1() && number < uint64(len(all)) {
		name, _, _ := bytes.Cut(all[number:], []byte{0})
		return string(name)
	}
	return unknownCode
}

// enterCall first ends the call under way. Only one that is not MPI's can still be open when the next begins.
func (t *thread) enterCall(time int64, number uint64, addresses []uint64) {
	call, isKnown := t.regionOf[number]
	if !isKnown {
		name := t.callName(number)
		call = knownCall{region: t.region(regionOfCall(name)), isUnfollowed: unfollowedCall.MatchString(name)}
		t.regionOf[number] = call
	}
	if call.isUnfollowed {
		t.losses[accounting.UnfollowedOperations]++
	}
	t.endCall(time)
	t.enter(time, frame{region: call.region}, t.callerAt(addresses))
}

func (t *thread) endCall(time int64) {
	if depth := len(t.open) - 1; depth >= 0 && t.open[depth].kind == callFrame {
		t.leaveTo(time, depth)
	}
}
