package convert

import (
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/source"
)

// frame is a region that a thread is in.
// OTF2 does not mix plain regions with samples, so in a sampled rank every frame is written as a calling context.
type frame struct {
	kind      frameKind
	region    uint32
	at        source.Position
	context   uint32 // only in a sampled rank
	function  uint64 // the address of a hooked function
	sampledAs uint32 // the region that a scope's function has in samples
	isTask    bool
	isOpenMP  bool // for the scope of a team or a task
}

type frameKind uint8

const (
	// callFrame is a call that the recorder has timed, or other time that is not the program's own code.
	callFrame frameKind = iota
	// hookedFrame is a function whose hooks time all that it does.
	hookedFrame
	// scopeFrame is the function that a thread, a team or a task runs. Samples tell what runs within it, and where there are
	// none, the time is its own.
	scopeFrame
)

// innermost returns the top of the stack, which must not be empty.
func (t *thread) innermost() *frame { return &t.stack[len(t.stack)-1] }

func (t *thread) isInCall() bool { return len(t.stack) > 0 && t.innermost().kind == callFrame }

// runsUnhookedCode reports whether only samples can tell what the thread is doing now.
func (t *thread) runsUnhookedCode() bool {
	if t.isIdle || t.isInCall() {
		return false
	}
	return !slices.ContainsFunc(t.stack, func(f frame) bool { return f.kind == hookedFrame })
}

// enter pushes a frame that is called from a context.
func (t *thread) enter(time int64, entered frame, caller uint32) {
	if t.rank.isSampled {
		entered.context = t.rank.defined.contextID(caller, step{region: entered.region, at: entered.at})
		t.writeContext(time, otf2.ContextEnter, entered.context)
	} else {
		t.write(time, otf2.Event{Kind: otf2.Enter, Region: entered.region})
	}
	t.stack = append(t.stack, entered)
}

// enterRegion enters one that no record names, as if it were a call.
func (t *thread) enterRegion(time int64, region otf2.Region, caller uint32) {
	t.enter(time, frame{kind: callFrame, region: t.rank.defined.regionID(region)}, caller)
}

// enterScopeAt enters the function at an address, and reports whether that is one of the program's own.
func (t *thread) enterScopeAt(address uint64, caller uint32) bool {
	function := t.process.symbolizer.codeAt(address, t.record.Time)
	if address == 0 || function.isRuntime() {
		return false
	}
	t.enterScope(step{region: function.outermost()}, caller)
	return true
}

func (t *thread) enterScope(function step, caller uint32) {
	t.enter(t.record.Time, t.scopeOf(function), caller)
}

// scopeOf marks the region as one of sampling, so that the reader does not take what runs within it for measured.
func (t *thread) scopeOf(function step) frame {
	defined := t.rank.defined
	scope := defined.regions[function.region]
	if t.rank.isSampled {
		scope.Paradigm = otf2.ParadigmSampling
	}
	return frame{kind: scopeFrame, region: defined.regionID(scope), at: function.at, sampledAs: function.region}
}

// leaveTo leaves frames until no more than depth are left.
func (t *thread) leaveTo(time int64, depth int) {
	location := t.life.location
	depth = min(depth, len(t.stack))
	for _, left := range slices.Backward(t.stack[depth:]) {
		if t.rank.isSampled {
			t.write(time, otf2.Event{Kind: otf2.ContextLeave, Context: left.context})
			location.context = t.rank.defined.contexts[left.context].Parent
			location.lastCaller = location.context
		} else {
			t.write(time, otf2.Event{Kind: otf2.Leave, Region: left.region})
		}
	}
	t.stack = t.stack[:depth]
}

// leaveInnermost leaves the innermost frame that is wanted, if there is one, with all within it.
func (t *thread) leaveInnermost(isWanted func(frame) bool) {
	for depth, candidate := range slices.Backward(t.stack) {
		if isWanted(candidate) {
			t.leaveTo(t.record.Time, depth)
			return
		}
	}
}

// writeContext writes an event that enters or samples a context.
func (t *thread) writeContext(time int64, kind otf2.Kind, context uint32) {
	location := t.life.location
	distance := t.rank.defined.unwindDistance(context, location.context)
	t.write(time, otf2.Event{Kind: kind, Context: context, Unwound: distance})
	location.context = context
}
