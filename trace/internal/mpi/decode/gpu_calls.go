package decode

import (
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// gpuTracker collects what the call to a GPU that is under way refers to. That may stand at its entry, at its exit,
// or at those of the driver's calls within it.
type gpuTracker struct {
	streams   []otf2.Location // of the rank
	longTicks int64

	isOpen bool
	open   timeline.GPUCall
}

func newGPUTracker(definitions *catalog.Catalog, streams []otf2.Location) gpuTracker {
	return gpuTracker{streams: streams, longTicks: definitions.Clock.Ticks(catalog.LongGPUCallSeconds)}
}

func (g *gpuTracker) begin(reader *otf2.EventReader) {
	g.isOpen = true
	g.open = timeline.GPUCall{Step: timeline.NoCall, Stream: timeline.UnknownStream}
	g.takeReferences(reader)
}

// takeReferences runs at every exit from a region, so it is small enough to be inlined.
func (g *gpuTracker) takeReferences(reader *otf2.EventReader) {
	if g.isOpen {
		g.refer(reader.References())
	}
}

func (g *gpuTracker) refer(references otf2.References) {
	if references.HasStream {
		isReferred := func(stream otf2.Location) bool { return stream.ID == references.Stream }
		g.open.Stream = int32(slices.IndexFunc(g.streams, isReferred))
	}
	if references.Event != 0 {
		g.open.Event = references.Event
	}
}

func (g *gpuTracker) takeParameter(event *otf2.Event) {
	if g.isOpen && event.Parameter == otf2.CallSite {
		g.open.Tag = uint32(event.Serial)
	}
}

// endGPUCall makes the call that is ending a step if need be, and notes it if it can matter to the streams.
func (c *callTracker) endGPUCall() {
	c.gpu.isOpen = false
	call := c.gpu.open
	call.GPUCall = c.function.GPU
	call.Entry = c.entry
	call.Exit = c.tasks.now
	call.Site = c.site

	switch {
	case !c.tasks.isTimed():
		return
	case call.Kind.IsStep(call.Exit-call.Entry > c.gpu.longTicks):
		call.Step = c.step()
	case call.Kind != catalog.RecordEvent && call.Kind != catalog.WaitEvent:
		return
	}
	c.thread.GPU.Calls = append(c.thread.GPU.Calls, call)
}
