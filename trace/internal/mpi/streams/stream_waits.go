package streams

import (
	"cmp"
	"iter"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// streamWait makes an operation wait for one of another stream.
type streamWait struct {
	index   int
	awaited operation
	kind    graph.EdgeKind
}

// streamState is what is known of a stream so far.
type streamState struct {
	// pending has what its next operation must wait for.
	pending []operation
	// lastLaunch is the index of the latest call that has put work on it.
	lastLaunch int
	follows    followed
}

// frontier returns what must end before a stream has done all that it has been given so far.
func (w *walk) frontier(s *stream) []operation {
	pending := slices.Clone(w.states[s.index].pending)
	if last := s.lastQueuedBefore(w.at); last.exists() {
		return append(pending, last)
	}
	return pending
}

func (w *walk) recordEvent() {
	w.lastRecord = w.at
	switch call := w.call; {
	case call.Event == 0:
	case call.Stream == timeline.UnknownStream:
		delete(w.events, call.Event)
	default:
		w.events[call.Event] = w.frontier(w.streams[call.Stream])
	}
}

// letStreamWait takes a call that makes a stream wait for an event.
func (w *walk) letStreamWait() {
	recorded, isKnown := w.events[w.call.Event]
	if !isKnown || w.call.Stream == timeline.UnknownStream {
		w.counts.BlindWaits++
		w.lastBlindWait = w.at
		return
	}

	state := &w.states[w.call.Stream]
	for _, o := range recorded {
		at := slices.IndexFunc(state.pending, func(other operation) bool { return other.stream == o.stream })
		if at < 0 {
			state.pending = append(state.pending, o)
		} else {
			state.pending[at].index = max(state.pending[at].index, o.index)
		}
	}
}

// orderLaunch makes the first of the operations of the call in hand wait for the events that its stream was told to wait for.
func (w *walk) orderLaunch(last operation) {
	s := last.stream
	state := &w.states[s.index]
	first := operation{s, min(s.lastQueuedBefore(w.at).index+1, last.index)}
	for _, awaited := range state.pending {
		w.orderAfter(first, awaited, graph.StreamEdge, w.mostSkew)
	}
	state.pending = nil

	// PyTorch lets a collective wait for the stream that its caller was using.
	if isCollective(first.get()) && w.host().lastComputed.exists() {
		w.orderAfter(first, w.host().lastComputed, graph.StreamEdge, w.resolution)
	} else if !isCollective(first.get()) {
		w.host().lastComputed = last
	}
	if w.lastBlindWait > state.lastLaunch {
		w.orderAfterAny(first)
	}
	state.lastLaunch = w.at
}

// orderAfterAny is for the next operation of each stream, after a call has made an unknown one wait for an unknown event.
func (w *walk) orderAfterAny(first operation) {
	op := first.get()
	ready := max(first.stream.endOfPrevious(first.index), w.submitted(w.call))
	for _, other := range w.streams {
		awaited := other.lastDone(w.lastBlindWait, op.Start+w.resolution)
		if !awaited.exists() {
			continue
		}
		kind := graph.PossibleEdge
		if end := awaited.get().End; end > ready+w.shortestWait && op.Start-end < w.longestWaking {
			kind = graph.StreamEdge
		}
		w.orderAfter(first, awaited, kind, w.resolution)
	}
}

func (w *walk) orderAfter(o, awaited operation, kind graph.EdgeKind, tolerance int64) {
	if awaited.stream == o.stream || !awaited.endBy(o.get().Start, tolerance) || !w.states[o.stream.index].follows.add(awaited, kind) {
		return
	}
	if kind == graph.PossibleEdge {
		w.counts.PossibleWaits++
	}
	o.stream.waits = append(o.stream.waits, streamWait{index: o.index, awaited: awaited, kind: kind})
}

// inferWaits explains the operations that started late, just as one of another stream had ended. They waited for an event that
// the trace does not show, for the default stream, or for room on the device.
func (p *process) inferWaits(s *stream) {
	byIndex := func(a, b streamWait) int { return cmp.Compare(a.index, b.index) }
	slices.SortStableFunc(s.waits, byIndex)
	if len(p.streams) == 1 {
		return
	}

	var inferred []streamWait
	for i, known := range s.withWaits() {
		op := &s.Operations[i]
		ready := readyAfter(s.endOfPrevious(i), known)
		if op.Launch != timeline.NoLaunch {
			ready = max(ready, p.submitted(&p.calls[op.Launch]))
		}
		if op.Start-ready < p.longCall {
			continue
		}
		if awaited := p.lastEndedNear(op.Start, s); awaited.exists() && awaited.get().End > ready+p.shortestWait {
			awaited.endBy(op.Start, p.mostSkew)
			inferred = append(inferred, streamWait{index: i, awaited: awaited, kind: graph.StreamEdge})
		}
	}
	s.waits = append(s.waits, inferred...)
	slices.SortStableFunc(s.waits, byIndex)
}

// overlapShare is how much of a kernel may be left when the next gets its room: its last blocks. It is a judgement.
const overlapShare = 50

// lastEndedNear returns the operation of another stream of the device that ended last, and shortly before or after a time.
func (p *process) lastEndedNear(time int64, own *stream) operation {
	var near []operation
	for _, other := range p.streams {
		if other == own || other.Device != own.Device {
			continue
		}
		last := other.lastEndedBy(time)
		if next := last.index + 1; next < len(other.Operations) {
			op := other.Operations[next]
			if op.End-time <= min(p.mostSkew, (op.End-op.Start)/overlapShare) {
				last.index = next
			}
		}
		if last.exists() && time-last.get().End < p.longestWaking {
			near = append(near, last)
		}
	}
	return lastToEnd(near)
}

// withWaits yields the index of each operation with its waits, which must be in order.
func (s *stream) withWaits() iter.Seq2[int, []streamWait] {
	return func(yield func(int, []streamWait) bool) {
		rest := s.waits
		for i := range s.Operations {
			count := 0
			for count < len(rest) && rest[count].index == i {
				count++
			}
			if !yield(i, rest[:count]) {
				return
			}
			rest = rest[count:]
		}
	}
}

// readyAfter returns when all that some waits are for has ended, and at least the given time.
func readyAfter(time int64, waits []streamWait) int64 {
	for _, wait := range waits {
		time = max(time, wait.awaited.get().End)
	}
	return time
}
