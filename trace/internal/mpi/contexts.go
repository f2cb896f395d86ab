package mpi

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
)

// callingContext is a call path, as the records of sampling and unwinding name it.
type callingContext struct {
	parent   *callingContext
	function *function
	region   uint32
	depth    int // on a decoder's stack
	// isScope is set for a context that is entered and left, but within which only samples tell what runs.
	isScope bool
}

// resolveContexts leaves out those with an undefined region or parent, and so any on a cycle.
func resolveContexts(defined []otf2.Context, c *catalog) map[uint32]*callingContext {
	children := map[uint32][]otf2.Context{}
	for _, context := range defined {
		children[context.Parent] = append(children[context.Parent], context)
	}
	contexts := make(map[uint32]*callingContext, len(defined))
	for queue := children[otf2.Undefined]; len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; c.byRegion[next.Region] != nil && contexts[next.ID] == nil && next.ID != otf2.Undefined {
			context := &callingContext{parent: contexts[next.Parent], function: c.byRegion[next.Region], region: next.Region, depth: 1}
			context.isScope = c.isSampledRegion[next.Region]
			if context.parent != nil {
				context.depth += context.parent.depth
			}
			contexts[next.ID], queue = context, append(queue, children[next.ID]...)
		}
	}
	return contexts
}

// isSleep reports whether a function's time is its caller's, as it is where the compiler instruments.
func (f *function) isSleep() bool {
	return f.Name == "nanosleep" || f.Name == "clock_nanosleep" || f.Name == "usleep" || f.Name == "sleep"
}

func (d *decoder) contextOf(e *otf2.Event) *callingContext {
	context := d.run.contexts[e.Context]
	if context == nil {
		d.reader.Refuse(fmt.Sprintf("calling context %d is used but not defined", e.Context))
	}
	return context
}

func (d *decoder) siteOf(context *callingContext) uint32 {
	var path []*callingContext
	site := noSite
	for ; context != nil; context = context.parent {
		if known, isKnown := d.sampler.sites[context]; isKnown {
			site = known
			break
		}
		path = append(path, context)
	}
	for _, context := range slices.Backward(path) {
		site = d.site(site, context.function)
		d.sampler.sites[context] = site
	}
	return site
}

func (d *decoder) isOnStack(p place) bool {
	return p.depth < len(d.stack) && d.stack[p.depth].site == p.site
}

// moveTo makes the stack that of a context, which may be nil. How often its functions were called stays unknown.
func (d *decoder) moveTo(context *callingContext) {
	var path []*callingContext
	for ; context != nil && !d.isOnStack(place{d.siteOf(context), context.depth}); context = context.parent {
		path = append(path, context)
	}
	if context == nil {
		d.popTo(1)
	} else {
		d.popTo(context.depth + 1)
	}
	for _, context := range slices.Backward(path) {
		d.stack = append(d.stack, frame{region: context.region, site: d.siteOf(context), task: d.steps.size})
	}
}

func (d *decoder) enterContext(context *callingContext) {
	d.moveTo(context.parent)
	if !context.function.isSleep() {
		d.enter(context.region)
	}
	if context.isScope {
		d.sites[d.siteOf(context)].visits = 0 // Its time is not measured call by call.
	} else {
		d.sampler.entered++
	}
}

func (d *decoder) leaveContext(context *callingContext) {
	if d.isOnStack(place{d.siteOf(context), context.depth}) {
		d.popTo(context.depth + 1) // The callers that unwinding found within it have no exits of their own.
	}
	if !context.function.isSleep() {
		d.leave(context.region)
	}
	if !context.isScope {
		d.sampler.entered = max(d.sampler.entered-1, 0)
	}
}
