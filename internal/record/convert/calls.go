package convert

import (
	"bytes"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/otf2"
)

// knownCall is a function of MPI, OpenMP or the C library that the process has called before.
type knownCall struct {
	region        uint32
	isUnfollowed  bool
	isTeamBarrier bool
}

func (t *thread) callNumbered(number uint64) knownCall {
	call, isKnown := t.process.calls[number]
	if !isKnown {
		name := t.callName(number)
		region := regionOfCall(name)
		call = knownCall{region: t.rank.defined.regionID(region), isUnfollowed: unfollowedCall.MatchString(name)}
		isBarrier := region.Role == otf2.RoleBarrier || region.Role == otf2.RoleImplicitBarrier
		call.isTeamBarrier = isBarrier && region.Paradigm == otf2.ParadigmOpenMP
		t.process.calls[number] = call
	}
	return call
}

// enterCall first leaves the call under way. Only one that is not MPI's can still be open when the next begins.
func (t *thread) enterCall(time int64, number uint64, returnAddresses []uint64) {
	call := t.callNumbered(number)
	if role := t.rank.defined.regions[call.region].Role; role == otf2.RoleBarrier || role == otf2.RoleImplicitBarrier {
		t.passBarrier()
	}
	if call.isUnfollowed {
		t.rank.losses[accounting.UnfollowedOperations]++
	}

	t.leaveCall(time)
	t.locks.calledFrom = append(t.locks.calledFrom[:0], returnAddresses...)
	caller := t.callerAt(returnAddresses)
	if call.isTeamBarrier {
		t.leaveRounds(time, caller)
	}
	t.enter(time, frame{kind: callFrame, region: call.region}, caller)
}

func (t *thread) leaveCall(time int64) {
	if t.isInCall() {
		t.leaveTo(time, len(t.stack)-1)
	}
}

// callName takes an index into the process's own list in version 1, and an offset into the spool's list since.
func (t *thread) callName(number uint64) string {
	if t.stream.IsVersion1() {
		if names := t.process.symbolizer.names.Calls; number < uint64(len(names)) {
			return names[number]
		}
		return unknownCode
	}

	if names := t.rank.converter.calls; number < uint64(len(names)) {
		name, _, _ := bytes.Cut(names[number:], []byte{0})
		return string(name)
	}
	return unknownCode
}

// enterHookedFunction enters a function that was compiled with -finstrument-functions.
func (t *thread) enterHookedFunction(address uint64) {
	region := t.process.symbolizer.codeAt(address, t.record.Time).outermost()
	t.enter(t.record.Time, frame{kind: hookedFrame, region: region, function: address}, t.callerAt(nil))
}

// leaveHookedFunction also leaves any within it that an exception or a longjmp has skipped.
func (t *thread) leaveHookedFunction(address uint64) {
	t.leaveInnermost(func(f frame) bool { return f.function == address })
}

// writeUnsampledStart accounts for the time before a rank's first record, which version 1 did not sample.
func (t *thread) writeUnsampledStart() {
	if t.rank.isSampled && t.life.location == t.rank.mainLocation() {
		t.enterRegion(t.process.spooled.Began, startRegion, otf2.Undefined)
		t.leaveTo(t.record.Time, 0)
	}
}
