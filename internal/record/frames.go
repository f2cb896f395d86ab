package record

import (
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
)

// frame is a region that a thread is in. Where there are samples, every region is a calling context, since OTF2 does not mix the two.
type frame struct {
	kind            frameKind
	region, context uint32
	function        uint64 // the address of a hooked one
	// For a scope, the region that the same function has in samples
	sampledAs uint32
	isTask    bool
}

type frameKind uint8

const (
	callFrame frameKind = iota
	// hookedFrame is a function whose hooks time all that it does.
	hookedFrame
	// scopeFrame is the function that a thread, a team or a task runs. Samples tell what runs within it, and where there are
	// none, the time is its own.
	scopeFrame
)

func (t *thread) enter(time int64, f frame, caller uint32) {
	if t.isSampled {
		f.context = t.context(caller, f.region)
		t.moveTo(time, otf2.ContextEnter, f.context)
	} else {
		t.write(time, otf2.Event{Kind: otf2.Enter, Region: f.region})
	}
	t.open = append(t.open, f)
}

// enterScope reports whether there is a function of the program at the address.
func (t *thread) enterScope(address uint64, caller uint32) bool {
	p := t.placeOf(address, t.time)
	if address == 0 || p.isRuntime {
		return false
	}
	t.enterScopeOf(p.regions[len(p.regions)-1], caller)
	return true
}

// enterScopeOf marks the region as one of sampling, so that the reader does not take what runs within it for measured.
func (t *thread) enterScopeOf(region, caller uint32) {
	scope := t.Regions[region]
	if t.isSampled {
		scope.Paradigm = otf2.ParadigmSampling
	}
	t.enter(t.time, frame{kind: scopeFrame, region: t.region(scope), sampledAs: region}, caller)
}

func (t *thread) leaveTo(time int64, depth int) {
	l := t.life.lane
	depth = min(depth, len(t.open))
	for _, f := range slices.Backward(t.open[depth:]) {
		if t.isSampled {
			t.write(time, otf2.Event{Kind: otf2.ContextLeave, Context: f.context})
			l.context = t.Contexts[f.context].Parent
			l.caller = l.context
		} else {
			t.write(time, otf2.Event{Kind: otf2.Leave, Region: f.region})
		}
	}
	t.open = t.open[:depth]
}

// leaveInnermost leaves the innermost frame that is wanted, if there is one, with all within it.
func (t *thread) leaveInnermost(isWanted func(frame) bool) {
	for depth, f := range slices.Backward(t.open) {
		if isWanted(f) {
			t.leaveTo(t.time, depth)
			return
		}
	}
}

// runsUnhookedCode reports whether only samples can tell what the thread is doing now.
func (t *thread) runsUnhookedCode() bool {
	if t.isIdle || len(t.open) > 0 && t.open[len(t.open)-1].kind == callFrame {
		return false
	}
	return !slices.ContainsFunc(t.open, func(f frame) bool { return f.kind == hookedFrame })
}

// callerAt returns the context from which something is called, given its return addresses.
func (t *thread) callerAt(addresses []uint64) uint32 {
	if !t.isSampled {
		return otf2.Undefined
	}
	return t.contextAt(addresses, t.time, false)
}

// contextAt places some addresses within the innermost frame. Of a whole call path, only what lies below that is new.
func (t *thread) contextAt(addresses []uint64, time int64, isSample bool) uint32 {
	context := otf2.Undefined
	var innermost frame
	if len(t.open) > 0 {
		innermost = t.open[len(t.open)-1]
		context = innermost.context
		if innermost.kind != scopeFrame {
			return context
		}
	}
	t.path = t.appendPath(t.path[:0], addresses, time, isSample)
	path := t.path
	if innermost.kind == scopeFrame {
		path = path[slices.Index(path, innermost.sampledAs)+1:]
	}
	for _, region := range path {
		context = t.context(context, region)
	}
	return context
}

// moveTo writes an event with its unwind distance: one more than the regions that are new since the event before.
func (t *thread) moveTo(time int64, kind otf2.Kind, context uint32) {
	distance := uint32(1)
	for a, b := context, t.life.lane.context; a != b; { // a parent has a lower number, and adding 1 makes Undefined the lowest
		if a+1 > b+1 {
			a = t.Contexts[a].Parent
			distance++
		} else {
			b = t.Contexts[b].Parent
		}
	}
	t.write(time, otf2.Event{Kind: kind, Context: context, Unwound: distance})
	t.life.lane.context = context
}
