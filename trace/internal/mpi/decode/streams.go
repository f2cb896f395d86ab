package decode

import (
	"cmp"
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// decodeStreams gives each rank's first thread the GPU's calls of all, and the streams. Without launches, nothing ties a stream
// to its rank, and it is only counted.
func (p *pass) decodeStreams(ctx context.Context) error {
	firstIgnored := len(p.run.Ignored)
	for i, rank := range p.run.Ranks() {
		gatherGPUCalls(rank)
		if rank.GPU.HasLaunches() {
			continue
		}
		for _, location := range p.streams[i] {
			p.run.Ignored = append(p.run.Ignored, timeline.IgnoredLocation{Location: location})
		}
		p.streams[i] = nil
	}

	ranks := len(p.streams)
	return inParallel(ctx, ranks+len(p.run.Ignored)-firstIgnored, func(i int) {
		if i >= ranks {
			p.countIgnored(ctx, &p.run.Ignored[firstIgnored+i-ranks])
			return
		}
		rank := p.run.Threads[i]
		for _, location := range p.streams[i] {
			rank.GPU.Streams = append(rank.GPU.Streams, p.decodeStream(ctx, rank, location))
		}
	})
}

func gatherGPUCalls(rank *timeline.Thread) {
	var calls []timeline.GPUCall
	for _, thread := range rank.WithFurther() {
		for _, call := range thread.GPU.Calls {
			call.Thread = thread.Index
			calls = append(calls, call)
		}
		thread.GPU.Calls = nil
	}
	slices.SortStableFunc(calls, func(a, b timeline.GPUCall) int { return cmp.Compare(a.Entry, b.Entry) })
	rank.GPU.Calls = calls
}

// decodeStream keeps the operations that start while the rank is timed.
func (p *pass) decodeStream(ctx context.Context, rank *timeline.Thread, location otf2.Location) *timeline.Stream {
	stream := &timeline.Stream{Device: location.Process}
	reader, err := p.Archive.Events(location, p.progress)
	if err != nil {
		stream.Fault = err
		return stream
	}
	if p.Corrections != nil {
		correction := p.Corrections[rank.Rank]
		reader.Correct(correction.Origin, correction.Shift, correction.Drift)
	}

	var open timeline.Operation
	for reader.Next() && !isCancelled(ctx, stream.Events) {
		stream.Events++
		event := reader.Event()
		switch now := int64(event.Time); event.Kind {
		case otf2.Enter:
			open = timeline.Operation{Start: now, Function: p.Catalog.Kernels[event.Region]}
		case otf2.WindowGet, otf2.WindowPut:
			direction := directionOf(event)
			open = timeline.Operation{Start: now, Function: catalog.Copies[direction], Direction: direction}
		case otf2.ParameterValue:
			if event.Parameter == otf2.CallSite {
				open.Tag = uint32(event.Serial)
			}
		case otf2.Leave, otf2.WindowDoneBlocking:
			if open.Function != nil && open.Start >= rank.Start && open.Start < rank.End() {
				open.End = min(max(now, open.Start), rank.End())
				stream.Operations = append(stream.Operations, open)
			}
			open = timeline.Operation{}
		}
	}
	stream.Fault = reader.Close()
	slices.SortStableFunc(stream.Operations, func(a, b timeline.Operation) int { return cmp.Compare(a.Start, b.Start) })
	return stream
}

// directionOf takes the record of a copy, whose peer is the host's thread unless the copy stays on the devices.
func directionOf(event *otf2.Event) catalog.Direction {
	switch {
	case event.Peer != 0:
		return catalog.AnyDirection
	case event.Kind == otf2.WindowGet:
		return catalog.ToDevice
	}
	return catalog.ToHost
}
