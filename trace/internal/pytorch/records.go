package pytorch

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// syncRecord is an event of the category cuda_sync, which says what the call with its correlation is about.
type syncRecord struct {
	device, stream, awaitedStream int64
	// recordCall is the tag of the call that recorded the awaited event, or 0.
	recordCall uint32
}

func newSyncRecord(e *event) syncRecord {
	record := syncRecord{device: e.device, stream: e.stream, awaitedStream: e.awaitedStream, recordCall: tagOf(e.recordCall)}
	if record.device < 0 {
		record.device, _ = wholeNumber(e.process)
	}
	return record
}

// applyRecords tells the calls their streams and events. An event goes by the call that recorded it, since its own id is reused.
func (r *rank) applyRecords() {
	if len(r.records) == 0 {
		return
	}
	recordedOn := map[uint32]int32{} // by the tag of a call that records an event
	for i := range r.gpu.Calls {
		call := &r.gpu.Calls[i]
		record, hasRecord := r.records[call.Tag]
		switch {
		case !hasRecord && call.Kind == catalog.WaitEvent: // The profiler leaves out the waits of streams without work.
			call.Kind = catalog.OtherGPUCall
		case !hasRecord:
		case call.Kind == catalog.SyncDevice:
			call.Stream = r.anyStreamOf(record.device)
		case call.Kind == catalog.SyncStream:
			call.Stream = r.streamNamed(record.device, record.stream)
		case call.Kind == catalog.WaitEvent || call.Kind == catalog.SyncEvent:
			call.Stream = r.streamNamed(record.device, record.stream)
			if record.recordCall != 0 && record.awaitedStream >= 0 {
				call.Event = uint64(record.recordCall)
				recordedOn[record.recordCall] = r.streamNamed(record.device, record.awaitedStream)
			}
		}
	}
	r.markRecordCalls(recordedOn)
}

// streamNamed looks on other devices too, since CUDA numbers the streams of a process. It adds one that has no work.
func (r *rank) streamNamed(device, stream int64) int32 {
	if stream < 0 {
		return timeline.UnknownStream
	}
	if index, isKnown := r.streamByID[streamID{device, stream}]; isKnown {
		return index
	}
	for _, known := range r.gpu.Streams {
		if index, isKnown := r.streamByID[streamID{int64(known.Device), stream}]; isKnown {
			return index
		}
	}
	return r.streamAt(streamID{device, stream})
}

func (r *rank) anyStreamOf(device int64) int32 {
	return int32(slices.IndexFunc(r.gpu.Streams, func(s *timeline.Stream) bool { return int64(s.Device) == device }))
}

// markRecordCalls makes up those that the trace lacks. Correlations rise with time, so each goes after the call with the next lower.
func (r *rank) markRecordCalls(recordedOn map[uint32]int32) {
	for i := range r.gpu.Calls {
		call := &r.gpu.Calls[i]
		if stream, isAwaited := recordedOn[call.Tag]; isAwaited && call.Kind == catalog.RecordEvent {
			call.Stream = stream
			call.Event = uint64(call.Tag)
			delete(recordedOn, call.Tag)
		}
	}
	if len(recordedOn) == 0 {
		return
	}

	byTag := slices.SortedFunc(slices.Values(r.gpu.Calls), func(a, b timeline.GPUCall) int { return cmp.Compare(a.Tag, b.Tag) })
	for _, tag := range slices.Sorted(maps.Keys(recordedOn)) {
		later, _ := slices.BinarySearchFunc(byTag, tag, func(call timeline.GPUCall, tag uint32) int { return cmp.Compare(call.Tag, tag) })
		before := byTag[max(later-1, 0)]
		r.gpu.Calls = append(r.gpu.Calls, timeline.GPUCall{
			Entry:   before.Entry,
			Exit:    before.Entry,
			Event:   uint64(tag),
			Thread:  before.Thread,
			Step:    timeline.NoCall,
			Stream:  recordedOn[tag],
			Tag:     tag,
			GPUCall: catalog.GPUCall{Kind: catalog.RecordEvent},
		})
	}
	slices.SortFunc(r.gpu.Calls, byEntry)
}
